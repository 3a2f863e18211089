#include "issue/report.h"

#include "base/map.h"
#include "base/text.h"
#include "index/terms.h"
#include "source/lines.h"

#include <ctype.h>
#include <iconv.h>
#include <string.h>

/* Of a longer report, the middle is left out. */
enum { MOST_LINES = 4000, MOST_LINE_BYTES = 4000, OPENING_BYTES = 8000 };

typedef struct {
    Arena *arena;
    Report *out;
    Map seen;    /* the shapes of the lines of logs */
    Str closing; /* what ends the fenced block that is open; empty if none is */
    Str label;
    Buf block;
    bool follows_blank, is_in_session;
} Reading;

static bool decode(Arena *arena, Str bytes, Str *out, Error *err) {
    *out = bytes;
    if (!str_starts(bytes, "\xFF\xFE") && !str_starts(bytes, "\xFE\xFF"))
        return !memchr(bytes.data, '\0', MIN(bytes.len, 2)) || error_set(err, "it is not text in UTF-8 or UTF-16");
    size_t room = bytes.len * 2;
    char *text = arena_alloc(arena, room + 1, 1);
    char *from = (char *)bytes.data;
    char *into = text;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    bool ok = iconv(converter, &from, &bytes.len, &into, &room) != SIZE_MAX;
    iconv_close(converter);
    *out = (Str){text, (size_t)(into - text)};
    return ok || error_set(err, "it begins as UTF-16, and is not");
}

/* Without a terminal's colours and a template's comments, and with LF at the end of each line. */
static Str tidied(Arena *arena, Str rest) {
    Buf text = {.arena = arena};
    bool may_have_comments = true;
    while (rest.len) {
        size_t length = 1;
        if (str_starts(rest, "\033[")) {
            for (length = 2; length < rest.len && !isalpha((unsigned char)rest.data[length - 1]);)
                length++;
        } else if (may_have_comments && str_starts(rest, "<!--") && (!text.len || text.data[text.len - 1] == '\n')) {
            size_t end = str_find(rest, str_from("-->"));
            may_have_comments = end != SIZE_MAX;
            length = may_have_comments ? end + strlen("-->") : strlen("<!--");
        } else if (str_starts(rest, "\xC2\xA0")) { /* a browser's space, in code that was copied from a page */
            buf_add_char(&text, ' ');
            length = 2;
        } else if (rest.data[0] && !str_starts(rest, "\r\n")) {
            buf_add_char(&text, (char)(rest.data[0] == '\r' ? '\n' : rest.data[0]));
        }
        rest = str_skip(rest, length);
    }
    return str_from(text_valid(arena, buf_str(&text)));
}

/* The line with a 0 for each number. */
static Str shape_of(Arena *arena, Str line) {
    Buf shape = {.arena = arena};
    for (size_t i = 0; i < line.len; i++) {
        if (!isdigit((unsigned char)line.data[i]))
            buf_add_char(&shape, line.data[i]);
        else if (i == 0 || !isdigit((unsigned char)line.data[i - 1]))
            buf_add_char(&shape, '0');
    }
    return buf_str(&shape);
}

static bool is_frame(Str shape) {
    return str_starts(shape, "File \"") || str_starts(shape, "#0 ") ||
           (str_starts(shape, "ERROR:") && str_contains(shape, str_from(" [0] "))) ||
           (str_starts(shape, "at ") && str_ends(shape, ")"));
}

/* A line that begins with the time of day or a level, or a package with its version. */
static bool is_log(Str shape) {
    static const char *const levels[] = {"INFO", "DEBUG", "[INFO", "[DEBUG"};
    for (size_t i = 0; i < COUNT(levels); i++)
        if (str_starts(shape, levels[i]))
            return true;
    Str opening = str_slice(shape, 0, MIN(shape.len, strlen("[0-0-0 0:0:0")));
    Str after_name = shape;
    str_cut(&after_name, ' ');
    bool is_version = str_ends(shape, "0.0.0") && str_trim(after_name).len <= strlen(": 0.0.0");
    return is_version || str_contains(opening, str_from("0:0:0"));
}

static void add_line(Reading *reading, Str line, LineKind kind) {
    line = str_slice(line, 0, MIN(line.len, MOST_LINE_BYTES));
    Str shape = shape_of(reading->arena, line);
    bool is_repeatable = is_frame(str_trim(shape)); /* its number and its place on the stack matter */
    if (is_repeatable || (reading->out->lines.count && is_log(str_trim(shape))))
        kind = LINE_LOG;
    void **seen = map_slot(reading->arena, &reading->seen, shape);
    if (*seen && kind == LINE_LOG && !is_repeatable)
        return;
    *seen = reading;
    if (str_trim(line).len)
        LIST_PUSH(reading->arena, &reading->out->lines, (ReportLine){line, kind});
}

