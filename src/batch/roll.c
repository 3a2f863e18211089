#include "batch/roll.h"

#include "base/interrupt.h"
#include "base/random.h"

#include <inttypes.h>
#include <string.h>

static bool have_same_words(const Strings *a, const Strings *b) {
    bool are_same = a->count == b->count;
    for (size_t i = 0; are_same && i < a->count; i++)
        are_same = strcmp(a->items[i], b->items[i]) == 0;
    return are_same;
}

/* A hash could be forged, to get another's result. */
static bool is_twin(Arena *scratch, const Terms *terms, const Entrant *first, const Entrant *entrant,
                    const Bundle *bundle) {
    Bundle earlier;
    return have_same_words(&first->submission->words, &entrant->submission->words) &&
           errand_read(scratch, terms, first->submission, &earlier, &(Error){0}) && bundles_equal(&earlier, bundle);
}

Roll roll_call(Arena *arena, const Submissions *submissions, const Terms *terms, uint64_t basis) {
    Roll roll = {ARENA_NEW(arena, Entrant, submissions->count), 0, submissions->count};
    Map firsts = {0};
    size_t distinct = 0;
    for (; roll.count < submissions->count && !interrupt_is_pending(); roll.count++) {
        Arena scratch = {0};
        const Submission *submission = &submissions->items[roll.count];
        Bundle bundle;
        bool is_read = errand_read(&scratch, terms, submission, &bundle, &(Error){0});
        uint64_t hash = is_read ? bundle_hash(basis, &bundle) : basis;
        for (size_t i = 0; i < submission->words.count; i++)
            hash = hash_more(hash, str_from(str_format(&scratch, "%s\n", submission->words.items[i])));

        Entrant *entrant = &roll.items[roll.count];
        *entrant = (Entrant){submission, str_format(arena, "%016" PRIx64, hash), entrant, distinct};
        void **first = map_slot(arena, &firsts, str_from(entrant->digest));
        if (is_read && *first && is_twin(&scratch, terms, *first, entrant, &bundle)) {
            entrant->twin = *first;
            entrant->rank = entrant->twin->rank;
        } else {
            *first = entrant;
            distinct++;
        }
        arena_release(&scratch);
    }
    return roll;
}

bool entrant_is_in(const Entrant *entrant, Shard shard) {
    return entrant->rank % shard.count == shard.index;
}

const Result *entrant_result(const Entrant *entrant, const ResultFile *results) {
    const Result *result = result_file_find(results, entrant->submission->name);
    bool holds = result && strcmp(result->digest, entrant->digest) == 0 &&
                 (result->is_new || strcmp(result->status, ENTRY_ERROR) != 0);
    return holds ? result : NULL;
}

json_t *entrant_entry(const Entrant *entrant, json_t *entry) {
    const Submission *submission = entrant->submission;
    json_t *named = json_pack("{s:s, s:O, s:s, s:s?, s:s?}", "name", submission->name, "status",
                              json_object_get(entry, "status"), "digest", entrant->digest, "commit", submission->commit,
                              "same_as", entrant->twin == entrant ? NULL : entrant->twin->submission->name);
    json_object_set_new(named, "folder", json_pack("s?", submission->file_name ? NULL : submission->place));
    json_object_set_new(named, "file", json_pack("s?", submission->file_name ? submission->place : NULL));
    json_object_update_missing(named, entry);
    return named;
}
