#include "report/colour.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char BOLD[] = "\033[1m";
static const char RED[] = "\033[31m";
static const char GREEN[] = "\033[32m";
static const char CYAN[] = "\033[36m";
static const char PLAIN[] = "\033[m";
static const size_t NO_DIFF = SIZE_MAX;

bool colour_can_steer(int fd) {
    const char *kind = getenv("TERM");
    return isatty(fd) && !(kind && strcmp(kind, "dumb") == 0);
}

static size_t indent_of(Str line) {
    size_t indent = 0;
    while (indent < line.len && line.data[indent] == ' ')
        indent++;
    return indent;
}

/* A diff runs from its heading to the first line that has no mark in that column. NULL for a line without colour. */
static const char *colour_of(Str line, size_t *diff_column) {
    size_t indent = indent_of(line);
    Str text = str_skip(line, indent);
    if (*diff_column == NO_DIFF && str_starts(text, "--- "))
        *diff_column = indent;
    if (indent > *diff_column || (indent == *diff_column && str_starts(text, "\\")))
        return NULL;
    if (indent == *diff_column && (str_starts(text, "--- ") || str_starts(text, "+++ ")))
        return BOLD;
    if (indent == *diff_column && str_starts(text, "@@"))
        return CYAN;
    if (indent == *diff_column && (str_starts(text, "-") || str_starts(text, "+")))
        return text.data[0] == '-' ? RED : GREEN;
    *diff_column = NO_DIFF;
    return str_starts(line, "darn: ") ? BOLD : NULL;
}

Str colour_page(Arena *arena, Str page, int fd) {
    const char *refusal = getenv("NO_COLOR");
    if ((refusal && refusal[0]) || !colour_can_steer(fd))
        return page;
    Buf coloured = {.arena = arena};
    for (size_t diff_column = NO_DIFF; page.len;) {
        bool is_ended = memchr(page.data, '\n', page.len);
        Str line = str_cut(&page, '\n');
        const char *colour = colour_of(line, &diff_column);
        buf_add_text(&coloured, colour ? colour : "");
        buf_add(&coloured, line);
        buf_add_text(&coloured, colour ? PLAIN : "");
        buf_add_text(&coloured, is_ended ? "\n" : "");
    }
    return buf_str(&coloured);
}
