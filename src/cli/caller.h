/* caller.h: the engine's side of `darn resume`. See docs/protocol.md. */
#pragma once

#include "live/hold.h"

/* Takes one connection from the hold's door, and answers it. */
void caller_serve(Hold *hold);
