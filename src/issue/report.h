/* report.h: a bug report, as lines of prose, code and output. It may be Markdown, a tracker's wiki text, or plain. */
#pragma once

#include "base/error.h"
#include "parts/example.h"

typedef enum { LINE_TITLE, LINE_PROSE, LINE_CODE, LINE_LOG, LINE_KIND_COUNT } LineKind;

typedef struct {
    Str text;
    LineKind kind;
} ReportLine;

typedef struct {
    LIST(ReportLine) lines; /* but for blank ones, a template's comments, and a log's repeats */
    CodeBlocks blocks;
    const char *text;    /* those lines again */
    const char *opening; /* the first of them: more than a model is shown */
} Report;

/* `bytes` are UTF-8, or UTF-16 with a byte-order mark. False if there is no word in them. */
bool report_parse(Arena *arena, Str bytes, Report *out, Error *err);
