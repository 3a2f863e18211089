#include "store/rows.h"

#include "store/exchanges.h"
#include "store/scene.h"

/* AUTOINCREMENT: an id that was once printed must never come to mean another patch. */
const char rows_schema[] =
    "CREATE TABLE records ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT, identity BLOB NOT NULL, seen_ms INTEGER NOT NULL,"
    "  choice INTEGER NOT NULL, times INTEGER NOT NULL, outcome TEXT NOT NULL, applied INTEGER NOT NULL,"
    "  type TEXT NOT NULL, message TEXT NOT NULL, file TEXT, function TEXT, line INTEGER,"
    "  interpreter TEXT NOT NULL, pid INTEGER, reason TEXT,"
    "  generator TEXT, summary TEXT, vouched INTEGER, level TEXT,"
    "  replay TEXT, detail TEXT, result TEXT, compared INTEGER, reached INTEGER,"
    "  exact INTEGER, resume TEXT, rehearsal TEXT, example_input TEXT, example_old TEXT, example_new TEXT,"
    "  branches INTEGER, chosen INTEGER, hold TEXT, test TEXT, test_obstacle TEXT, alarm TEXT, backdrop TEXT);"
    "CREATE TABLE files ("
    "  record INTEGER NOT NULL, file TEXT NOT NULL, old_text BLOB NOT NULL, new_text BLOB NOT NULL,"
    "  PRIMARY KEY (record, file));"
    "CREATE TABLE frames ("
    "  record INTEGER NOT NULL, depth INTEGER NOT NULL, file TEXT NOT NULL, function TEXT NOT NULL,"
    "  line INTEGER NOT NULL, code TEXT NOT NULL, PRIMARY KEY (record, depth));"
    "CREATE TABLE locals ("
    "  record INTEGER NOT NULL, depth INTEGER NOT NULL, position INTEGER NOT NULL, name TEXT NOT NULL,"
    "  value TEXT NOT NULL, PRIMARY KEY (record, depth, position));"
    "CREATE TABLE choices ("
    "  record INTEGER NOT NULL, position INTEGER NOT NULL, suggestion INTEGER NOT NULL,"
    "  PRIMARY KEY (record, position));"
    "CREATE TABLE events ("
    "  id INTEGER PRIMARY KEY, run TEXT NOT NULL, pid INTEGER NOT NULL, seen_ms INTEGER NOT NULL,"
    "  site TEXT NOT NULL, route TEXT NOT NULL, healed INTEGER NOT NULL, record INTEGER NOT NULL,"
    "  shared INTEGER NOT NULL);"
    "CREATE TABLE seals (record INTEGER PRIMARY KEY, withdrawn INTEGER NOT NULL, used_ms INTEGER NOT NULL);"
    "CREATE TABLE edits ("
    "  record INTEGER NOT NULL, run TEXT NOT NULL, file TEXT NOT NULL, old_text BLOB NOT NULL, new_text BLOB NOT NULL);"
    "CREATE TABLE exchanges ("
    "  record INTEGER NOT NULL, position INTEGER NOT NULL, model TEXT NOT NULL, purpose TEXT NOT NULL,"
    "  prompt TEXT NOT NULL, reply TEXT, trouble TEXT, input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL,"
    "  is_estimate INTEGER NOT NULL, ms INTEGER NOT NULL, PRIMARY KEY (record, position));"
    "CREATE INDEX records_by_age ON records (seen_ms DESC, choice, id DESC, outcome);"
    "CREATE INDEX events_of_run ON events (run);"
    "CREATE TRIGGER forget_parts AFTER DELETE ON records BEGIN"
    "  DELETE FROM files WHERE record = old.id; DELETE FROM frames WHERE record = old.id;"
    "  DELETE FROM locals WHERE record = old.id; DELETE FROM choices WHERE record = old.id;"
    "  DELETE FROM edits WHERE record = old.id; DELETE FROM exchanges WHERE record = old.id;"
    "  DELETE FROM seals WHERE record = old.id;"
    "  UPDATE events SET site = '', route = '' WHERE record = old.id; END;";

