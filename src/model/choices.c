#include "model/choices.h"

#include "source/tokens.h"

#include <stdlib.h>
#include <string.h>

enum { BEST_SCORE = 10 };
static const char DIGITS[] = "0123456789";

/* Moves past the next number. -1 if there is none. */
static double next_number(const char **text) {
    *text += strcspn(*text, DIGITS);
    if (!**text)
        return -1;
    char *end = NULL;
    double number = strtod(*text, &end);
    *text = end;
    return number;
}

static bool is_position(double number, size_t count) {
    return number >= 1 && number <= (double)count && number == (double)(size_t)number;
}

double *choices_scores(Arena *arena, const char *reply, size_t count) {
    double *scores = ARENA_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++)
        scores[i] = -1;
    for (Str rest = str_from(reply); rest.len;) {
        const char *line = str_copy(arena, str_cut(&rest, '\n')).data;
        double answer = next_number(&line);
        double score = next_number(&line);
        if (is_position(answer, count) && score >= 0 && score <= BEST_SCORE)
            scores[(size_t)answer - 1] = score;
    }
    return scores;
}

bool choices_listed(Arena *arena, const char *reply, const char *label, size_t count, Indexes *out) {
    const char *list = NULL;
    for (Str rest = str_from(reply); rest.len;) {
        const char *line = str_copy(arena, str_cut(&rest, '\n')).data;
        const char *found = strcasestr(line, label);
        const char *after = found ? found + strlen(label) + strspn(found + strlen(label), "* ") : NULL;
        list = after && *after == ':' ? after : list;
    }
    *out = (Indexes){0};
    if (!list || strcasestr(list, "none"))
        return list != NULL;
    while (*list) {
        double number = next_number(&list);
        if (is_position(number, count))
            LIST_PUSH(arena, out, (size_t)number - 1);
    }
    return out->count > 0;
}

static bool is_name_byte(char byte) {
    return is_word_byte(byte) || byte == '/';
}

/* Whether the text has the name here, and not as part of a longer one. */
static bool has_name_at(const char *text, const char *at, const char *name) {
    size_t length = strlen(name);
    if (length == 0 || strncmp(at, name, length) != 0 || (at > text && (is_name_byte(at[-1]) || at[-1] == '.')))
        return false;
    return !is_name_byte(at[length]) && !(at[length] == '.' && is_word_byte(at[length + 1]));
}

Indexes choices_ordered(Arena *arena, const char *reply, const char *label, const Strings *names) {
    Indexes order = {0};
    const char *found = strcasestr(reply, label);
    const char *text = found ? found + strlen(label) : reply;
    size_t numbers = strspn(text, "0123456789:*,.>-[]() ");
    bool has_only_numbers = strcspn(text, DIGITS) < numbers && (!text[numbers] || text[numbers] == '\n');
    for (const char *at = text; *at && !has_only_numbers; at++)
        for (size_t i = 0; i < names->count; i++)
            if (has_name_at(text, at, names->items[i]))
                LIST_PUSH(arena, &order, i);
    if (order.count == 0)
        choices_listed(arena, has_only_numbers ? str_format(arena, "%s:%.*s", label, (int)numbers, text) : reply, label,
                       names->count, &order);
    return order;
}
