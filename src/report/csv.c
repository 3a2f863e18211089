#include "base/text.h"
#include "report/documents.h"
#include "report/entry.h"

#include <string.h>

/* A spreadsheet would take these for the start of a formula, also in their full-width forms and after blanks. */
static bool is_formula(const char *text) {
    static const char *const starts[] = {"=", "+", "-", "@", "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"};
    Str trimmed = str_trim(str_from(text));
    for (size_t i = 0; i < COUNT(starts); i++)
        if (str_starts(trimmed, starts[i]))
            return true;
    return text[0] == '\t';
}

static void add_cell(Buf *out, const char *text) {
    const char *line = text_printable(out->arena, str_from(text));
    Str doubled = str_replace_all(out->arena, str_from(line), str_from("\""), str_from("\"\""));
    buf_format(out, "\"%s%.*s\",", is_formula(line) ? "'" : "", STR_ARGS(doubled));
}

void document_csv(Buf *out, const Document *document) {
    buf_add_text(out, "name,status,outcome,place,mistake,repair,confidence,limits,same_as,error,tests,failed,ms\r\n");
    for (size_t i = 0; i < json_array_size(document->entries); i++) {
        const json_t *entry = json_array_get(document->entries, i);
        const json_t *repair = json_object_get(entry, "repair");
        const char *cells[] = {json_words_at(entry, "name"),        json_words_at(entry, "status"),
                               json_words_at(entry, "outcome"),     entry_place(out->arena, entry),
                               json_words_at(entry, "mistake"),     json_words_at(repair, "summary"),
                               json_words_at(repair, "confidence"), entry_list(out->arena, entry, "limits"),
                               json_words_at(entry, "same_as"),     json_words_at(entry, "error")};
        for (size_t j = 0; j < COUNT(cells); j++)
            add_cell(out, cells[j]);
        buf_format(out, "%ld,%ld,%ld\r\n", json_count_at(entry, "tests"), json_count_at(entry, "failed"),
                   json_count_at(entry, "ms"));
    }
}
