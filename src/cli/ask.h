/* ask.h: the questions of --on-crash=ask. Nothing here waits for an answer: the caller does, and may hear from
 * `darn resume` first. */
#pragma once

#include "cli/terminal.h"
#include "live/hold.h"

typedef struct {
    Hold *hold;
    Terminal *terminal;
    bool is_confirming; /* the last question was whether to accept what `wish` changes */
    Wish wish;
} Dialogue;

/* Shows the crash and the choices, and asks. */
void ask_begin(Dialogue *dialogue);
/* Puts the last question once more. */
void ask_again(const Dialogue *dialogue);
/* Reads one answer and acts on it. If the program is still held then, it asks again. */
void ask_hear(Dialogue *dialogue);
