#include "locate/mutation.h"

#include "source/units.h"

#include <math.h>
#include <string.h>

/* What the mutants of one unit did. */
typedef struct {
    const SourceFile *source;
    const Node *unit;
    long line; /* that its best mutant changes */
    double mutants, fixed, broken;
    double best_ochiai;
    long best_fixed;
    double likeliest_pass;
} Kills;
typedef LIST(Kills *) AllKills;

typedef struct {
    Arena *arena;
    const Task *task;
    Map by_unit;
    AllKills all;
} Census;

static Kills *kills_at(Census *census, const SourceFile *source, size_t offset) {
    long line = source_line_at(source, offset);
    const Node *unit = unit_of(node_at(source->root, (Span){offset, offset + 1}));
    Nodes on_line = units_on_line(census->arena, source, line);
    if (on_line.count && (!unit || on_line.items[0] > unit))
        unit = on_line.items[0];
    if (!unit)
        return NULL;
    void **slot =
        map_slot(census->arena, &census->by_unit, str_from(str_format(census->arena, "%p", (const void *)unit)));
    if (!*slot) {
        Kills *fresh = ARENA_NEW(census->arena, Kills, 1);
        *fresh = (Kills){.source = source, .unit = unit};
        LIST_PUSH(census->arena, &census->all, fresh);
        *slot = fresh;
    }
    return *slot;
}

/* A statement that is put in after a line is blamed on that line. */
static void count_edit(Census *census, const Trial *trial, const SourceFile *source, const Edit *edit) {
    size_t offset = span_trimmed(source->text, edit->span).start;
    if (edit->span.start == edit->span.end && offset && strchr("\r\n", source->text.data[offset]))
        offset--;
    Kills *kills = kills_at(census, source, offset);
    if (!kills)
        return;
    const TestScore *score = &trial->verdict.tests;
    double failing = (double)MAX(census->task->evidence->spectrum.failed, (size_t)MAX(score->fixed, 1));
    double ochiai = score->fixed ? (double)score->fixed / sqrt(failing * (double)(score->fixed + score->broken)) : 0;
    double pass = trial->verdict.outcome == CHECK_PASSED ? trial->support : 0;
    if (pass > kills->likeliest_pass || (kills->likeliest_pass == 0 && ochiai > kills->best_ochiai))
        kills->line = source_line_at(source, offset);
    kills->likeliest_pass = MAX(kills->likeliest_pass, pass);
    kills->best_ochiai = MAX(kills->best_ochiai, ochiai);
    kills->best_fixed = MAX(kills->best_fixed, score->fixed);
    kills->mutants++;
    kills->fixed += (double)score->fixed / failing;
    kills->broken += (double)score->broken / (double)MAX(census->task->evidence->spectrum.passed, 1);
}

static AllKills take_census(Arena *arena, const Task *task, const Trials *trials, bool only_helpers) {
    Census census = {.arena = arena, .task = task};
    for (size_t i = 0; i < trials->count; i++) {
        const Trial *trial = trials->items[i];
        const Patch *patch = &trial->candidate.patch;
        bool counts = trial->verdict.outcome == CHECK_PASSED || !trial->candidate.is_compound;
        if (!trial->verdict.tests.has_run || !counts || (only_helpers && !trial->verdict.tests.fixed))
            continue;
        for (const FilePatch *part = patch->items; part < patch->items + patch->count; part++) {
            const SourceFile *source = shelf_get(task->shelf, part->file);
            for (size_t j = 0; source && j < part->edits.count; j++)
                count_edit(&census, trial, source, &part->edits.items[j]);
        }
    }
    return census.all;
}

static void add_suspect(Arena *arena, const Kills *kills, double score, const char *reason, Suspects *out) {
    if (score > 0)
        LIST_PUSH(arena, out, (Suspect){kills->source->name, kills->unit->span, score, NULL, kills->line, reason});
}

static const char *reason_of(Arena *arena, const Kills *kills) {
    if (kills->likeliest_pass > 0)
        return "a change here passes every test";
    return str_format(arena, "a change here mends %ld failing test%s", kills->best_fixed,
                      kills->best_fixed == 1 ? "" : "s");
}

static bool by_metallaxis(Arena *arena, const Task *task, const Trials *trials, Suspects *out, Error *err) {
    (void)err;
    AllKills all = take_census(arena, task, trials, true);
    for (size_t i = 0; i < all.count; i++)
        add_suspect(arena, all.items[i], all.items[i]->best_ochiai, reason_of(arena, all.items[i]), out);
    return true;
}

/* The balance of mending and breaking, with the two weighed so that over all mutants they cancel out. */
static bool by_muse(Arena *arena, const Task *task, const Trials *trials, Suspects *out, Error *err) {
    (void)err;
    AllKills all = take_census(arena, task, trials, false);
    double fixed = 0;
    double broken = 0;
    for (size_t i = 0; i < all.count; i++) {
        fixed += all.items[i]->fixed;
        broken += all.items[i]->broken;
    }
    double alpha = broken > 0 ? MIN(fixed / broken, 1) : 0;
    double best = 0;
    for (size_t i = 0; i < all.count; i++) {
        const Kills *kills = all.items[i];
        double score = (kills->fixed - alpha * kills->broken) / kills->mutants;
        add_suspect(arena, kills, score, reason_of(arena, kills), out);
        best = MAX(best, score);
    }
    for (size_t i = 0; i < out->count; i++)
        out->items[i].score /= best;
    return true;
}

static bool by_patches(Arena *arena, const Task *task, const Trials *trials, Suspects *out, Error *err) {
    (void)err;
    AllKills all = take_census(arena, task, trials, true);
    double best = 0;
    for (size_t i = 0; i < all.count; i++)
        best = MAX(best, all.items[i]->likeliest_pass);
    for (size_t i = 0; i < all.count && best > 0; i++)
        add_suspect(arena, all.items[i], sqrt(all.items[i]->likeliest_pass / best), reason_of(arena, all.items[i]),
                    out);
    return true;
}

const Locator locator_metallaxis = {"metallaxis", "mutation", EVIDENCE_SOURCES, true, 0.4, by_metallaxis, NULL};
const Locator locator_muse = {"muse", "mutation", EVIDENCE_SOURCES, true, 0.15, by_muse, NULL};
const Locator locator_patches = {"patches", "mutation", EVIDENCE_SOURCES, true, 2, by_patches, NULL};
