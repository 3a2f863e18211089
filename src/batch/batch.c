#include "batch/batch.h"

#include "base/scratch.h"
#include "batch/crew.h"
#include "batch/ingredients.h"

/* A family that made every repair so far is tried this many times sooner. The first few repairs count for less. */
static const double MOST_FAVOUR = 4;
static const double DOUBT_IN_REPAIRS = 5;

typedef struct {
    size_t repairs;
    double favour;
} Merit;

typedef struct {
    Arena *arena;
    const Batching *batching;
    const char *ingredients;
    size_t next, judged, to_judge;
    LIST(Merit *) merits;
    Map merits_by_family, favour;
    size_t repairs;
} Run;

static void learn_from(Run *run, const Result *result) {
    if (!result || !result->family)
        return;
    void **slot = map_slot(run->arena, &run->merits_by_family, str_from(result->family));
    if (!*slot) {
        Merit *merit = ARENA_NEW(run->arena, Merit, 1);
        *slot = merit;
        *map_slot(run->arena, &run->favour, str_from(result->family)) = &merit->favour;
        LIST_PUSH(run->arena, &run->merits, merit);
    }
    ((Merit *)*slot)->repairs++;
    run->repairs++;
    for (Merit **merit = run->merits.items; merit < run->merits.items + run->merits.count; merit++)
        (*merit)->favour =
            1 + (MOST_FAVOUR - 1) * (double)(*merit)->repairs / ((double)run->repairs + DOUBT_IN_REPAIRS);
}

static bool lacks_result(const Batching *batching, const Entrant *entrant) {
    return entrant_is_in(entrant, batching->shard) && !entrant_result(entrant, batching->results);
}

size_t batch_count_left(const Batching *batching) {
    size_t count = 0;
    for (size_t i = 0; i < batching->roll->count; i++)
        count += lacks_result(batching, &batching->roll->items[i]);
    return count;
}

static bool needs_judging(const Batching *batching, const Entrant *entrant) {
    return entrant->twin == entrant && lacks_result(batching, entrant);
}

static void tell(const Run *run) {
    const Listener *listener = &run->batching->listener;
    char detail[64];
    snprintf(detail, sizeof detail, "%zu of %zu", run->judged, run->to_judge);
    listener->tell(listener->self, "judging", detail);
}

static bool next(void *self, Errand *out, size_t *number) {
    Run *run = self;
    const Roll *roll = run->batching->roll;
    while (run->next < roll->count && !needs_judging(run->batching, &roll->items[run->next]))
        run->next++;
    if (run->next == roll->count)
        return false;
    *number = run->next++;
    const Submission *submission = roll->items[*number].submission;
    *out = (Errand){.terms = run->batching->terms, .submission = submission, .favour = run->favour};
    out->ingredients = submission->words.count ? NULL : run->ingredients;
    return true;
}

static bool keep(ResultFile *results, const Entrant *entrant, json_t *entry, Error *err) {
    json_t *named = entrant_entry(entrant, entry);
    bool ok = result_file_add(results, named, err);
    json_decref(named);
    return ok;
}

static bool take(void *self, size_t number, json_t *entry, Error *err) {
    Run *run = self;
    const Entrant *entrant = &run->batching->roll->items[number];
    if (!keep(run->batching->results, entrant, entry, err))
        return false;
    learn_from(run, entrant_result(entrant, run->batching->results));
    run->judged++;
    tell(run);
    return true;
}

static bool share_with_twins(const Batching *batching, Error *err) {
    bool ok = true;
    for (size_t i = 0; ok && i < batching->roll->count; i++) {
        const Entrant *entrant = &batching->roll->items[i];
        const Result *shared =
            lacks_result(batching, entrant) ? entrant_result(entrant->twin, batching->results) : NULL;
        if (!shared)
            continue;
        json_t *entry = result_file_read(batching->results, shared, err);
        ok = entry && keep(batching->results, entrant, entry, err);
        json_decref(entry);
    }
    return ok;
}

static bool judge_all(Run *run, Error *err) {
    const Batching *batching = run->batching;
    Scratch scratch;
    if (!scratch_make(run->arena, &scratch, err))
        return false;
    batching->listener.tell(batching->listener.self, "looking for submissions that pass", NULL);
    bool ok = ingredients_gather(run->arena, batching->roll, batching->terms, batching->crew_size, scratch.path,
                                 &run->ingredients, err);
    if (ok) {
        tell(run);
        ok = crew_work(&(Roster){run, next, take}, batching->crew_size, scratch.path, err);
    }
    scratch_remove(&scratch);
    return ok;
}

bool batch_judge(Arena *arena, const Batching *batching, Error *err) {
    Run run = {.arena = arena, .batching = batching};
    for (const Entrant *entrant = batching->roll->items; entrant < batching->roll->items + batching->roll->count;
         entrant++) {
        run.to_judge += needs_judging(batching, entrant);
        if (entrant->twin == entrant)
            learn_from(&run, entrant_result(entrant, batching->results));
    }
    return (run.to_judge == 0 || judge_all(&run, err)) && share_with_twins(batching, err);
}
