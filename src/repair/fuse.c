#include "repair/fuse.h"

#include <string.h>

static const double WEIGHT_OF_A_PIN = 0.3;

typedef struct {
    Suspect suspect;
    Strings reasons;
    double strongest; /* the largest share that one locator gave */
    size_t order;
} Tally;

typedef struct {
    Arena *arena;
    Map places;
    LIST(Tally *) tallies;
    double total_weight;
    const Reasoning *reasoning;
} Fusion;

static void count_in(Fusion *fusion, const Suspect *found, double weight) {
    const char *key = str_format(fusion->arena, "%zu %zu %s", found->span.start, found->span.end, found->file);
    void **slot = map_slot(fusion->arena, &fusion->places, str_from(key));
    if (!*slot) {
        Tally *fresh = ARENA_NEW(fusion->arena, Tally, 1);
        *fresh = (Tally){.suspect = {.file = found->file, .span = found->span}, .order = fusion->tallies.count};
        LIST_PUSH(fusion->arena, &fusion->tallies, fresh);
        *slot = fresh;
    }
    Tally *tally = *slot;
    double share = found->score * weight;
    tally->suspect.score += share;
    if (!tally->suspect.frame)
        tally->suspect.frame = found->frame;
    if (found->line && share > tally->strongest) {
        tally->suspect.line = found->line;
        tally->strongest = share;
    }
    if (found->reason && !strings_contain(&tally->reasons, found->reason))
        LIST_PUSH(fusion->arena, &tally->reasons, found->reason);
}

static void ask(Fusion *fusion, Arena *keep, const Task *task, const Locator *locator, const Trials *trials) {
    Suspects found = locator->reason ? fusion->reasoning->suspects : (Suspects){0};
    Error err;
    if (locator->locate && !locator->locate(fusion->arena, task, trials, &found, &err))
        task_note(keep, task, str_format(keep, "the locator '%s' failed: %s", locator->name, err.text));
    fusion->total_weight += found.count ? locator->weight : 0;
    for (size_t i = 0; i < found.count; i++)
        count_in(fusion, &found.items[i], locator->weight);
}

static int best_first(const void *left, const void *right) {
    const Tally *a = *(Tally *const *)left;
    const Tally *b = *(Tally *const *)right;
    return a->suspect.score != b->suspect.score ? ORDER(b->suspect.score, a->suspect.score) : ORDER(a->order, b->order);
}

static const char *joined(Arena *arena, const Strings *reasons) {
    Buf text = {.arena = arena};
    for (size_t i = 0; i < reasons->count; i++)
        buf_format(&text, "%s%s", i ? "; " : "", reasons->items[i]);
    return buf_str(&text).data;
}

/* A task that has no pin allows every place. */
static bool is_within_pins(const Task *task, const Suspect *suspect) {
    for (const Suspect *pin = task->pinned.items; pin < task->pinned.items + task->pinned.count; pin++)
        if (pin->span.start == suspect->span.start && strcmp(pin->file, suspect->file) == 0)
            return true;
    return task->pinned.count == 0;
}

Suspects fuse_locators(Arena *arena, const Task *task, const Locators *locators, const Trials *trials,
                       const Reasoning *reasoning) {
    Arena scratch = {0};
    Fusion fusion = {.arena = &scratch, .reasoning = reasoning};
    for (size_t i = 0; i < locators->count; i++)
        if (evidence_has(task->evidence, locators->items[i]->needs))
            ask(&fusion, arena, task, locators->items[i], trials);
    fusion.total_weight += task->pinned.count ? WEIGHT_OF_A_PIN : 0;
    for (size_t i = 0; i < task->pinned.count; i++)
        count_in(&fusion, &task->pinned.items[i], WEIGHT_OF_A_PIN);
    LIST_SORT(&fusion.tallies, best_first);

    Suspects allowed = {0};
    for (size_t i = 0; i < fusion.tallies.count; i++) {
        Suspect suspect = fusion.tallies.items[i]->suspect;
        Error err;
        if (!is_within_pins(task, &suspect))
            continue;
        if (strings_contain(&task->evidence->sources, suspect.file) ||
            project_may_patch(&scratch, task->project, suspect.file, &err)) {
            suspect.score /= fusion.total_weight;
            suspect.reason = joined(arena, &fusion.tallies.items[i]->reasons);
            LIST_PUSH(arena, &allowed, suspect);
        } else if (i == 0) {
            task_note(arena, task, err.text);
        }
    }
    arena_release(&scratch);
    return allowed;
}
