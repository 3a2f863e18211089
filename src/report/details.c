#include "report/details.h"

Details details_of(Arena *arena, Store *store, const Record *record) {
    Details details = {0};
    if (!store)
        return details;
    for (size_t i = 0; record_is_held(record) && i < record->choices.count; i++) {
        Record choice;
        Error ignored;
        bool is_read = store_get(store, record->choices.items[i], &choice, &ignored);
        LIST_PUSH(arena, &details.choices, is_read ? choice : (Record){0});
    }
    details.calls = calls_read(store, record->id, NULL, 0);
    return details;
}
