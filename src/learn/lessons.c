#include "learn/lessons.h"

#include <math.h>
#include <string.h>

enum { DEALT = BATCH_SIZE * BATCHES_IN_A_DEAL, MOST_DRAWS = 20 * DEALT, MORE_ROOM = 4 };
/* A line can have many mistakes made in it, but a real change is always the same, and would be learnt by heart. */
static const double WEIGHT_OF_A_CHANGE = 3;
static const double MOST_SHARE_OF_CHANGES = 0.2;

typedef struct {
    Subject subject;
    Symbol script[MOST_SCRIPT_SYMBOLS];
    size_t length;
} Lesson;

/* The user's own lines count for more than their number. */
static const Lines *draw_lines(const Material *material, Random *random) {
    double own = sqrt((double)material->own.count);
    double similar = sqrt((double)material->similar.count);
    return random_fraction(random) * (own + similar) < own ? &material->own : &material->similar;
}

static bool draw_slip(Arena *arena, const Material *material, bool is_held_out, Random *random, Slip *out) {
    const Slips *changes = &material->changes;
    double share =
        WEIGHT_OF_A_CHANGE * (double)changes->count / (double)(material->own.count + material->similar.count);
    if (!is_held_out && random_fraction(random) < MIN(share, MOST_SHARE_OF_CHANGES)) {
        *out = changes->items[random_below(random, changes->count)];
        return true;
    }
    const Lines *lines = is_held_out ? &material->held_out : draw_lines(material, random);
    return seeding_slip(&(Seeder){arena, random, material->language->idioms, lines}, out);
}

static bool changes_something(const Lesson *lesson) {
    for (size_t i = 0; i < lesson->length; i++)
        if (lesson->script[i] != SYMBOL_KEEP)
            return true;
    return false;
}

static bool draw_lesson(Arena *arena, const Material *material, bool is_held_out, Random *random, Lesson *out) {
    Slip slip;
    if (!draw_slip(arena, material, is_held_out, random, &slip) || slip.wrong.count > MOST_LINE_TOKENS)
        return false;
    subject_set(&out->subject, &material->vocabulary, &slip);
    out->length = script_for(&out->subject, &slip, out->script);
    return changes_something(out);
}

static int shortest_first(const void *left, const void *right) {
    const Lesson *a = *(Lesson *const *)left;
    const Lesson *b = *(Lesson *const *)right;
    return a->length != b->length ? ORDER(a->length, b->length) : ORDER(a, b);
}

static void fill_batch(Arena *arena, Lesson *const *lessons, Sequences *batch, size_t *symbols) {
    *batch = sequences_new(arena, BATCH_SIZE, lessons[BATCH_SIZE - 1]->length);
    batch->subjects = ARENA_NEW(arena, const void *, BATCH_SIZE);
    *symbols = 0;
    for (size_t i = 0; i < BATCH_SIZE; i++) {
        batch->subjects[i] = &lessons[i]->subject;
        memcpy(sequence_at(*batch, i), lessons[i]->script, lessons[i]->length * sizeof(Symbol));
        *symbols += lessons[i]->length;
    }
}

bool lessons_deal(Arena *arena, const Material *material, bool is_held_out, Random *random, Deal *out) {
    Lesson *lessons = ARENA_NEW(arena, Lesson, DEALT);
    Lesson *sorted[DEALT];
    size_t count = 0;
    for (size_t draws = 0; count < DEALT && draws < MOST_DRAWS; draws++) {
        sorted[count] = &lessons[count];
        count += draw_lesson(arena, material, is_held_out, random, &lessons[count]);
    }
    if (count < DEALT)
        return false;
    list_sort(sorted, DEALT, sizeof(Lesson *), shortest_first);
    /* Short and long batches take turns. */
    for (size_t i = 0; i < BATCHES_IN_A_DEAL; i++) {
        size_t rank = i % 2 ? BATCHES_IN_A_DEAL - 1 - i / 2 : i / 2;
        fill_batch(arena, sorted + rank * BATCH_SIZE, &out->batches[i], &out->symbols[i]);
    }
    return true;
}

Sequences lessons_widen(Arena *arena, Sequences batch) {
    Sequences wider = sequences_new(arena, batch.count, batch.length + MORE_ROOM);
    wider.subjects = batch.subjects;
    for (size_t i = 0; i < batch.count; i++)
        memcpy(sequence_at(wider, i), sequence_at(batch, i), batch.length * sizeof(Symbol));
    return wider;
}
