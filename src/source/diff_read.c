#include "source/diff.h"
#include "source/lines.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    Arena *arena;
    StrList lines;
    size_t next;
} Reader;

static Str peek(const Reader *reader, size_t ahead) {
    size_t index = reader->next + ahead;
    return index < reader->lines.count ? line_without_end(reader->lines.items[index]) : str_from("");
}

static Str take(Reader *reader) {
    Str line = peek(reader, 0);
    reader->next++;
    return line;
}

static bool take_prefix(Str *rest, const char *prefix) {
    if (!str_starts(*rest, prefix))
        return false;
    *rest = str_skip(*rest, strlen(prefix));
    return true;
}

static bool take_number(Str *rest, size_t base, size_t most_digits, size_t *out) {
    size_t digits = 0;
    *out = 0;
    while (digits < rest->len && digits < most_digits && isdigit((unsigned char)rest->data[digits]))
        *out = *out * base + (size_t)(rest->data[digits++] - '0');
    *rest = str_skip(*rest, digits);
    return digits > 0;
}

/* What follows a backslash in a name that git quoted. */
static char take_escape(Str *rest) {
    size_t octal = 0;
    if (take_number(rest, 8, 3, &octal))
        return (char)octal;
    static const char letters[] = "abtnvfr";
    char byte = rest->data[0];
    *rest = str_skip(*rest, 1);
    const char *letter = byte ? strchr(letters, byte) : NULL;
    return (char)(letter ? '\a' + (letter - letters) : byte);
}

static const char *read_name(Reader *reader) {
    Str rest = str_skip(take(reader), strlen("--- "));
    if (!take_prefix(&rest, "\""))
        return str_copy(reader->arena, str_cut(&rest, '\t')).data;
    Buf name = {.arena = reader->arena};
    while (rest.len && rest.data[0] != '"') {
        char byte = rest.data[0];
        rest = str_skip(rest, 1);
        if (byte == '\\' && rest.len)
            byte = take_escape(&rest);
        buf_add_char(&name, byte);
    }
    return buf_str(&name).data;
}

static bool take_range(Str *rest, const char *prefix, size_t *first, size_t *count) {
    enum { MOST_DIGITS = 9 };
    *count = 1;
    if (!take_prefix(rest, prefix) || !take_number(rest, 10, MOST_DIGITS, first))
        return false;
    return !take_prefix(rest, ",") || take_number(rest, 10, MOST_DIGITS, count);
}

static DiffLine read_line(Reader *reader) {
    Str text = take(reader);
    DiffLine line = {.mark = ' ', .text = str_skip(text, 1)}; /* editors trim a blank line's mark */
    if (text.len)
        line.mark = text.data[0];
    line.unterminated = str_starts(peek(reader, 0), "\\");
    reader->next += line.unterminated;
    return line;
}

static bool read_hunk_lines(Reader *reader, size_t old_left, size_t new_left, Hunk *hunk, Error *err) {
    size_t header = reader->next;
    while (old_left || new_left) {
        if (reader->next >= reader->lines.count)
            return error_set(err, "the hunk at line %zu is cut short", header);
        size_t number = reader->next + 1;
        DiffLine line = read_line(reader);
        bool in_old = line.mark == ' ' || line.mark == '-';
        bool in_new = line.mark == ' ' || line.mark == '+';
        if ((!in_old && !in_new) || (in_old && !old_left) || (in_new && !new_left))
            return error_set(err, "line %zu does not fit the counts of the hunk at line %zu", number, header);
        old_left -= in_old;
        new_left -= in_new;
        LIST_PUSH(reader->arena, &hunk->lines, line);
    }
    return true;
}

static bool at_file_header(const Reader *reader) {
    return str_starts(peek(reader, 0), "--- ") && str_starts(peek(reader, 1), "+++ ");
}

/* Ignoring such a line would apply a part of what its author meant. "-- " begins a mail's signature. */
static bool at_stray_change(const Reader *reader) {
    Str line = peek(reader, 0);
    return (str_starts(line, "+") || str_starts(line, "-")) && !at_file_header(reader) && !str_is(line, "-- ");
}

static bool read_hunk(Reader *reader, Hunk *hunk, Error *err) {
    Str header = take(reader);
    size_t old_first = 0;
    size_t old_count = 0;
    size_t new_first = 0;
    size_t new_count = 0;
    if (!take_range(&header, "@@ -", &old_first, &old_count) || !take_range(&header, " +", &new_first, &new_count))
        return error_set(err, "line %zu is not a hunk's header", reader->next);
    hunk->start = old_count && old_first ? old_first - 1 : old_first;
    if (!read_hunk_lines(reader, old_count, new_count, hunk, err))
        return false;
    if (at_stray_change(reader))
        return error_set(err, "line %zu is past the end of its hunk", reader->next + 1);
    return true;
}

static bool read_file(Reader *reader, FileDiff *file, Error *err) {
    file->old_name = read_name(reader);
    file->new_name = read_name(reader);
    if (strcmp(file->old_name, "/dev/null") == 0)
        return error_set(err, "it makes the file '%s', and darn only changes files", file->new_name);
    if (strcmp(file->new_name, "/dev/null") == 0)
        return error_set(err, "it removes the file '%s', and darn only changes files", file->old_name);
    while (str_starts(peek(reader, 0), "@@")) {
        Hunk hunk = {0};
        if (!read_hunk(reader, &hunk, err))
            return false;
        LIST_PUSH(reader->arena, &file->hunks, hunk);
    }
    return file->hunks.count ? true : error_set(err, "no hunk follows the header of '%s'", file->new_name);
}

/* Text between files is commentary, unless it announces a change that would be lost. */
static bool skip_commentary(Reader *reader, Error *err) {
    static const char *const unsupported[] = {"rename from ",      "copy from ",    "new file mode ",
                                              "deleted file mode", "Binary files ", "GIT binary patch"};
    Str line = take(reader);
    if (str_starts(line, "@@ -"))
        return error_set(err, "the hunk at line %zu follows neither a file's header nor another hunk", reader->next);
    for (size_t i = 0; i < COUNT(unsupported); i++)
        if (str_starts(line, unsupported[i]))
            return error_set(err, "line %zu says '%.*s', and darn only changes the text of existing files",
                             reader->next, STR_ARGS(line));
    return true;
}

bool diff_read(Arena *arena, Str text, Diff *out, Error *err) {
    Reader reader = {.arena = arena, .lines = lines_split(arena, text_without_bom(text))};
    *out = (Diff){0};
    while (reader.next < reader.lines.count) {
        FileDiff file = {0};
        if (!(at_file_header(&reader) ? read_file(&reader, &file, err) : skip_commentary(&reader, err)))
            return false;
        if (file.hunks.count)
            LIST_PUSH(arena, out, file);
    }
    return out->count ? true : error_set(err, "it is not a unified diff");
}
