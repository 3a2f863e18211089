#include "suite/inputs.h"

#include "base/random.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_INPUT_BYTES = 1 << 16, TRIES_AN_INPUT = 4, MOST_CHANGES = 3, MOST_DIGITS = 9 };

typedef struct {
    Arena *arena;
    Random random;
    StrList seeds;
    bool varies_in_length;
} Maker;

static bool read_integer(Arena *arena, Str word, long *out) {
    char *end = NULL;
    *out = strtol(str_copy(arena, word).data, &end, 10);
    return word.len && word.len <= MOST_DIGITS && *end == '\0';
}

static Str any_word(Maker *maker, Str text) {
    StrList words = str_words(maker->arena, text);
    return words.count ? words.items[random_below(&maker->random, words.count)] : text;
}

static Span span_within(Str text, Str part) {
    size_t start = (size_t)(part.data - text.data);
    return (Span){start, start + part.len};
}

static Str any_seed(Maker *maker) {
    return maker->seeds.items[random_below(&maker->random, maker->seeds.count)];
}

/* Often another of the same input, since ties and boundaries are where patches differ. */
static Str other_number(Maker *maker, Str text, long old) {
    long other = 0;
    size_t way = random_below(&maker->random, 4);
    if (way == 3 || !read_integer(maker->arena, any_word(maker, way == 2 ? any_seed(maker) : text), &other))
        other = old + (random_below(&maker->random, 2) || old == 0 ? 1 : -1);
    return str_from(str_format(maker->arena, "%ld", other));
}

static Str other_word(Maker *maker, Str text, Str old) {
    Str other = any_word(maker, random_below(&maker->random, 2) ? text : any_seed(maker));
    if (random_below(&maker->random, 2) && !read_integer(maker->arena, other, &(long){0}))
        return other;
    size_t at = random_below(&maker->random, old.len);
    Str letter = {other.data + random_below(&maker->random, other.len), 1};
    if (isdigit((unsigned char)old.data[at]) != isdigit((unsigned char)letter.data[0]))
        return old;
    Edit edit = {{at, at + random_below(&maker->random, 2)}, letter};
    return edits_apply(maker->arena, old, &(Edits){&edit, 1, 1});
}

static Str changed(Maker *maker, Str text) {
    StrList words = str_words(maker->arena, text);
    if (words.count == 0)
        return text;
    size_t index = random_below(&maker->random, words.count);
    Str old = words.items[index];
    Edit edit = {.span = span_within(text, old)};
    long number = 0;
    edit.text =
        read_integer(maker->arena, old, &number) ? other_number(maker, text, number) : other_word(maker, text, old);
    size_t way = maker->varies_in_length && index ? random_below(&maker->random, 4) : 0;
    if (way == 1)
        edit = (Edit){{span_within(text, words.items[index - 1]).end, edit.span.end}, str_from("")};
    if (way == 2)
        edit.text = str_from(str_format(maker->arena, "%.*s %.*s", STR_ARGS(old), STR_ARGS(edit.text)));
    return edits_apply(maker->arena, text, &(Edits){&edit, 1, 1});
}

StrList inputs_like(Arena *arena, const Cases *cases, size_t count, uint64_t seed) {
    Maker maker = {.arena = arena, .random = {seed}};
    Map seen = {0};
    size_t first_length = 0;
    for (size_t i = 0; i < cases->count; i++) {
        Str input = cases->items[i].input;
        size_t length = input.len < MOST_INPUT_BYTES ? str_words(arena, input).count : 0;
        *map_slot(arena, &seen, input) = &maker;
        if (length == 0)
            continue;
        first_length = first_length ? first_length : length;
        maker.varies_in_length = maker.varies_in_length || length != first_length;
        LIST_PUSH(arena, &maker.seeds, input);
    }
    StrList inputs = {0};
    for (size_t tries = 0; maker.seeds.count && inputs.count < count && tries < count * TRIES_AN_INPUT; tries++) {
        Str input = any_seed(&maker);
        for (size_t changes = 1 + random_below(&maker.random, MOST_CHANGES); changes; changes--)
            input = changed(&maker, input);
        void **slot = map_slot(arena, &seen, input);
        if (!*slot)
            LIST_PUSH(arena, &inputs, input);
        *slot = &maker;
    }
    return inputs;
}
