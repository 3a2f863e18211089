#include "learn/seeding.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TRIES = 12, NEAR_LINES = 8, MOST_GRAFTED_TOKENS = 6, MOST_DIGITS = 9 };
static const double CHANCE_OF_A_SECOND_MISTAKE = 0.12;

/* A line, with its tokens from `changed` on replaced by others. */
typedef struct {
    const Seeder *seeder;
    const Line *line;
    Slip slip;
    Range changed;
} Seeding;

static size_t below(const Seeding *seeding, size_t bound) {
    return random_below(seeding->seeder->random, bound);
}

static size_t length_of(Range range) {
    return range.end - range.first;
}

static Words words_in(const Seeding *seeding, const Line *line, Range range) {
    return reading_words(seeding->seeder->arena, line->reading, range);
}

static Words joined(const Seeding *seeding, Words first, Words second) {
    for (size_t i = 0; i < second.count; i++)
        LIST_PUSH(seeding->seeder->arena, &first, second.items[i]);
    return first;
}

static Words one_word(const Seeding *seeding, const Word *word) {
    return joined(seeding, (Words){0}, (Words){&word, 1, 1});
}

static Words spelt(const Seeding *seeding, const char *text, Sort sort) {
    return one_word(seeding, word_new(seeding->seeder->arena, str_from(text), sort));
}

/* A second change must come before the first, so that positions still hold. */
static bool replace(Seeding *seeding, Range range, Words with) {
    if (range.end > seeding->changed.first)
        return false;
    Words wrong = seeding->slip.wrong;
    size_t first = range.first - seeding->line->range.first;
    size_t end = first + length_of(range);
    Words changed = joined(seeding, (Words){0}, (Words){wrong.items, first, 0});
    seeding->slip.wrong =
        joined(seeding, joined(seeding, changed, with), (Words){wrong.items + end, wrong.count - end, 0});
    seeding->changed = range;
    return true;
}

static const Line *near_line(const Seeding *seeding) {
    const Reading *reading = seeding->line->reading;
    size_t own = (size_t)(seeding->line - reading->lines.items);
    size_t first = own - MIN(own, NEAR_LINES);
    return &reading->lines.items[first + below(seeding, MIN(own + NEAR_LINES, reading->lines.count) - first)];
}

static const Line *any_line(const Seeding *seeding) {
    return seeding->seeder->lines->items[below(seeding, seeding->seeder->lines->count)];
}

static uint32_t any_position(const Seeding *seeding, const Line *line) {
    return line->range.first + (uint32_t)below(seeding, length_of(line->range));
}

static bool is_within_reach(const Seeding *seeding, const Line *line, Range range) {
    const Reading *own = seeding->line->reading;
    size_t offset = own->tokens.items[seeding->line->range.first].span.start;
    for (size_t i = range.first; i < range.end; i++) {
        const Word *word = line->reading->tokens.items[i].word;
        if (word->is_own && (line->reading != own || !span_contains(word->reach, (Span){offset, offset})))
            return false;
    }
    return true;
}

/* With another token that plays its part somewhere. */
static bool confuse(Seeding *seeding, uint32_t at) {
    const Token *token = &seeding->line->reading->tokens.items[at];
    bool looks_near = token->word->is_own || below(seeding, 2);
    for (int i = 0; token->part && i < MOST_TRIES * MOST_TRIES; i++) {
        const Line *line = looks_near ? near_line(seeding) : any_line(seeding);
        uint32_t position = any_position(seeding, line);
        const Token *other = &line->reading->tokens.items[position];
        if (other->part == token->part && !words_equal(other->word, token->word) &&
            is_within_reach(seeding, line, (Range){position, position + 1}))
            return replace(seeding, (Range){at, at + 1}, one_word(seeding, other->word));
    }
    return false;
}

static const char *kin_of_sign(const Seeding *seeding, Str text) {
    const Sign *sign = idioms_sign(seeding->seeder->idioms, text);
    Str rest = str_from(sign && sign->kin ? sign->kin : "");
    Str kin = str_cut(&rest, ',');
    while (rest.len && below(seeding, 2))
        kin = str_cut(&rest, ',');
    return kin.len ? str_copy(seeding->seeder->arena, kin).data : NULL;
}

