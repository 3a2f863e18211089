/* html.h: the parts of a page. */
#pragma once

#include "base/json.h"

/* The format is markup, and knows only %s, which is escaped, %ld and %%. */
void html_add(Buf *out, const char *format, ...) PRINTF_LIKE(2);
void html_add_badge(Buf *out, const json_t *entry);
/* A bar that is `part` of `whole` long. `kind` is its data-status. */
void html_add_bar(Buf *out, const char *kind, double part, double whole);

/* All about one entry, with headings of this level. */
void html_add_entry(Buf *out, const json_t *entry, long level);
/* The chart and the table of a batch. */
void html_add_class(Buf *out, const json_t *entries);
