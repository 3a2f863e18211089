#include "store/scene.h"

static SqlQuery query_about(Database *database, const char *sql, int64_t record, size_t depth) {
    SqlQuery query = query_start(database, sql);
    query_bind_number(&query, ":record", record);
    query_bind_number(&query, ":depth", (int64_t)depth);
    return query;
}

static void write_frame(Database *database, int64_t id, size_t depth, const ShownFrame *frame) {
    SqlQuery query = query_about(
        database, "INSERT OR REPLACE INTO frames VALUES (:record, :depth, :file, :function, :line, :code)", id, depth);
    query_bind_text(&query, ":file", frame->file);
    query_bind_text(&query, ":function", frame->function);
    query_bind_number(&query, ":line", frame->line);
    query_bind_text(&query, ":code", frame->code);
    query_run(&query);
    for (size_t i = 0; i < frame->values.count; i++) {
        query = query_about(
            database, "INSERT OR REPLACE INTO locals VALUES (:record, :depth, :position, :name, :value)", id, depth);
        query_bind_number(&query, ":position", (int64_t)i);
        query_bind_text(&query, ":name", frame->values.items[i].name);
        query_bind_text(&query, ":value", frame->values.items[i].value);
        query_run(&query);
    }
}

void scene_write(Database *database, const Record *record) {
    for (size_t depth = 0; depth < record->frames.count; depth++)
        write_frame(database, record->id, depth, &record->frames.items[depth]);
    for (size_t i = 0; i < record->choices.count; i++) {
        SqlQuery query =
            query_start(database, "INSERT OR REPLACE INTO choices VALUES (:record, :position, :suggestion)");
        query_bind_number(&query, ":record", record->id);
        query_bind_number(&query, ":position", (int64_t)i);
        query_bind_number(&query, ":suggestion", record->choices.items[i]);
        query_run(&query);
    }
}

static void read_values(Arena *arena, Database *database, int64_t id, size_t depth, ShownFrame *frame) {
    SqlQuery query = query_about(
        database, "SELECT * FROM locals WHERE record = :record AND depth = :depth ORDER BY position", id, depth);
    while (query_next(&query)) {
        ShownValue shown = {query_bytes(arena, &query, "name").data, query_bytes(arena, &query, "value").data};
        LIST_PUSH(arena, &frame->values, shown);
    }
    query_end(&query);
}

void scene_read(Arena *arena, Database *database, Record *record) {
    SqlQuery query = query_about(database, "SELECT * FROM frames WHERE record = :record ORDER BY depth", record->id, 0);
    while (query_next(&query)) {
        ShownFrame frame = {
            .file = query_bytes(arena, &query, "file").data,
            .function = query_bytes(arena, &query, "function").data,
            .code = query_bytes(arena, &query, "code").data,
            .line = query_number(&query, "line"),
        };
        read_values(arena, database, record->id, record->frames.count, &frame);
        LIST_PUSH(arena, &record->frames, frame);
    }
    query_end(&query);

    query = query_about(database, "SELECT * FROM choices WHERE record = :record ORDER BY position", record->id, 0);
    while (query_next(&query))
        LIST_PUSH(arena, &record->choices, query_number(&query, "suggestion"));
    query_end(&query);
}