static void add_code(Reading *reading, Str line) {
    buf_add(&reading->block, line);
    buf_add_char(&reading->block, '\n');
    add_line(reading, line, LINE_CODE);
}

static void end_block(Reading *reading) {
    Str text = buf_str(&reading->block);
    if (str_trim(text).len)
        LIST_PUSH(reading->arena, &reading->out->blocks,
                  (CodeBlock){reading->label, lines_dedent(reading->arena, text)});
    reading->block = (Buf){.arena = reading->arena};
    reading->label = reading->closing = str_from("");
    reading->is_in_session = false;
}

/* GitHub's fences, Trac's and Jira's. */
static bool open_fence(Reading *reading, Str line) {
    static const char *const fences[][2] = {
        {"```", "```"}, {"~~~", "~~~"}, {"{{{", "}}}"}, {"{code", "{code}"}, {"{noformat", "{noformat}"}};
    for (size_t i = 0; i < COUNT(fences); i++) {
        Str rest = str_skip(line, MIN(strlen(fences[i][0]), line.len));
        bool is_inline = str_contains(rest, str_from(fences[i][1]));
        bool is_underline = str_contains(rest, str_from("^")); /* as in Python's tracebacks */
        if (!str_starts(line, fences[i][0]) || is_inline || is_underline)
            continue;
        end_block(reading);
        reading->closing = str_from(fences[i][1]);
        reading->label = next_identifier(&rest);
        return true;
    }
    return false;
}

static bool has_prompt(Str line) {
    return str_starts(line, ">>>") || str_starts(line, "In [") || str_starts(line, "?- ") || str_starts(line, "$ ") ||
           str_starts(line, "Traceback (");
}

static void read_unfenced(Reading *reading, Str line) {
    Str trimmed = str_trim(line);
    bool is_indented = str_starts(line, "    ") || str_starts(line, "\t");
    reading->is_in_session = has_prompt(trimmed) || (reading->is_in_session && trimmed.len);
    bool is_in_block = reading->block.len > 0;
    if (reading->is_in_session || (is_indented && (reading->follows_blank || is_in_block)) ||
        (is_in_block && !trimmed.len)) {
        add_code(reading, line);
    } else {
        end_block(reading);
        add_line(reading, line, LINE_PROSE);
    }
}

static void read_line(Reading *reading, Str line) {
    Str trimmed = str_trim(line);
    if (reading->closing.len && str_starts(trimmed, reading->closing.data))
        end_block(reading);
    else if (reading->closing.len)
        add_code(reading, line);
    else if (!open_fence(reading, trimmed))
        read_unfenced(reading, line);
    reading->follows_blank = trimmed.len == 0;
}

/* The first line is one, unless it is part of a paragraph. */
static void find_title(Report *report) {
    enum { LONGEST_TITLE = 160, SHORTEST_WRAPPED = 60 };
    ReportLine *first = report->lines.items;
    if (report->lines.count == 0 || first->kind != LINE_PROSE || first->text.len > LONGEST_TITLE)
        return;
    const ReportLine *second = report->lines.count > 1 && first[1].kind == LINE_PROSE ? &first[1] : NULL;
    bool is_joined = second && second->text.data == first->text.data + first->text.len + 1;
    bool runs_on =
        is_joined && (islower((unsigned char)second->text.data[0]) || str_contains(first->text, str_from(". ")));
    if (!runs_on || first->text.len < SHORTEST_WRAPPED)
        first->kind = LINE_TITLE;
}

static void drop_middle(Report *report) {
    if (report->lines.count <= MOST_LINES)
        return;
    ReportLine *lines = report->lines.items;
    memmove(lines + MOST_LINES / 2, lines + report->lines.count - MOST_LINES / 2, MOST_LINES / 2 * sizeof *lines);
    report->lines.count = MOST_LINES;
}

bool report_parse(Arena *arena, Str bytes, Report *out, Error *err) {
    *out = (Report){0};
    Str text;
    if (!decode(arena, bytes, &text, err))
        return false;
    Reading reading = {.arena = arena, .out = out, .label = str_from(""), .block = {.arena = arena}};
    for (Str rest = tidied(arena, text_without_bom(text)); rest.len;)
        read_line(&reading, str_cut(&rest, '\n'));
    end_block(&reading);
    find_title(out);
    drop_middle(out);
    Buf all = {.arena = arena};
    for (size_t i = 0; i < out->lines.count; i++)
        buf_format(&all, "%.*s\n", STR_ARGS(out->lines.items[i].text));
    out->text = buf_str(&all).data;
    out->opening = str_copy(arena, (Str){out->text, line_next(buf_str(&all), MIN(all.len, OPENING_BYTES))}).data;
    Str words = buf_str(&all);
    return next_identifier(&words).len || error_set(err, "it is empty");
}