static bool mistake_operator(Seeding *seeding) {
    uint32_t at = any_position(seeding, seeding->line);
    const Token *token = &seeding->line->reading->tokens.items[at];
    const char *kin = token->is_operator && below(seeding, 2) ? kin_of_sign(seeding, token->word->text) : NULL;
    if (kin)
        return replace(seeding, (Range){at, at + 1}, spelt(seeding, kin, SORT_SYNTAX));
    return token->is_operator && confuse(seeding, at);
}

static bool mistake_name(Seeding *seeding) {
    uint32_t at = any_position(seeding, seeding->line);
    return seeding->line->reading->tokens.items[at].word->is_own && confuse(seeding, at);
}

static bool mistake_other_word(Seeding *seeding) {
    uint32_t at = any_position(seeding, seeding->line);
    const Token *token = &seeding->line->reading->tokens.items[at];
    const Word *word = token->word;
    if (word->sort != SORT_NUMBER || word->text.len > MOST_DIGITS || below(seeding, 2))
        return !word->is_own && !token->is_operator && confuse(seeding, at);
    Arena *arena = seeding->seeder->arena;
    char *end = NULL;
    long value = strtol(str_copy(arena, word->text).data, &end, 10);
    const char *neighbour = str_format(arena, "%ld", value > 0 && below(seeding, 2) ? value - 1 : value + 1);
    return !*end && replace(seeding, (Range){at, at + 1}, spelt(seeding, neighbour, SORT_NUMBER));
}

/* NULL if the one that was drawn is no value. */
static const Phrase *any_value(const Seeding *seeding, const Line *line) {
    const Phrase *phrase = line->phrase_count ? &line->phrases[below(seeding, line->phrase_count)] : NULL;
    return phrase && phrase->is_value ? phrase : NULL;
}

/* The nearest value that it is a part of, or NULL. */
static const Phrase *whole_of(const Line *line, const Phrase *part) {
    while (part && &line->phrases[part->parent] != part) {
        part = &line->phrases[part->parent];
        if (part->is_value)
            return part;
    }
    return NULL;
}

/* As `a` for `a + 1`, `f(a)` or `a && b`. */
static bool leave_out_the_rest(Seeding *seeding) {
    const Phrase *part = any_value(seeding, seeding->line);
    const Phrase *whole = whole_of(seeding->line, part);
    return whole && replace(seeding, whole->range, words_in(seeding, seeding->line, part->range));
}

/* An argument or a first value, with the sign before it. */
static bool leave_out_an_item(Seeding *seeding) {
    const Phrase *item = any_value(seeding, seeding->line);
    if (!item || item->range.first == seeding->line->range.first)
        return false;
    const Token *sign = &seeding->line->reading->tokens.items[item->range.first - 1];
    bool is_optional = str_is(sign->word->text, ",") ||
                       (str_is(sign->word->text, "=") && !sign->is_operator && seeding->seeder->idioms->type_words);
    return is_optional && replace(seeding, (Range){item->range.first - 1, item->range.end}, (Words){0});
}

/* A value gets what stands around another nearby. */
static bool graft(Seeding *seeding) {
    const Phrase *value = any_value(seeding, seeding->line);
    const Line *line = near_line(seeding);
    const Phrase *part = any_value(seeding, line);
    const Phrase *whole = whole_of(line, part);
    if (!value || !whole || length_of(whole->range) > length_of(part->range) + MOST_GRAFTED_TOKENS ||
        !is_within_reach(seeding, line, whole->range))
        return false;
    Words words = words_in(seeding, line, (Range){whole->range.first, part->range.first});
    words = joined(seeding, words, words_in(seeding, seeding->line, value->range));
    words = joined(seeding, words, words_in(seeding, line, (Range){part->range.end, whole->range.end}));
    return replace(seeding, value->range, words);
}

static bool miss_by_one(Seeding *seeding) {
    const Phrase *value = any_value(seeding, seeding->line);
    if (!value || value->range.first == seeding->line->range.first)
        return false;
    Sort last = seeding->line->reading->tokens.items[value->range.end - 1].word->sort;
    Words step =
        joined(seeding, spelt(seeding, below(seeding, 2) ? "+" : "-", SORT_SYNTAX), spelt(seeding, "1", SORT_NUMBER));
    return (last == SORT_VALUE || last == SORT_FIELD || last == SORT_SYNTAX) &&
           replace(seeding, (Range){value->range.end, value->range.end}, step);
}

