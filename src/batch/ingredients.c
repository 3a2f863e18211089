#include "batch/ingredients.h"

#include "base/path.h"
#include "base/random.h"
#include "batch/crew.h"

#include <string.h>

/* Past the usual number, it goes on only until one passes. */
enum { MOST_LENDERS = 8, USUALLY_ASKED = 64, MOST_ASKED = 200 };

typedef struct {
    const Entrant *entrant;
    uint64_t order;
    bool passes;
} Lender;

typedef struct {
    const Terms *terms;
    LIST(Lender) lenders;
    size_t asked, passing;
} Canvass;

static int by_order(const void *left, const void *right) {
    return ORDER(((const Lender *)left)->order, ((const Lender *)right)->order);
}

static bool next(void *self, Errand *out, size_t *number) {
    Canvass *canvass = self;
    size_t most = canvass->passing ? USUALLY_ASKED : MOST_ASKED;
    if (canvass->asked >= MIN(canvass->lenders.count, most) || canvass->passing >= MOST_LENDERS)
        return false;
    *number = canvass->asked++;
    const Entrant *entrant = canvass->lenders.items[*number].entrant;
    *out = (Errand){.terms = canvass->terms, .submission = entrant->submission, .only_tests = true};
    return true;
}

static bool take(void *self, size_t number, json_t *entry, Error *err) {
    (void)err;
    Canvass *canvass = self;
    canvass->lenders.items[number].passes = strcmp(json_words_at(entry, "status"), ENTRY_PASSING) == 0;
    canvass->passing += canvass->lenders.items[number].passes;
    return true;
}

static bool lay(const Terms *terms, const Entrant *entrant, const char *folder, Error *err) {
    Arena scratch = {0};
    Bundle bundle;
    bool ok = errand_read(&scratch, terms, entrant->submission, &bundle, err);
    if (ok) {
        bundle = bundle_make_way(&scratch, &bundle, &(Bundle){0});
        ok = bundle_lay(&bundle, folder, err);
    }
    arena_release(&scratch);
    return ok;
}

bool ingredients_gather(Arena *arena, const Roll *roll, const Terms *terms, size_t crew_size, const char *folder,
                        const char **out, Error *err) {
    Canvass canvass = {.terms = terms};
    for (const Entrant *entrant = roll->items; entrant < roll->items + roll->count; entrant++) {
        Random random = {hash_more(HASH_START, str_from(entrant->digest))};
        if (entrant->twin == entrant && entrant->submission->words.count == 0)
            LIST_PUSH(arena, &canvass.lenders, (Lender){.entrant = entrant, .order = random_below(&random, SIZE_MAX)});
    }
    *out = NULL;
    LIST_SORT(&canvass.lenders, by_order);
    if (canvass.lenders.count > 1 && !crew_work(&(Roster){&canvass, next, take}, crew_size, folder, err))
        return false;
    size_t laid = 0;
    for (size_t i = 0; i < canvass.asked && laid < (i < USUALLY_ASKED ? MOST_LENDERS : 1); i++) {
        if (!canvass.lenders.items[i].passes)
            continue;
        *out = path_join(arena, folder, "ingredients");
        if (!lay(terms, canvass.lenders.items[i].entrant, str_format(arena, "%s/%zu", *out, laid++), err))
            return false;
    }
    return true;
}