static const char write_record_sql[] =
    "INSERT OR REPLACE INTO records VALUES ("
    "  (SELECT id FROM records WHERE identity = :identity), :identity, :seen_ms, :choice,"
    "  1 + coalesce((SELECT times FROM records WHERE identity = :identity AND hold IS NULL), 0),"
    "  :outcome, :applied,"
    "  :type, :message, :file, :function, :line, :interpreter, :pid, :reason,"
    "  :generator, :summary, :vouched, :level, :replay, :detail, :result, :compared, :reached,"
    "  :exact, :resume, :rehearsal, :example_input, :example_old, :example_new,"
    "  :branches, :chosen, :hold, :test, :test_obstacle, :alarm, :backdrop)";

static Str identity_of(Arena *arena, const Record *record) {
    if (record->hold)
        return str_from(record->hold);
    const CrashSummary *crash = &record->crash;
    Buf identity = {.arena = arena};
    buf_format(&identity, "%s %s %s:%ld\n", outcome_names[record->outcome], crash->type, crash->file ? crash->file : "",
               crash->line);
    buf_add(&identity, patch_key(arena, &record->patch));
    return buf_str(&identity);
}

static void bind_crash(const SqlQuery *query, const CrashSummary *crash) {
    query_bind_text(query, ":type", crash->type);
    query_bind_text(query, ":message", crash->message);
    query_bind_text(query, ":file", crash->file);
    query_bind_text(query, ":function", crash->function);
    query_bind_number(query, ":line", crash->line);
    query_bind_text(query, ":interpreter", crash->interpreter);
    query_bind_number(query, ":pid", crash->pid);
}

static void bind_verdict(const SqlQuery *query, const Verdict *verdict) {
    query_bind_text(query, ":replay", check_names[verdict->outcome]);
    query_bind_text(query, ":detail", verdict->detail);
    query_bind_text(query, ":result", verdict->result);
    query_bind_number(query, ":compared", verdict->compared);
    query_bind_number(query, ":reached", verdict->reached);
    query_bind_number(query, ":branches", verdict->branches);
    query_bind_number(query, ":exact", verdict->exact);
    query_bind_text(query, ":resume", verdict->resume);
    query_bind_text(query, ":rehearsal", check_names[verdict->rehearsal]);
    if (verdict->counterexample) {
        query_bind_text(query, ":example_input", verdict->counterexample->input);
        query_bind_text(query, ":example_old", verdict->counterexample->old);
        query_bind_text(query, ":example_new", verdict->counterexample->new);
    }
}

static void write_files(Arena *arena, Database *database, const Record *record) {
    for (size_t i = 0; i < record->patch.count; i++) {
        const FilePatch *part = &record->patch.items[i];
        SqlQuery query = query_start(database, "INSERT OR REPLACE INTO files VALUES (:record, :file, :old, :new)");
        query_bind_number(&query, ":record", record->id);
        query_bind_text(&query, ":file", part->file);
        query_bind_bytes(&query, ":old", part->before);
        query_bind_bytes(&query, ":new", patch_after(arena, part));
        query_run(&query);
    }
}

void rows_write(Arena *arena, Database *database, Record *record, size_t choice) {
    SqlQuery query = query_start(database, write_record_sql);
    query_bind_bytes(&query, ":identity", identity_of(arena, record));
    query_bind_number(&query, ":seen_ms", record->seen_ms);
    query_bind_number(&query, ":choice", (int64_t)choice);
    query_bind_text(&query, ":outcome", outcome_names[record->outcome]);
    query_bind_text(&query, ":reason", record->reason);
    query_bind_text(&query, ":generator", record->generator);
    query_bind_text(&query, ":summary", record->summary);
    query_bind_text(&query, ":alarm", record->alarm);
    query_bind_text(&query, ":backdrop", record->backdrop);
    query_bind_number(&query, ":vouched", record->vouched);
    query_bind_text(&query, ":level", level_names[record->level]);
    query_bind_number(&query, ":chosen", record->chosen);
    query_bind_number(&query, ":applied", record->applied);
    query_bind_text(&query, ":hold", record->hold);
    query_bind_text(&query, ":test", record->test.source);
    query_bind_text(&query, ":test_obstacle", record->test.obstacle);
    bind_crash(&query, &record->crash);
    bind_verdict(&query, &record->verdict);
    query_run(&query);
    record->id = database_number(database, "SELECT last_insert_rowid()");
    write_files(arena, database, record);
    scene_write(database, record);
    exchanges_write(database, record);
}

