#include "trace/moments.h"

#include <string.h>

enum { FIRST_PASSES = 2, MOST_DEPTH = 32 };

typedef struct {
    const Node *node;
    uint32_t passes;
    size_t pass_start; /* among the moments */
    bool is_at_head, has_gap_before;
    const Statement *opening; /* where no head is reported, as for `while True` before Python 3.10 */
} OpenLoop;

typedef struct {
    Arena *arena;
    Moments moments;
    OpenLoop loops[MOST_DEPTH];
    size_t depth;
    uint32_t wanted_pass;
} Folding;

bool moment_is_gap(const Moment *moment) {
    return moment->skipped_passes || moment->omitted;
}

/* Gives how many loops were open before, and still are. */
static size_t open_loops(Folding *folding, const Statement *statement) {
    size_t wanted = MIN(statement->loops.count, MOST_DEPTH);
    size_t kept = 0;
    while (kept < MIN(folding->depth, wanted) && folding->loops[kept].node == statement->loops.items[kept])
        kept++;
    for (folding->depth = kept; folding->depth < wanted; folding->depth++)
        folding->loops[folding->depth] = (OpenLoop){.node = statement->loops.items[folding->depth]};
    return kept;
}

/* The new pass has begun at the moment `start`. A pass is known not to be the last only now. */
static void begin_pass(Folding *folding, OpenLoop *loop, size_t start) {
    Moments *moments = &folding->moments;
    bool skips_previous = loop->passes > FIRST_PASSES && loop->passes != folding->wanted_pass;
    if (skips_previous) {
        size_t gap = loop->pass_start - loop->has_gap_before;
        uint32_t skipped = loop->has_gap_before ? moments->items[gap].skipped_passes : 0;
        size_t moved = moments->count - start;
        Moment marker = {.statement = moments->items[start].statement, .skipped_passes = skipped + 1};
        memmove(&moments->items[gap + 1], &moments->items[start], moved * sizeof(Moment));
        moments->items[gap] = marker;
        start = gap + 1;
        moments->count = start + moved;
    }
    loop->has_gap_before = skips_previous;
    loop->pass_start = start;
    moments->items[start].pass = ++loop->passes;
}

static void add_statement(Folding *folding, const Statement *statement, const Statement *previous, uint32_t step) {
    Moments *moments = &folding->moments;
    size_t were_open = open_loops(folding, statement);
    bool comes_from_inside =
        previous && previous->first_line > statement->last_line && previous->first_line <= statement->last_inner_line;
    Moment moment = {.statement = statement, .start = step, .is_leaving = comes_from_inside && !statement->is_loop};
    LIST_PUSH(folding->arena, moments, moment);
    for (size_t i = 0; i < folding->depth; i++) {
        OpenLoop *loop = &folding->loops[i];
        bool is_head = statement->is_loop && i + 1 == statement->loops.count;
        if (!is_head && !loop->is_at_head && !loop->passes)
            loop->opening = statement;
        if (!is_head && loop->is_at_head) {
            begin_pass(folding, loop, moments->count - 2);
        } else if (loop->opening == statement && were_open <= i + 1) {
            begin_pass(folding, loop, moments->count - 1);
            moments->items[moments->count - 1].is_leaving = false;
        }
        loop->is_at_head = is_head;
    }
}

static void omit_middle(Moments *moments, size_t most) {
    if (moments->count <= most)
        return;
    size_t head = most / 2;
    size_t tail = most - head - 1;
    size_t omitted = moments->count - head - tail;
    moments->items[head] = (Moment){.statement = moments->items[head].statement, .omitted = (uint32_t)omitted};
    memmove(&moments->items[head + 1], &moments->items[head + omitted], tail * sizeof(Moment));
    moments->count = most;
}

Moments moments_fold(FrameOutline *outline, const Step *steps, uint32_t count, uint32_t wanted_pass, size_t most) {
    Folding folding = {.arena = outline->arena, .wanted_pass = wanted_pass};
    const Statement *previous = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (previous)
            folding.moments.items[folding.moments.count - 1].end = i;
        const Statement *statement =
            steps[i].kind == STEP_LINE && steps[i].line ? outline_at(outline, steps[i].line) : previous;
        if (statement == previous)
            continue;
        add_statement(&folding, statement, previous, i);
        folding.moments.items[folding.moments.count - 1].end = i;
        previous = statement;
    }
    omit_middle(&folding.moments, most);
    return folding.moments;
}
