#include "live/settings.h"

#include "base/keys.h"
#include "base/path.h"
#include "store/store.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
    DEFAULT_BUDGET_MS = 30000,
    DEFAULT_LOOP_BUDGET_MS = 5000,
    DEFAULT_ASK_MS = 60 * 60 * 1000,
    DEFAULT_HOLD_MS = 24 * DEFAULT_ASK_MS,
    DEFAULT_MAX_HEALS = 100,
    DEFAULT_MAX_REPEATS = 3,
    DEFAULT_MAX_SEARCHES = 1,
};

const char *const on_crash_names[ON_CRASH_COUNT] = {"heal", "ask", "hold", "suggest"};

/* A runtime undoes only the escapes of % and newline. The keys that it merely hands back are kept to ASCII, so that
 * any bytes survive the trip through JSON. */
typedef enum { FOR_RUNTIME, FOR_ENGINE } Reader;

Settings settings_default(void) {
    return (Settings){
        .confidence = LEVEL_SURE,
        .on_crash = ON_CRASH_HEAL,
        .budget_ms = DEFAULT_BUDGET_MS,
        .loop_budget_ms = DEFAULT_LOOP_BUDGET_MS,
        .max_heals = DEFAULT_MAX_HEALS,
        .max_repeats = DEFAULT_MAX_REPEATS,
        .max_searches = DEFAULT_MAX_SEARCHES,
        .model = model_settings_default(),
        .run = "",
        .healed_status = HEALED_STATUS_NONE,
    };
}

int64_t settings_wait_ms(const Settings *settings) {
    if (settings->wait_ms != WAIT_USUAL)
        return settings->wait_ms;
    return settings->on_crash == ON_CRASH_ASK ? DEFAULT_ASK_MS : DEFAULT_HOLD_MS;
}

const char *settings_store_folder(Arena *arena, const Settings *settings) {
    return settings->store ? settings->store : path_join(arena, settings->project.root, STORE_DEFAULT_FOLDER);
}

static void put_bytes(Buf *out, Reader reader, const char *key, Str value) {
    buf_format(out, "%s%s=", out->len ? "\n" : "", key);
    for (size_t i = 0; i < value.len; i++) {
        unsigned char byte = (unsigned char)value.data[i];
        if (byte == '%' || byte == '\n' || (reader == FOR_ENGINE && (byte < ' ' || byte > '~')))
            buf_format(out, "%%%02X", byte);
        else
            buf_add_char(out, (char)byte);
    }
}

static void put(Buf *out, Reader reader, const char *key, const char *value) {
    if (value)
        put_bytes(out, reader, key, str_from(value));
}

static void put_each(Buf *out, Reader reader, const char *key, const Strings *values) {
    for (size_t i = 0; i < values->count; i++)
        put(out, reader, key, values->items[i]);
}

static void put_number(Buf *out, const char *key, int64_t value) {
    put(out, FOR_ENGINE, key, str_format(out->arena, "%" PRId64, value));
}

static void put_course(Buf *out, const Settings *settings) {
    put(out, FOR_ENGINE, "notify", settings->notify);
    put_number(out, "wait_ms", settings->wait_ms);
    put_number(out, "loop_budget_ms", settings->loop_budget_ms);
    put_number(out, "checkpoint_ms", settings->checkpoint_ms);
    put_number(out, "forgets", settings->forgets);
    put_number(out, "max_heals", settings->max_heals);
    put_number(out, "max_repeats", settings->max_repeats);
    put_number(out, "max_searches", settings->max_searches);
    put(out, FOR_ENGINE, "run", settings->run);
    put_number(out, "run_pid", settings->run_pid);
    put_number(out, "healed_status", settings->healed_status);
}

static void put_model(Buf *out, const ModelSettings *model) {
    Strings pairs = model_settings_list(out->arena, model);
    for (size_t i = 0; i < pairs.count; i += 2)
        put(out, FOR_ENGINE, pairs.items[i], pairs.items[i + 1]);
    for (size_t i = 0; model->spec && key_variables[i]; i++)
        put(out, FOR_RUNTIME, "withhold", key_variables[i]);
}

static void put_given(Buf *out, const GivenDiff *given) {
    put(out, FOR_ENGINE, "candidate", given->name);
    put(out, FOR_ENGINE, "candidate_folder", given->folder);
    if (given->path)
        put(out, FOR_ENGINE, "candidate_path", given->path);
    else
        put_bytes(out, FOR_ENGINE, "candidate_text", given->text);
}

static void put_remembered(Buf *out, const FilePatch *part) {
    Buf edits = {.arena = out->arena};
    buf_format(&edits, "%" PRIu64, str_checksum(part->before));
    for (size_t i = 0; i < part->edits.count; i++) {
        const Edit *edit = &part->edits.items[i];
        buf_format(&edits, " %zu,%zu,", edit->span.start, edit->span.end);
        for (size_t at = 0; at < edit->text.len; at++)
            buf_format(&edits, "%02x", (unsigned char)edit->text.data[at]);
    }
    put(out, FOR_RUNTIME, "remembered", part->file);
    put(out, FOR_RUNTIME, "remembered_edits", buf_str(&edits).data);
}