static bool exchange(Seeding *seeding) {
    const Line *line = seeding->line;
    const Phrase *first = any_value(seeding, line);
    const Phrase *second = any_value(seeding, line);
    if (!first || !second || first->parent != second->parent || first->range.end > second->range.first)
        return false;
    Words words = words_in(seeding, line, second->range);
    words = joined(seeding, words, words_in(seeding, line, (Range){first->range.end, second->range.first}));
    words = joined(seeding, words, words_in(seeding, line, first->range));
    return replace(seeding, (Range){first->range.first, second->range.end}, words);
}

static bool mistake_value(Seeding *seeding) {
    const Phrase *value = any_value(seeding, seeding->line);
    const Line *line = near_line(seeding);
    const Phrase *other = any_value(seeding, line);
    return value && other && length_of(other->range) <= MOST_GRAFTED_TOKENS &&
           is_within_reach(seeding, line, other->range) &&
           replace(seeding, value->range, words_in(seeding, line, other->range));
}

/* The line before this one is missing. Between them there may be a comma, as between goals. */
static bool leave_out_a_line(Seeding *seeding) {
    const Line *line = seeding->line;
    const Line *missing = line > line->reading->lines.items ? line - 1 : NULL;
    if (!missing || !missing->is_simple || missing->range.end > line->range.first)
        return false;
    Words between = words_in(seeding, line, (Range){missing->range.end, line->range.first});
    if (between.count > 1 || (between.count && !str_is(between.items[0]->text, ",")))
        return false;
    Words words = joined(seeding, words_in(seeding, line, missing->range), between);
    seeding->slip.right = joined(seeding, joined(seeding, words, one_word(seeding, NULL)), seeding->slip.right);
    seeding->slip.hole.first = missing->range.first;
    return true;
}

static bool add_a_line(Seeding *seeding) {
    const Line *extra = near_line(seeding);
    if (!extra->is_simple || !seeding->line->is_simple || !is_within_reach(seeding, extra, extra->range))
        return false;
    seeding->slip.hole.end = seeding->slip.hole.first;
    seeding->slip.wrong = words_in(seeding, extra, extra->range);
    seeding->slip.right = (Words){0};
    return true;
}

typedef struct {
    bool (*make)(Seeding *seeding);
    size_t percent;
} Mistake;

/* The first few change one token, and may be added to another mistake. */
enum { SMALL_MISTAKES = 3 };
static const Mistake mistakes[] = {
    {mistake_operator, 20},   {mistake_name, 16},     {mistake_other_word, 14},
    {leave_out_the_rest, 17}, {leave_out_an_item, 4}, {graft, 4},
    {miss_by_one, 4},         {exchange, 6},          {mistake_value, 7},
    {leave_out_a_line, 5},    {add_a_line, 3},
};

static const Mistake *draw_mistake(Random *random) {
    const Mistake *mistake = mistakes;
    for (size_t left = random_below(random, 100); left >= mistake->percent; mistake++)
        left -= mistake->percent;
    return mistake;
}

static bool try_to_make(const Mistake *mistake, Seeding *seeding) {
    for (int i = 0; i < MOST_TRIES; i++)
        if (mistake->make(seeding))
            return true;
    return false;
}

bool seeding_slip(const Seeder *seeder, Slip *out) {
    const Mistake *mistake = draw_mistake(seeder->random);
    for (int i = 0; i < MOST_TRIES; i++) {
        Seeding seeding = {.seeder = seeder, .changed = {UINT32_MAX, UINT32_MAX}};
        const Line *line = seeding.line = any_line(&seeding);
        Words words = words_in(&seeding, line, line->range);
        seeding.slip = (Slip){line->reading, line->range, words, words};
        if (!try_to_make(mistake, &seeding))
            continue;
        if (seeding.changed.first != UINT32_MAX && random_fraction(seeder->random) < CHANCE_OF_A_SECOND_MISTAKE)
            try_to_make(&mistakes[random_below(seeder->random, SMALL_MISTAKES)], &seeding);
        *out = seeding.slip;
        return true;
    }
    return false;
}
