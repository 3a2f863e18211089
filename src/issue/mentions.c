#include "issue/mentions.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MOST_NAMESAKES = 8, MOST_DIGITS = 7, NEARBY_BYTES = 150, MOST_SPOTS = 5000 };
static const double WEIGHT_OF_A_MODULE = 0.7;
static const double WEIGHT_OF_AN_IMPORT = 0.4;

typedef LIST(const Entry *) Found;

typedef struct {
    Arena *arena;
    const Index *index;
    Query *query;
    LIST(QuerySpot) stack; /* the frames of the one at hand, as they are written */
    bool is_innermost_first;
} Mentions;

/* With `depth` of the project's frames inside it. */
static double frame_weight(size_t depth) {
    static const double CALLER_DISCOUNT = 0.6;
    static const double OF_ANY_FRAME = 0.3;
    return OF_ANY_FRAME + (1 - OF_ANY_FRAME) * pow(CALLER_DISCOUNT, (double)depth);
}

static StrList split(Arena *arena, Str text, char separator) {
    StrList parts = {0};
    while (text.len) {
        Str part = str_cut(&text, separator);
        if (part.len)
            LIST_PUSH(arena, &parts, part);
    }
    return parts;
}

/* The folders of a file, and then its module's name. */
static StrList module_path(Arena *arena, const char *file) {
    Str module = module_name(file);
    return split(arena, (Str){file, (size_t)(module.data - file) + module.len}, '/');
}

/* How many of their last parts two paths share; 0 if that may be chance, as with a library's json/decoder.py. */
static size_t agreement(const StrList *named, const StrList *own) {
    size_t shared = 0;
    while (shared < MIN(named->count, own->count) &&
           str_equal(named->items[named->count - 1 - shared], own->items[own->count - 1 - shared]))
        shared++;
    bool is_all_but_a_root = own->count == shared + 1 && (str_is(own->items[0], "src") || str_is(own->items[0], "lib"));
    return shared > 1 || shared == named->count || shared == own->count || is_all_but_a_root ? shared : 0;
}

/* Those that agree best. `extension` is empty for any. */
static Found files_named(const Mentions *mentions, const StrList *path, Str extension) {
    const Indexes *namesakes = path->count ? map_find(&mentions->index->modules, path->items[path->count - 1]) : NULL;
    Found found = {0};
    size_t best = 1;
    for (size_t i = 0; namesakes && i < namesakes->count; i++) {
        const Entry *entry = &mentions->index->entries.items[namesakes->items[i]];
        StrList own = module_path(mentions->arena, entry->file);
        size_t shared = str_ends(str_from(entry->file), extension.data) ? agreement(path, &own) : 0;
        found.count = shared > best ? 0 : found.count;
        best = MAX(best, shared);
        if (shared == best)
            LIST_PUSH(mentions->arena, &found, entry);
    }
    return found.count <= MOST_NAMESAKES ? found : (Found){0};
}

/* As in `:12`, `", line 12` and `#L12`; 0 if there is none. */
static long line_after(Str rest) {
    static const char *const marks[] = {":", "\", line ", ", line ", " line ", "#L", "("};
    long line = 0;
    for (size_t i = 0; i < COUNT(marks) && !line; i++) {
        Str digits = str_starts(rest, marks[i]) ? str_skip(rest, strlen(marks[i])) : str_from("");
        for (size_t at = 0; at < MIN(digits.len, MOST_DIGITS) && isdigit((unsigned char)digits.data[at]); at++)
            line = line * 10 + (digits.data[at] - '0');
    }
    return line;
}

static long distance(const Element *element, long line) {
    return MAX(MAX((long)element->first_line - line, line - (long)element->last_line), 0);
}

/* A frame names its function, which is surer than its line: the report may be of another version. */
static const Element *function_in(const Entry *entry, Str text, long line, const Element *best) {
    for (Str word = next_identifier(&text); word.len; word = next_identifier(&text)) {
        Term name = term_of_name(word);
        for (const Element *element = entry->elements; element < entry->elements + entry->element_count; element++)
            if (element->kind == ELEMENT_FUNCTION && element->own_name == name &&
                (!best || distance(element, line) <= distance(best, line)))
                best = element;
    }
    return best;
}

