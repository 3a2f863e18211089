/* Myers's greedy search for a shortest edit script. A path through the grid of (x old lines, y new lines) is on
 * diagonal x - y; row d of the table holds the furthest x on each diagonal after d insertions and deletions. */
#include "source/compare.h"

/* The table is quadratic in this. Texts further apart are reported as one change. */
enum { MAX_DISTANCE = 2000 };

typedef struct {
    const Str *old, *new;
    long old_count, new_count;
    long *furthest[MAX_DISTANCE + 1];
} Grid;

static bool reached_by_insertion(const Grid *grid, long distance, long diagonal) {
    const long *previous = grid->furthest[distance - 1];
    return diagonal == -distance || (diagonal != distance && previous[diagonal - 1] < previous[diagonal + 1]);
}

static long advance(const Grid *grid, long distance, long diagonal) {
    long x = 0;
    if (distance > 0) {
        const long *previous = grid->furthest[distance - 1];
        x = reached_by_insertion(grid, distance, diagonal) ? previous[diagonal + 1] : previous[diagonal - 1] + 1;
    }
    while (x < grid->old_count && x - diagonal < grid->new_count && str_equal(grid->old[x], grid->new[x - diagonal]))
        x++;
    return x;
}

/* The length of the shortest script, or -1. */
static long search(Arena *scratch, Grid *grid) {
    for (long distance = 0; distance <= MAX_DISTANCE; distance++) {
        long *row = ARENA_NEW(scratch, long, (size_t)(2 * distance + 1)) + distance;
        grid->furthest[distance] = row;
        for (long diagonal = -distance; diagonal <= distance; diagonal += 2) {
            row[diagonal] = advance(grid, distance, diagonal);
            if (row[diagonal] >= grid->old_count && row[diagonal] - diagonal >= grid->new_count)
                return distance;
        }
    }
    return -1;
}

/* The script's steps, one line each, first to last. */
static Change *trace_back(Arena *scratch, const Grid *grid, long distance) {
    Change *steps = ARENA_NEW(scratch, Change, (size_t)distance);
    long diagonal = grid->old_count - grid->new_count;
    for (; distance > 0; distance--) {
        bool inserted = reached_by_insertion(grid, distance, diagonal);
        diagonal += inserted ? 1 : -1;
        long x = grid->furthest[distance - 1][diagonal];
        size_t old = (size_t)x;
        size_t new = (size_t)(x - diagonal);
        steps[distance - 1] = (Change){{old, old + !inserted}, {new, new + inserted}};
    }
    return steps;
}

static void add_step(Arena *arena, Changes *changes, Change step) {
    Change *last = changes->count ? &changes->items[changes->count - 1] : NULL;
    if (last && last->old.end == step.old.start) {
        last->old.end = step.old.end;
        last->new.end = step.new.end;
    } else {
        LIST_PUSH(arena, changes, step);
    }
}

Changes compare_lines(Arena *arena, const StrList *old, const StrList *new) {
    Arena scratch = {0};
    Grid grid = {.old = old->items, .new = new->items, .old_count = (long)old->count, .new_count = (long)new->count};
    Changes changes = {0};
    long distance = search(&scratch, &grid);
    if (distance < 0) {
        LIST_PUSH(arena, &changes, (Change){{0, old->count}, {0, new->count}});
    } else {
        const Change *steps = trace_back(&scratch, &grid, distance);
        for (long i = 0; i < distance; i++)
            add_step(arena, &changes, steps[i]);
    }
    arena_release(&scratch);
    return changes;
}
