#include "live/summary.h"

#include "store/events.h"

static bool gather(Arena *arena, Store *store, const char *run, Summary *out, Error *err) {
    Heals heals;
    if (!events_heals(store, run, out->pid, &heals, err))
        return false;
    for (size_t i = 0; i < heals.count; i++) {
        HealSummary heal = {.times = heals.items[i].times};
        if (!store_get(store, heals.items[i].record, &heal.record, err))
            return false;
        heal.calls = calls_read(store, heal.record.id, run, out->pid);
        if (heal.record.id)
            LIST_PUSH(arena, &out->heals, heal);
    }
    return true;
}

bool summary_gather(Arena *arena, const Settings *settings, long pid, Summary *out, Error *err) {
    *out = (Summary){.pid = pid == settings->run_pid ? 0 : pid};
    const char *folder = settings_store_folder(arena, settings);
    if (!store_exists(arena, folder))
        return true;
    Store *store = NULL;
    bool ok = store_open(arena, folder, &store, err) && gather(arena, store, settings->run, out, err);
    store_close(store);
    return ok;
}
