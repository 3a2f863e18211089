#include "report/page.h"

#include "base/text.h"
#include "report/colour.h"

#include <stdarg.h>
#include <stdlib.h>

void page_line(Buf *page, const char *format, ...) {
    char *line = NULL;
    va_list args;
    va_start(args, format);
    int len = vasprintf(&line, format, args);
    va_end(args);
    if (len < 0)
        return;
    buf_format(page, "%s\n", text_printable(page->arena, str_from(line)));
    free(line);
}

void page_field(Buf *page, const char *label, const char *text) {
    if (text)
        page_line(page, "  %-10s %s", label, text);
}

void page_block(Buf *page, const char *indent, Str text) {
    while (text.len)
        buf_format(page, "%s%s\n", indent, text_printable(page->arena, str_cut(&text, '\n')));
}

void page_print(const Buf *page, FILE *stream) {
    Str text = colour_page(page->arena, buf_str(page), fileno(stream));
    fwrite(text.data, 1, text.len, stream);
    fflush(stream);
}

void page_print_error(const Error *err, const char *state) {
    Arena arena = {0};
    Buf page = {.arena = &arena};
    page_line(&page, "darn: %s", err->text);
    if (state)
        page_line(&page, "  %s", state);
    if (err->hint[0])
        page_line(&page, "  hint: %s", err->hint);
    page_print(&page, stderr);
    arena_release(&arena);
}
