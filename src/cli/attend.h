/* attend.h: waiting for a person: at the terminal, by `darn resume`, or both. */
#pragma once

#include "live/session.h"

/* Takes a session that is waiting, and returns when the program has had its answer or is gone. */
void attend(Session *session);