static void end_stack(Mentions *mentions) {
    size_t count = mentions->stack.count;
    for (size_t i = 0; i < count; i++) {
        QuerySpot spot = mentions->stack.items[i];
        spot.weight *= frame_weight(mentions->is_innermost_first ? i : count - 1 - i);
        LIST_PUSH(mentions->arena, &mentions->query->spots, spot);
    }
    mentions->stack.count = 0;
}

/* Java, C and Prolog write the innermost frame first, and Python last. */
static bool is_written_inside_out(Str line) {
    return str_starts(line, "at ") || str_starts(line, "#") || str_starts(line, "[") || str_starts(line, "ERROR:") ||
           str_starts(line, "==");
}

static void add_file(Mentions *mentions, const ReportLine *line, Str token, const Found *found) {
    size_t start = (size_t)(token.data - line->text.data);
    Str before = str_slice(line->text, start - MIN(start, NEARBY_BYTES), start);
    Str after = str_slice(line->text, start + token.len, MIN(start + token.len + NEARBY_BYTES, line->text.len));
    long number = line_after(after);
    for (size_t i = 0; i < found->count; i++) {
        const Entry *entry = found->items[i];
        const Element *function = function_in(entry, after, number, function_in(entry, before, number, NULL));
        QuerySpot spot = {number ? SPOT_POINTED : SPOT_NAMED, entry, function, number, 1 / sqrt((double)found->count)};
        if (number && !function)
            spot.element = element_at(entry, number);
        bool is_frame = line->kind == LINE_LOG || (line->kind == LINE_CODE && function);
        if (is_frame && (number || function)) {
            spot.kind = SPOT_FRAME;
            mentions->is_innermost_first = is_written_inside_out(str_trim(line->text));
            LIST_PUSH(mentions->arena, &mentions->stack, spot);
        } else {
            LIST_PUSH(mentions->arena, &mentions->query->spots, spot);
        }
    }
}

/* `shop.cart.total` names the module shop.cart: the longest start that is one. */
static void add_module(const Mentions *mentions, const ReportLine *line, Str token) {
    bool is_import = str_contains(line->text, str_from("import "));
    Found found = {0};
    for (StrList path = split(mentions->arena, token, '.'); path.count > 1 && !found.count; path.count--)
        found = files_named(mentions, &path, str_from(""));
    for (size_t i = 0; i < found.count; i++) {
        double weight = (is_import ? WEIGHT_OF_AN_IMPORT : WEIGHT_OF_A_MODULE) / sqrt((double)found.count);
        LIST_PUSH(mentions->arena, &mentions->query->spots, (QuerySpot){SPOT_NAMED, found.items[i], NULL, 0, weight});
    }
}

static void add_token(Mentions *mentions, const ReportLine *line, Str token) {
    Arena *arena = mentions->arena;
    const char *path = str_replace_all(arena, token, str_from("\\"), str_from("/")).data;
    const char *dot = strrchr(path, '.');
    if (!dot)
        return;
    StrList parts = module_path(arena, path);
    Found found = files_named(mentions, &parts, str_from(dot));
    if (found.count)
        add_file(mentions, line, token, &found);
    else if (line->kind != LINE_LOG && !strchr(path, '/'))
        add_module(mentions, line, token);
}

static bool is_path_byte(char byte) {
    return isalnum((unsigned char)byte) || (byte && strchr("_-./\\", byte));
}

static Str next_token(Str *rest) {
    while (rest->len && !is_path_byte(rest->data[0]))
        *rest = str_skip(*rest, 1);
    Str token = {rest->data, 0};
    while (token.len < rest->len && is_path_byte(rest->data[token.len]))
        token.len++;
    *rest = str_skip(*rest, token.len);
    token.len -= token.len > 1 && str_ends(token, "."); /* the end of a sentence */
    return token;
}

void mentions_add_spots(Arena *arena, const Index *index, const Report *report, Query *query) {
    Mentions mentions = {.arena = arena, .index = index, .query = query};
    for (const ReportLine *line = report->lines.items; line < report->lines.items + report->lines.count; line++) {
        if (str_contains(line->text, str_from("Traceback")) || str_starts(str_trim(line->text), "Caused by") ||
            str_starts(str_trim(line->text), "#0 ") || str_starts(line->text, "Exception in"))
            end_stack(&mentions);
        Str rest = line->text;
        for (Str token = next_token(&rest); token.len && query->spots.count + mentions.stack.count < MOST_SPOTS;
             token = next_token(&rest))
            add_token(&mentions, line, token);
    }
    end_stack(&mentions);
}
