#include "store/exchanges.h"

void exchanges_write(Database *database, const Record *record) {
    SqlQuery query = query_start(database, "DELETE FROM exchanges WHERE record = :record");
    query_bind_number(&query, ":record", record->id);
    query_run(&query);
    for (size_t i = 0; i < record->transcript.exchanges.count; i++) {
        const Exchange *exchange = &record->transcript.exchanges.items[i];
        query = query_start(database, "INSERT INTO exchanges VALUES (:record, :position, :model, :purpose, :prompt,"
                                      " :reply, :trouble, :input_tokens, :output_tokens, :is_estimate, :ms)");
        query_bind_number(&query, ":record", record->id);
        query_bind_number(&query, ":position", (int64_t)i);
        query_bind_text(&query, ":model", record->transcript.model);
        query_bind_text(&query, ":purpose", exchange->purpose);
        query_bind_text(&query, ":prompt", exchange->prompt);
        query_bind_text(&query, ":reply", exchange->reply);
        query_bind_text(&query, ":trouble", exchange->trouble);
        query_bind_number(&query, ":input_tokens", exchange->input_tokens);
        query_bind_number(&query, ":output_tokens", exchange->output_tokens);
        query_bind_number(&query, ":is_estimate", exchange->is_estimate);
        query_bind_number(&query, ":ms", exchange->ms);
        query_run(&query);
    }
}

Transcript exchanges_read(Arena *arena, Database *database, int64_t id) {
    Transcript transcript = {0};
    SqlQuery query = query_start(database, "SELECT * FROM exchanges WHERE record = :record ORDER BY position");
    query_bind_number(&query, ":record", id);
    while (query_next(&query)) {
        transcript.model = query_bytes(arena, &query, "model").data;
        Exchange exchange = {.purpose = query_bytes(arena, &query, "purpose").data,
                             .prompt = query_bytes(arena, &query, "prompt").data,
                             .reply = query_text(arena, &query, "reply"),
                             .trouble = query_text(arena, &query, "trouble"),
                             .input_tokens = query_number(&query, "input_tokens"),
                             .output_tokens = query_number(&query, "output_tokens"),
                             .is_estimate = query_number(&query, "is_estimate") != 0,
                             .ms = query_number(&query, "ms")};
        LIST_PUSH(arena, &transcript.exchanges, exchange);
    }
    query_end(&query);
    return transcript;
}
