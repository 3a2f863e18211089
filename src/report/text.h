/* text.h: records as a person reads them. `store` is the --store that a suggested command needs, or NULL. */
#pragma once

#include "live/session.h"
#include "report/details.h"

/* What the user sees at a crash. */
void report_session(Buf *page, const Session *session);
void report_record(Buf *page, const Record *record, const Details *details, const char *store);
void report_log(Buf *page, const Records *records);
