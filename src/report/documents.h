/* documents.h: entries as a page, a table, SARIF or Markdown. Whatever they hold stays text in each. */
#pragma once

#include "base/json.h"

typedef enum { FORMAT_HTML, FORMAT_CSV, FORMAT_SARIF, FORMAT_MARKDOWN, FORMAT_COUNT } Format;
extern const char *const format_names[FORMAT_COUNT];

typedef struct {
    const char *title;
    const json_t *entries; /* an array */
    bool is_batch;         /* otherwise it has one */
} Document;

/* By its extension; HTML for any other. */
Format format_of_file(const char *path);
Str document_write(Arena *arena, const Document *document, Format format);

/* These are for that. */
void document_html(Buf *out, const Document *document);
void document_csv(Buf *out, const Document *document);
void document_sarif(Buf *out, const Document *document);
void document_markdown(Buf *out, const Document *document);
