#include "nn/beam.h"

#include "nn/vector.h"

#include <string.h>

typedef struct {
    size_t parent;
    Symbol symbol;
    double chance;
} Branch;
typedef LIST(Branch) Branches;

/* The drafts of one length. */
typedef struct {
    Room room;
    Sequences drafts;
    double *chances;
    LstmState state;
} Beam;

static void beam_resize(Beam *beam, const Lstm *writer, const void *subject, size_t count, size_t longest) {
    Room *room = &beam->room;
    room_clear(room);
    beam->drafts = (Sequences){count, longest, room_take(room, count * longest, sizeof(Symbol)),
                               room_take(room, count, sizeof(void *))};
    beam->chances = room_take(room, count, sizeof(double));
    beam->state = lstm_begin(writer, room, count);
    for (size_t i = 0; i < count; i++)
        beam->drafts.subjects[i] = subject;
}

static int likeliest_branch_first(const void *left, const void *right) {
    const Branch *a = left;
    const Branch *b = right;
    if (a->chance != b->chance)
        return ORDER(b->chance, a->chance);
    return a->parent != b->parent ? ORDER(a->parent, b->parent) : ORDER(a->symbol, b->symbol);
}

static Branches branches_of(Arena *arena, const Lstm *writer, const Beam *beam, size_t length, BeamLimits limits) {
    Branches branches = {0};
    for (size_t i = 0; i < beam->drafts.count; i++) {
        float *odds = matrix_row(beam->state.logits, i);
        double scale = beam->chances[i] / vector_odds(odds, writer->shape.symbols);
        for (Symbol symbol = 0; symbol < writer->shape.symbols; symbol++)
            if (odds[symbol] * scale >= limits.least_chance &&
                writer->shape.conditioning->allows(draft_of(beam->drafts, i, length), symbol))
                LIST_PUSH(arena, &branches, (Branch){i, symbol, odds[symbol] * scale});
    }
    LIST_SORT(&branches, likeliest_branch_first);
    branches.count = MIN(branches.count, limits.widest);
    return branches;
}

static void copy_row(Matrix into, size_t row, Matrix from, size_t from_row) {
    memcpy(matrix_row(into, row), matrix_row(from, from_row), into.columns * sizeof(float));
}

/* Makes `next` of the branches that go on, and adds the others to `done`. */
static void grow(Arena *arena, const Lstm *writer, const Beam *beam, const Branches *branches, size_t length,
                 Beam *next, Completions *done) {
    const Conditioning *conditioning = writer->shape.conditioning;
    beam_resize(next, writer, beam->drafts.subjects[0], branches->count, beam->drafts.length);
    Symbol *cues = room_take(&next->room, conditioning->cues, sizeof *cues);
    size_t count = 0;
    for (const Branch *branch = branches->items; branch < branches->items + branches->count; branch++) {
        Symbol *symbols = sequence_at(next->drafts, count);
        memcpy(symbols, sequence_at(beam->drafts, branch->parent), length * sizeof *symbols);
        symbols[length] = branch->symbol;
        SequenceDraft draft = draft_of(next->drafts, count, length + 1);
        if (!conditioning->cue(draft, cues)) {
            draft.symbols = memcpy(ARENA_NEW(arena, Symbol, draft.count), symbols, draft.count * sizeof *symbols);
            LIST_PUSH(arena, done, (Completion){draft, branch->chance});
            continue;
        }
        copy_row(next->state.memories, count, beam->state.memories, branch->parent);
        copy_row(next->state.outputs, count, beam->state.outputs, branch->parent);
        next->chances[count++] = branch->chance;
    }
    next->drafts.count = count;
}

static int likeliest_first(const void *left, const void *right) {
    const Completion *a = left;
    const Completion *b = right;
    if (a->chance != b->chance)
        return ORDER(b->chance, a->chance);
    if (a->draft.count != b->draft.count)
        return ORDER(a->draft.count, b->draft.count);
    return memcmp(a->draft.symbols, b->draft.symbols, a->draft.count * sizeof(Symbol));
}

Completions beam_search(Arena *arena, const Lstm *writer, const void *subject, BeamLimits limits) {
    Beam beams[2] = {0};
    Completions done = {0};
    size_t lead = lstm_lead(writer);
    beam_resize(&beams[0], writer, subject, 1, limits.longest);
    beams[0].chances[0] = 1;
    for (size_t step = 0; step < lead; step++)
        lstm_advance(writer, &beams[0].state, beams[0].drafts, step);
    for (size_t length = 0; length < limits.longest && beams[length % 2].drafts.count; length++) {
        const Beam *beam = &beams[length % 2];
        Arena scratch = {0};
        lstm_advance(writer, &beam->state, beam->drafts, lead + length);
        lstm_predict(writer, &beam->state, beam->drafts.count);
        Branches branches = branches_of(&scratch, writer, beam, length, limits);
        grow(arena, writer, beam, &branches, length, &beams[(length + 1) % 2], &done);
        arena_release(&scratch);
    }
    arena_release(&beams[0].room.arena);
    arena_release(&beams[1].room.arena);
    LIST_SORT(&done, likeliest_first);
    return done;
}