/* The position of a column's text among `names`. The first name is the default. */
static int column_choice(Arena *arena, const SqlQuery *row, const char *column, const char *const *names,
                         size_t count) {
    int index = name_index(names, count, query_bytes(arena, row, column).data);
    return index < 0 ? 0 : index;
}

static CrashSummary read_crash(Arena *arena, const SqlQuery *row) {
    return (CrashSummary){
        .type = query_bytes(arena, row, "type").data,
        .message = query_bytes(arena, row, "message").data,
        .file = query_text(arena, row, "file"),
        .function = query_text(arena, row, "function"),
        .line = query_number(row, "line"),
        .interpreter = query_bytes(arena, row, "interpreter").data,
        .pid = query_number(row, "pid"),
    };
}

static const Counterexample *read_counterexample(Arena *arena, const SqlQuery *row) {
    Counterexample *example = ARENA_NEW(arena, Counterexample, 1);
    example->input = query_text(arena, row, "example_input");
    example->old = query_bytes(arena, row, "example_old").data;
    example->new = query_bytes(arena, row, "example_new").data;
    return example->input ? example : NULL;
}

static Verdict read_verdict(Arena *arena, const SqlQuery *row) {
    return (Verdict){
        .outcome = (Check)column_choice(arena, row, "replay", check_names, CHECK_COUNT),
        .detail = query_text(arena, row, "detail"),
        .result = query_text(arena, row, "result"),
        .compared = query_number(row, "compared"),
        .reached = query_number(row, "reached"),
        .branches = query_number(row, "branches"),
        .counterexample = read_counterexample(arena, row),
        .exact = query_number(row, "exact") != 0,
        .resume = query_text(arena, row, "resume"),
        .rehearsal = (Check)column_choice(arena, row, "rehearsal", check_names, CHECK_COUNT),
    };
}

Record rows_read(Arena *arena, const SqlQuery *row) {
    return (Record){
        .id = query_number(row, "id"),
        .seen_ms = query_number(row, "seen_ms"),
        .times = query_number(row, "times"),
        .outcome = (Outcome)column_choice(arena, row, "outcome", outcome_names, OUTCOME_COUNT),
        .crash = read_crash(arena, row),
        .reason = query_text(arena, row, "reason"),
        .test = {.source = query_text(arena, row, "test"), .obstacle = query_text(arena, row, "test_obstacle")},
        .hold = query_text(arena, row, "hold"),
        .chosen = query_number(row, "chosen") != 0,
        .generator = query_bytes(arena, row, "generator").data,
        .summary = query_bytes(arena, row, "summary").data,
        .alarm = query_text(arena, row, "alarm"),
        .vouched = query_number(row, "vouched") != 0,
        .level = (Level)column_choice(arena, row, "level", level_names, LEVEL_COUNT),
        .verdict = read_verdict(arena, row),
        .applied = query_number(row, "applied") != 0,
        .remembered = query_number(row, "remembered") != 0,
        .withdrawn = query_number(row, "withdrawn") != 0,
    };
}

Patch rows_read_patch(Arena *arena, Database *database, int64_t id) {
    SqlQuery query = query_start(database, "SELECT * FROM files WHERE record = :id ORDER BY file");
    query_bind_number(&query, ":id", id);
    Patch patch = {0};
    while (query_next(&query)) {
        Str before = query_bytes(arena, &query, "old_text");
        Str after = query_bytes(arena, &query, "new_text");
        patch_add_change(arena, &patch, query_bytes(arena, &query, "file").data, before, after);
    }
    query_end(&query);
    return patch;
}
