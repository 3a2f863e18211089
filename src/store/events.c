#include "store/events.h"

#include "base/clock.h"
#include "store/state.h"

static SqlQuery query_about(Store *store, const char *sql, const Event *event) {
    SqlQuery query = query_start(&store->database, sql);
    query_bind_number(&query, ":id", event->id);
    query_bind_text(&query, ":run", event->run);
    query_bind_number(&query, ":pid", event->pid);
    query_bind_number(&query, ":now", clock_wall_ms());
    query_bind_text(&query, ":site", event->site);
    query_bind_text(&query, ":route", event->route);
    query_bind_number(&query, ":shared", event->is_shared);
    return query;
}

bool events_history(Store *store, const Event *event, History *out, Error *err) {
    static const char sql[] = "SELECT sum(healed AND NOT shared) AS heals,"
                              "  sum(healed AND pid = :pid AND site = :site) AS repeats,"
                              "  sum(NOT healed AND route = :route) AS declines,"
                              "  max(CASE WHEN NOT healed AND route = :route THEN record END) AS decline_record"
                              " FROM events WHERE run = :run";
    *out = (History){0};
    SqlQuery query = query_about(store, sql, event);
    if (query_next(&query)) {
        out->heals = query_number(&query, "heals");
        out->repeats = query_number(&query, "repeats");
        out->declines = query_number(&query, "declines");
        out->decline_record = query_number(&query, "decline_record");
    }
    query_end(&query);
    return database_check(&store->database, err);
}

bool events_claim_heal(Store *store, Event *event, long most, Error *err) {
    static const char sql[] = "INSERT INTO events SELECT NULL, :run, :pid, :now, :site, :route, 1, 0, 0"
                              " WHERE (SELECT count(*) FROM events WHERE run = :run AND healed AND NOT shared) < :most";
    database_run(&store->database, "BEGIN IMMEDIATE");
    SqlQuery query = query_about(store, sql, event);
    query_bind_number(&query, ":most", most);
    query_run(&query);
    event->id = database_number(&store->database, "SELECT last_insert_rowid() WHERE changes() > 0");
    database_run(&store->database, "COMMIT");
    return database_check(&store->database, err);
}

bool events_settle(Store *store, Event *event, const Record *record, Error *err) {
    static const char sql[] = "INSERT OR REPLACE INTO events VALUES (nullif(:id, 0), :run, :pid, :now, :site, :route,"
                              " :healed, :record, :shared)";
    SqlQuery query = query_about(store, sql, event);
    query_bind_number(&query, ":healed", record->outcome == OUTCOME_HEALED);
    query_bind_number(&query, ":record", record->id);
    query_run(&query);
    event->id = database_number(&store->database, "SELECT last_insert_rowid()");
    return database_check(&store->database, err);
}

bool events_heals(Store *store, const char *run, long pid, Heals *out, Error *err) {
    static const char sql[] = "SELECT record, count(*) AS times FROM events"
                              " WHERE run = :run AND healed AND :pid IN (0, pid) GROUP BY record ORDER BY min(id)";
    *out = (Heals){0};
    SqlQuery query = query_about(store, sql, &(Event){.run = run, .pid = pid});
    while (query_next(&query))
        LIST_PUSH(store->arena, out, (Heal){query_number(&query, "record"), query_number(&query, "times")});
    query_end(&query);
    return database_check(&store->database, err);
}

bool events_heals_of_site(Store *store, const Event *event, RecordIds *out, Error *err) {
    static const char sql[] = "SELECT record FROM events WHERE run = :run AND healed AND site = :site AND record"
                              " GROUP BY record ORDER BY max(id) DESC";
    *out = (RecordIds){0};
    SqlQuery query = query_about(store, sql, event);
    while (query_next(&query))
        LIST_PUSH(store->arena, out, query_number(&query, "record"));
    query_end(&query);
    return database_check(&store->database, err);
}

bool events_add_edit(Store *store, const char *run, int64_t record, const Patch *on_disk, Error *err) {
    for (size_t i = 0; i < on_disk->count; i++) {
        const FilePatch *part = &on_disk->items[i];
        SqlQuery query = query_start(&store->database, "INSERT INTO edits VALUES (:record, :run, :file, :old, :new)");
        query_bind_number(&query, ":record", record);
        query_bind_text(&query, ":run", run);
        query_bind_text(&query, ":file", part->file);
        query_bind_bytes(&query, ":old", part->before);
        query_bind_bytes(&query, ":new", patch_after(store->arena, part));
        query_run(&query);
    }
    return database_check(&store->database, err);
}

bool events_edits(Store *store, const char *run, Patch *out, Error *err) {
    Arena *arena = store->arena;
    *out = (Patch){0};
    if (!store_is_private(arena, store->folder))
        return true;
    SqlQuery query = query_start(&store->database, "SELECT * FROM edits WHERE run = :run ORDER BY rowid");
    query_bind_text(&query, ":run", run);
    while (query_next(&query))
        patch_add_change(arena, out, query_bytes(arena, &query, "file").data, query_bytes(arena, &query, "old_text"),
                         query_bytes(arena, &query, "new_text"));
    query_end(&query);
    return database_check(&store->database, err);
}
