/* summary.h: the last word of a run that was healed. */
#pragma once

#include "live/remembered.h"
#include "live/summary.h"

/* Nothing, if there was no heal. `store` is the --store that a suggested command needs, or NULL. */
void report_summary(Buf *page, const Summary *summary, const char *store);
/* One line, or none. */
void report_remembered(Buf *page, const Remembered *remembered);
