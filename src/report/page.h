/* page.h: text for a person, built a line at a time. Every line is stripped of control characters, since most of what
 * darn shows comes from the user's program. */
#pragma once

#include "base/error.h"

#include <stdio.h>

void page_line(Buf *page, const char *format, ...) PRINTF_LIKE(2);
/* A line with its label in the margin; none if `text` is NULL. */
void page_field(Buf *page, const char *label, const char *text);
/* Each line of `text`, after `indent`. */
void page_block(Buf *page, const char *indent, Str text);
/* In one write, so that the reports of several processes do not mingle. */
void page_print(const Buf *page, FILE *stream);

/* `state` says how the user's files or program were left, or is NULL. */
void page_print_error(const Error *err, const char *state);
