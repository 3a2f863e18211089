#include "model/blocks.h"

#include "source/lines.h"
#include "source/tokens.h"

#include <string.h>

enum { LEAST_MARKS = 4, MOST_NAMING_BYTES = 200 };

typedef struct {
    Arena *arena;
    const Language *language;
    StrList lines;
    size_t next;
    const char *file;
    Blocks out;
} Reader;

static size_t run_of(Str line, char mark) {
    line = str_trim(line);
    size_t count = 0;
    while (count < line.len && line.data[count] == mark)
        count++;
    return count;
}

static bool is_fence(Str line) {
    return run_of(line, '`') >= 3;
}

static bool is_divider(Str line) {
    return run_of(line, '=') >= LEAST_MARKS && run_of(line, '=') == str_trim(line).len;
}

/* A line that is little more than a file's name says where the next edits go. */
static void note_file(Reader *reader, Str line) {
    for (size_t start = 0, end = 0; line.len < MOST_NAMING_BYTES && start < line.len; start = end + 1) {
        for (end = start; end < line.len && (is_word_byte(line.data[end]) || strchr("./-", line.data[end]));)
            end++;
        Str word = str_slice(line, start, end);
        word.len -= str_ends(word, ".");
        const char *name = str_copy(reader->arena, word).data;
        if (language_has_file(reader->language, name) && !(end < line.len && line.data[end] == '('))
            reader->file = name;
    }
}

/* A fence among other lines is the code's own, as in a docstring. */
static StrList unfenced(StrList lines) {
    while (lines.count && is_fence(lines.items[lines.count - 1]))
        lines.count--;
    while (lines.count && is_fence(lines.items[0]))
        lines = (StrList){lines.items + 1, lines.count - 1, 0};
    return lines;
}

static void read_replacement(Reader *reader) {
    Replacement block = {.file = reader->file};
    StrList *side = &block.search;
    for (size_t i = reader->next; i < reader->lines.count && run_of(reader->lines.items[i], '<') < LEAST_MARKS; i++) {
        Str line = reader->lines.items[i];
        if (run_of(line, '>') >= LEAST_MARKS) {
            block.search = unfenced(block.search);
            block.replace = unfenced(block.replace);
            if (side == &block.replace)
                LIST_PUSH(reader->arena, &reader->out.replacements, block);
            reader->next = i + 1;
            return;
        }
        if (is_divider(line) && side == &block.search)
            side = &block.replace;
        else
            LIST_PUSH(reader->arena, side, line);
    }
}

static void read_diff(Reader *reader, size_t end) {
    Replacement hunk = {0};
    for (size_t i = reader->next; i <= end; i++) {
        Str line = reader->lines.items[i];
        bool is_heading = str_starts(line, "--- ") || str_starts(line, "+++ ") || str_starts(line, "diff ");
        if (i == end || is_heading || str_starts(line, "@@")) {
            hunk.file = reader->file;
            if (hunk.search.count || hunk.replace.count)
                LIST_PUSH(reader->arena, &reader->out.replacements, hunk);
            hunk = (Replacement){0};
            if (is_heading)
                note_file(reader, line);
            continue;
        }
        Str text = str_skip(line, line.len && strchr("+- ", line.data[0]));
        if (!str_starts(line, "+"))
            LIST_PUSH(reader->arena, &hunk.search, text);
        if (!str_starts(line, "-"))
            LIST_PUSH(reader->arena, &hunk.replace, text);
    }
}

/* One that holds search-and-replace blocks is read as if it were not fenced. */
static void read_fenced(Reader *reader, Str opening) {
    bool is_diff = str_ends(str_trim(opening), "diff");
    Buf listing = {.arena = reader->arena};
    for (size_t i = reader->next; i < reader->lines.count; i++) {
        Str line = reader->lines.items[i];
        if (run_of(line, '<') >= LEAST_MARKS)
            return;
        if (run_of(line, '`') >= run_of(opening, '`')) {
            if (is_diff)
                read_diff(reader, i);
            else
                LIST_PUSH(reader->arena, &reader->out.listings, buf_str(&listing));
            reader->next = i + 1;
            return;
        }
        is_diff = is_diff || str_starts(line, "@@ ");
        buf_format(&listing, "%.*s\n", STR_ARGS(line));
    }
    reader->next = reader->lines.count;
}

Blocks blocks_read(Arena *arena, const Language *language, Str reply) {
    Reader reader = {.arena = arena, .language = language, .lines = lines_split(arena, reply)};
    for (size_t i = 0; i < reader.lines.count; i++)
        reader.lines.items[i] = line_without_end(reader.lines.items[i]);
    bool follows_block = false;
    while (reader.next < reader.lines.count) {
        Str line = reader.lines.items[reader.next++];
        bool is_block = run_of(line, '<') >= LEAST_MARKS;
        if (is_block)
            read_replacement(&reader);
        else if (is_fence(line) && !(follows_block && run_of(line, '`') == str_trim(line).len))
            read_fenced(&reader, line);
        else
            note_file(&reader, line);
        follows_block = is_block;
    }
    if (!str_contains(reply, str_from("```")) && !str_contains(reply, str_from("<<<<")))
        LIST_PUSH(arena, &reader.out.listings, reply);
    return reader.out;
}
