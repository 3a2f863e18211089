/* held.h: what a person reads about a program that waits for them. */
#pragma once

#include "live/hold.h"

/* On the program's stderr, when it is held. */
void report_held(Buf *page, const Hold *hold);
/* On its terminal, before the first question. */
void report_question(Buf *page, const Hold *hold);
/* For `darn show`. */
void report_scene(Buf *page, const Record *record, const Records *choices, const char *store);

/* Why the program did not go on, with the evidence. */
void report_refusal(Buf *page, const HoldAnswer *answer);
/* What `darn resume` prints. */
void report_answer(Buf *page, const Hold *hold, const HoldAnswer *answer);