const char *settings_encode(Arena *arena, const Settings *settings) {
    Buf out = {.arena = arena};
    put(&out, FOR_RUNTIME, "engine", settings->engine);
    put(&out, FOR_RUNTIME, "root", settings->project.root);
    put_each(&out, FOR_RUNTIME, "include", &settings->project.includes);
    put(&out, FOR_RUNTIME, "budget_ms", str_format(arena, "%" PRId64, settings->budget_ms));
    put(&out, FOR_RUNTIME, "fuzz_ms", str_format(arena, "%" PRId64, settings->fuzz_ms));
    put(&out, FOR_RUNTIME, "seed", str_format(arena, "%" PRIu64, settings->seed));
    put(&out, FOR_RUNTIME, "heal_futures", settings->heal_futures ? "1" : NULL);
    put(&out, FOR_RUNTIME, "repair_raises", settings->repair_raises ? "1" : NULL);
    put_each(&out, FOR_ENGINE, "exclude", &settings->project.excludes);
    put_each(&out, FOR_ENGINE, "generator", &settings->generators);
    put(&out, FOR_ENGINE, "patch", settings->patch_file);
    put(&out, FOR_ENGINE, "store", settings->store);
    put(&out, FOR_ENGINE, "confidence", level_names[settings->confidence]);
    put(&out, FOR_ENGINE, "on_crash", on_crash_names[settings->on_crash]);
    put_course(&out, settings);
    for (size_t i = 0; i < settings->remembered.count; i++)
        put_remembered(&out, &settings->remembered.items[i]);
    put_model(&out, &settings->model);
    for (size_t i = 0; i < settings->given.count; i++)
        put_given(&out, &settings->given.items[i]);
    return buf_str(&out).data;
}

static Str unescape(Arena *arena, Str text) {
    Buf out = {.arena = arena};
    for (size_t i = 0; i < text.len; i++) {
        const char *at = text.data + i;
        if (at[0] == '%' && i + 2 < text.len && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            char digits[] = {at[1], at[2], '\0'};
            buf_add_char(&out, (char)strtol(digits, NULL, 16));
            i += 2;
        } else {
            buf_add_char(&out, at[0]);
        }
    }
    return buf_str(&out);
}

static void take_given(Arena *arena, GivenDiffs *diffs, Str key, Str value) {
    if (str_is(key, "candidate") || diffs->count == 0)
        LIST_PUSH(arena, diffs, (GivenDiff){.name = value.data, .folder = "."});
    GivenDiff *given = &diffs->items[diffs->count - 1];
    if (str_is(key, "candidate_folder"))
        given->folder = value.data;
    else if (str_is(key, "candidate_path"))
        given->path = value.data;
    else if (str_is(key, "candidate_text"))
        given->text = value;
}

static void take_place(Arena *arena, Settings *settings, Str key, const char *value) {
    if (str_is(key, "engine"))
        settings->engine = value;
    else if (str_is(key, "root"))
        settings->project.root = value;
    else if (str_is(key, "include"))
        LIST_PUSH(arena, &settings->project.includes, value);
    else if (str_is(key, "exclude"))
        LIST_PUSH(arena, &settings->project.excludes, value);
    else if (str_is(key, "patch"))
        settings->patch_file = value;
    else if (str_is(key, "store"))
        settings->store = value;
}

/* A value that is not understood gives the more careful choice. */
static void take_policy(Arena *arena, Settings *settings, Str key, const char *value) {
    if (str_is(key, "generator")) {
        LIST_PUSH(arena, &settings->generators, value);
    } else if (str_is(key, "budget_ms")) {
        settings->budget_ms = strtoll(value, NULL, 10);
    } else if (str_is(key, "fuzz_ms")) {
        settings->fuzz_ms = strtoll(value, NULL, 10);
    } else if (str_is(key, "seed")) {
        settings->seed = strtoull(value, NULL, 10);
    } else if (str_is(key, "heal_futures")) {
        settings->heal_futures = value[0] == '1';
    } else if (str_is(key, "repair_raises")) {
        settings->repair_raises = value[0] == '1';
    } else if (str_is(key, "confidence")) {
        int level = name_index(level_names, LEVEL_COUNT, value);
        settings->confidence = level < 0 ? LEVEL_SURE : (Level)level;
    } else if (str_is(key, "on_crash")) {
        int action = name_index(on_crash_names, ON_CRASH_COUNT, value);
        settings->on_crash = action < 0 ? ON_CRASH_SUGGEST : (OnCrash)action;
    }
}

static void take_course(Settings *settings, Str key, const char *value) {
    long number = strtol(value, NULL, 10);
    if (str_is(key, "notify"))
        settings->notify = value;
    else if (str_is(key, "wait_ms"))
        settings->wait_ms = number;
    else if (str_is(key, "loop_budget_ms"))
        settings->loop_budget_ms = number;
    else if (str_is(key, "checkpoint_ms"))
        settings->checkpoint_ms = number;
    else if (str_is(key, "forgets"))
        settings->forgets = number != 0;
    else if (str_is(key, "max_heals"))
        settings->max_heals = number;
    else if (str_is(key, "max_repeats"))
        settings->max_repeats = number;
    else if (str_is(key, "max_searches"))
        settings->max_searches = number;
    else if (str_is(key, "run"))
        settings->run = value;
    else if (str_is(key, "run_pid"))
        settings->run_pid = number;
    else if (str_is(key, "healed_status"))
        settings->healed_status = (int)number;
}

bool settings_decode(Arena *arena, Str text, Settings *out, Error *err) {
    *out = settings_default();
    while (text.len) {
        Str line = str_cut(&text, '\n');
        Str key = str_cut(&line, '=');
        Str value = unescape(arena, line);
        if (str_starts(key, "candidate"))
            take_given(arena, &out->given, key, value);
        take_place(arena, out, key, value.data);
        take_policy(arena, out, key, value.data);
        take_course(out, key, value.data);
        model_settings_take(&out->model, key, value.data);
    }
    if (!out->project.root || out->project.root[0] != '/')
        return error_set(err, "the run's settings name no project root");
    return true;
}
