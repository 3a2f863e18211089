#include "report/documents.h"

const char *const format_names[FORMAT_COUNT] = {"html", "csv", "sarif", "markdown"};

Format format_of_file(const char *path) {
    static const struct {
        const char *ending;
        Format format;
    } endings[] = {
        {".csv", FORMAT_CSV}, {".sarif", FORMAT_SARIF}, {".sarif.json", FORMAT_SARIF}, {".md", FORMAT_MARKDOWN}};
    for (size_t i = 0; i < COUNT(endings); i++)
        if (str_ends(str_from(path), endings[i].ending))
            return endings[i].format;
    return FORMAT_HTML;
}

Str document_write(Arena *arena, const Document *document, Format format) {
    static void (*const writers[FORMAT_COUNT])(Buf *, const Document *) = {document_html, document_csv, document_sarif,
                                                                           document_markdown};
    Buf out = {.arena = arena};
    writers[format](&out, document);
    return buf_str(&out);
}
