/* caller.h: the engine's side of `darn resume` and `darn suspend`. See docs/protocol.md. */
#pragma once

#include "live/hold.h"

/* What `darn suspend` asks. The engine closes the connection when it is ready to be written to disk. */
typedef struct {
    const char *image; /* NULL if it was not asked */
    int connection;
} Suspension;

/* Takes one connection from the hold's door, and answers it. */
Suspension caller_serve(Hold *hold);
