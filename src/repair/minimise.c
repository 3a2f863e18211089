#include "repair/minimise.h"

#include <math.h>

static size_t count_edits(const Patch *patch) {
    size_t count = 0;
    for (size_t i = 0; i < patch->count; i++)
        count += patch->items[i].edits.count;
    return count;
}

static Patch without_edit(Arena *arena, const Patch *patch, size_t dropped) {
    Patch rest = {0};
    size_t position = 0;
    for (size_t i = 0; i < patch->count; i++) {
        const FilePatch *part = &patch->items[i];
        FilePatch kept = {.file = part->file, .before = part->before};
        for (size_t j = 0; j < part->edits.count; j++)
            if (position++ != dropped)
                LIST_PUSH(arena, &kept.edits, part->edits.items[j]);
        if (kept.edits.count)
            LIST_PUSH(arena, &rest, kept);
    }
    return rest;
}

static bool does_as_well(const Trial *part, const Trial *whole) {
    bool is_slower = part->verdict.tests.is_slow && !whole->verdict.tests.is_slow;
    return part->verdict.outcome == CHECK_PASSED && !part->refusal && !is_slower;
}

bool minimise(Ledger *ledger, Trial *trial, Error *err) {
    size_t edits = count_edits(&trial->candidate.patch);
    if (!trial->candidate.is_compound || edits < 2)
        return true;
    Trials parts = {0};
    Trials unjudged = {0};
    for (size_t i = 0; i < edits; i++) {
        Candidate smaller = trial->candidate;
        smaller.patch = without_edit(ledger->arena, &trial->candidate.patch, i);
        smaller.prior = pow(smaller.prior, (double)(edits - 1) / (double)edits);
        Trial *part = ledger_find(ledger, &smaller.patch);
        part = part ? part : ledger_admit(ledger, &smaller);
        LIST_PUSH(ledger->arena, &parts, part);
        if (!part->judged)
            LIST_PUSH(ledger->arena, &unjudged, part);
    }
    if (unjudged.count && !ledger_judge(ledger, unjudged.items, unjudged.count, err))
        return false;
    for (size_t i = 0; i < parts.count; i++) {
        if (does_as_well(parts.items[i], trial)) {
            trial->refusal = "it passes without one of its edits";
            return minimise(ledger, parts.items[i], err);
        }
    }
    return true;
}
