#include "store/record.h"

const char *const outcome_names[OUTCOME_COUNT] = {"declined", "suggested", "healed",   "held",
                                                  "ended",    "repaired",  "suspended"};

bool record_has_patch(const Record *record) {
    return record->outcome == OUTCOME_SUGGESTED || record->outcome == OUTCOME_HEALED ||
           record->outcome == OUTCOME_REPAIRED;
}

bool record_is_held(const Record *record) {
    return record->outcome == OUTCOME_HELD || record->outcome == OUTCOME_SUSPENDED;
}

bool record_ids_have(const RecordIds *ids, int64_t id) {
    for (size_t i = 0; i < ids->count; i++)
        if (ids->items[i] == id)
            return true;
    return false;
}
