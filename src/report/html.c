#include "report/html.h"

#include "base/text.h"
#include "report/documents.h"
#include "report/entry.h"
#include "report/page.h"
#include "report/tally.h"

#include <stdarg.h>
#include <string.h>

/* The build makes these from web/. */
extern const NamedText embedded_styles[], embedded_behaviours[];

/* Line ends and tabs stay. The other controls, and marks that reorder text, go as they do on a terminal. */
static void add_escaped(Buf *out, const char *text) {
    Arena scratch = {0};
    Str rest = str_from(text);
    while (rest.len) {
        const char *end = memchr(rest.data, '\n', rest.len);
        Str line = str_cut(&rest, '\n');
        line.len -= str_ends(line, "\r");
        for (const char *at = text_printable(&scratch, line); *at; at++) {
            if (strchr("<>&\"'", *at))
                buf_format(out, "&#%d;", *at);
            else
                buf_add_char(out, *at);
        }
        buf_add_text(out, end ? "\n" : "");
    }
    arena_release(&scratch);
}

void html_add(Buf *out, const char *format, ...) {
    va_list args;
    va_start(args, format);
    for (; *format; format++) {
        if (*format != '%' || *++format == '%') {
            buf_add_char(out, *format);
        } else if (*format == 's') {
            add_escaped(out, va_arg(args, const char *));
        } else {
            buf_format(out, "%ld", va_arg(args, long));
            format++;
        }
    }
    va_end(args);
}

void html_add_badge(Buf *out, const json_t *entry) {
    const char *status = json_words_at(entry, "status");
    html_add(out, "<span class=\"badge\" data-status=\"%s\">%s</span>", status, status);
}

void html_add_bar(Buf *out, const char *kind, double part, double whole) {
    html_add(out, "<span class=\"bar\" data-status=\"%s\" ", kind);
    buf_format(out, "style=\"width:%.2f%%\"></span>", whole > 0 ? 100 * part / whole : 0);
}

void document_html(Buf *out, const Document *document) {
    html_add(out,
             "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
             "<meta http-equiv=\"Content-Security-Policy\""
             " content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
             "<title>%s - darn</title>\n",
             document->title);
    buf_format(out, "<style>\n%s</style>\n<main>\n", embedded_styles[0].text);
    html_add(out, "<header><p class=\"brand\">darn / %s</p>", document->title);
    if (document->is_batch) {
        Tally tally = tally_of(out->arena, document->entries);
        html_add(out, "<h1>%s</h1></header>\n", phrase_tally(out->arena, &tally));
        html_add_class(out, document->entries);
        buf_format(out, "<script>\n%s</script>\n", embedded_behaviours[0].text);
    } else {
        const json_t *entry = json_array_get(document->entries, 0);
        html_add(out, "<h1>");
        html_add_badge(out, entry);
        html_add(out, " %s</h1></header>\n", json_words_at(entry, "outcome"));
        html_add_entry(out, entry, 2);
    }
    html_add(out, "</main>\n</html>\n");
}
