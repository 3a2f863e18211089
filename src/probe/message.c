#include "probe/message.h"

#include "base/keys.h"
#include "base/text.h"

enum { MAX_MOMENTS = 100, MAX_FRAMES = 32 };

static const char *const kind_names[VALUE_KIND_COUNT] = {
    [VALUE_OBJECT] = "object", [VALUE_NONE] = "none",       [VALUE_BOOL] = "bool",   [VALUE_INT] = "int",
    [VALUE_FLOAT] = "float",   [VALUE_STR] = "str",         [VALUE_BYTES] = "bytes", [VALUE_LIST] = "list",
    [VALUE_TUPLE] = "tuple",   [VALUE_SET] = "set",         [VALUE_DICT] = "dict",   [VALUE_CALLABLE] = "callable",
    [VALUE_CHAR] = "char",     [VALUE_POINTER] = "pointer",
};

static Str string_bytes(const json_t *string) {
    return (Str){json_string_value(string), json_string_length(string)};
}

const char *message_text(Arena *arena, const json_t *object, const char *key, const char *otherwise) {
    const json_t *field = json_object_get(object, key);
    return json_string_length(field) ? keys_masked(arena, text_valid(arena, string_bytes(field))) : otherwise;
}

Str message_settings(Arena *arena, const json_t *message) {
    return str_from(text_valid(arena, string_bytes(json_object_get(message, "settings"))));
}

static long read_count(const json_t *object, const char *key, long otherwise) {
    const json_t *field = json_object_get(object, key);
    return json_is_integer(field) && json_integer_value(field) >= 0 ? (long)json_integer_value(field) : otherwise;
}

/* The position of a field's text among `names`. The first name is the default. */
static int read_choice(const json_t *object, const char *key, const char *const *names, size_t count) {
    const char *text = json_string_value(json_object_get(object, key));
    int index = text ? name_index(names, count, text) : -1;
    return index < 0 ? 0 : index;
}

static Span read_span(const json_t *object) {
    size_t start = (size_t)read_count(object, "start", 0);
    size_t end = (size_t)read_count(object, "end", 0);
    return (Span){start, end < start ? start : end};
}

static Strings read_names(Arena *arena, const json_t *array) {
    Strings names = {0};
    for (size_t i = 0; i < json_array_size(array); i++)
        LIST_PUSH(arena, &names, text_valid(arena, string_bytes(json_array_get(array, i))));
    return names;
}

static Value read_value(Arena *arena, const json_t *value) {
    return (Value){
        .kind = message_kind(json_object_get(value, "kind")),
        .type = message_text(arena, value, "type", ""),
        .repr = message_text(arena, value, "repr", ""),
        .falsy = json_is_false(json_object_get(value, "truthy")),
        .length = read_count(value, "length", -1),
        .names = read_names(arena, json_object_get(value, "names")),
    };
}

static void read_values(Arena *arena, const json_t *object, Frame *frame) {
    const json_t *locals = json_object_get(object, "locals");
    for (size_t i = 0; i < json_array_size(locals); i++) {
        const json_t *local = json_array_get(locals, i);
        Value value = read_value(arena, json_object_get(local, "value"));
        LIST_PUSH(arena, &frame->locals, (Local){message_text(arena, local, "name", ""), value});
    }
    const json_t *expressions = json_object_get(object, "expressions");
    for (size_t i = 0; i < json_array_size(expressions); i++) {
        const json_t *expression = json_array_get(expressions, i);
        Observation seen = {
            .span = read_span(expression),
            .raises = message_text(arena, expression, "raises", NULL),
            .value = read_value(arena, json_object_get(expression, "value")),
        };
        LIST_PUSH(arena, &frame->observations, seen);
    }
}

Frame message_frame(Arena *arena, const json_t *object) {
    Frame frame = {
        .file = message_text(arena, object, "file", NULL),
        .function = message_text(arena, object, "function", "?"),
        .line = read_count(object, "line", 0),
        .span = read_span(object),
    };
    read_values(arena, object, &frame);
    const json_t *moments = json_object_get(object, "moments");
    for (size_t i = 0; i < json_array_size(moments) && i < MAX_MOMENTS; i++) {
        Frame moment = {.line = read_count(json_array_get(moments, i), "line", 0)};
        read_values(arena, json_array_get(moments, i), &moment);
        LIST_PUSH(arena, &frame.moments, moment);
    }
    return frame;
}

static bool read_frames(Arena *arena, const json_t *frames, Evidence *evidence, Error *err) {
    for (size_t i = 0; i < json_array_size(frames) && i < MAX_FRAMES; i++) {
        Frame frame = message_frame(arena, json_array_get(frames, i));
        if (!frame.file)
            return error_set(err, "frame %zu of the crash names no file", i + 1);
        LIST_PUSH(arena, &evidence->frames, frame);
    }
    return true;
}

static const Exception *read_exception(Arena *arena, const json_t *object) {
    Exception *exception = ARENA_NEW(arena, Exception, 1);
    exception->type = message_text(arena, object, "type", NULL);
    exception->message = message_text(arena, object, "message", "");
    exception->deliberate = json_is_true(json_object_get(object, "deliberate"));
    exception->bases = read_names(arena, json_object_get(object, "bases"));
    return exception;
}

static bool read_byte_string(Arena *arena, const json_t *string, Str *out) {
    Buf bytes = {.arena = arena};
    for (Str rest = string_bytes(string); rest.len;) {
        uint32_t code = text_next_char(&rest);
        if (code > 0xFF)
            return false;
        buf_add_char(&bytes, (char)code);
    }
    *out = buf_str(&bytes);
    return json_is_string(string);
}

Str message_bytes(Arena *arena, const json_t *string) {
    Str bytes = str_from("");
    read_byte_string(arena, string, &bytes);
    return bytes;
}

json_t *message_from_bytes(Str bytes) {
    Arena scratch = {0};
    Buf text = {.arena = &scratch};
    for (size_t i = 0; i < bytes.len; i++)
        text_add_char(&text, (unsigned char)bytes.data[i]);
    json_t *string = json_stringn(buf_str(&text).data, text.len);
    arena_release(&scratch);
    return string;
}

ValueKind message_kind(const json_t *name) {
    const char *text = json_string_value(name);
    int index = text ? name_index(kind_names, VALUE_KIND_COUNT, text) : -1;
    return index < 0 ? VALUE_OBJECT : (ValueKind)index;
}

bool message_read_failure(Arena *arena, const json_t *message, Evidence *out, Error *err) {
    const Exception *exception = read_exception(arena, json_object_get(message, "exception"));
    out->exception = exception->type ? exception : NULL;
    return read_frames(arena, json_object_get(message, "frames"), out, err);
}

bool message_read_texts(Arena *arena, json_t *texts, SourceTexts *out, Error *err) {
    for (void *at = json_object_iter(texts); at; at = json_object_iter_next(texts, at)) {
        SourceText source = {.file = str_copy(arena, str_from(json_object_iter_key(at))).data};
        if (!read_byte_string(arena, json_object_iter_value(at), &source.text))
            return error_set(err, "the text of '%s' is not a byte string", source.file);
        LIST_PUSH(arena, out, source);
    }
    return true;
}

bool message_read_crash(Arena *arena, json_t *message, Crash *out, Error *err) {
    *out = (Crash){
        .settings = message_settings(arena, message),
        .pid = read_count(message, "pid", 0),
        .language = message_text(arena, message, "language", ""),
        .interpreter = message_text(arena, message, "interpreter", ""),
        .obstacle = message_text(arena, message, "obstacle", NULL),
        .blocks_server = json_is_true(json_object_get(message, "blocks_server")),
    };
    if (!message_read_failure(arena, message, &out->evidence, err))
        return false;
    if (!out->evidence.exception)
        return error_set(err, "the crash names no exception");
    return message_read_texts(arena, json_object_get(message, "patched"), &out->patched, err);
}

static const Counterexample *read_counterexample(Arena *arena, const json_t *object) {
    if (!object || json_is_null(object))
        return NULL;
    Counterexample *example = ARENA_NEW(arena, Counterexample, 1);
    example->input = message_text(arena, object, "input", "?");
    example->old = message_text(arena, object, "old", "?");
    example->new = message_text(arena, object, "new", "?");
    return example;
}

static Verdict read_verdict(Arena *arena, const json_t *object) {
    return (Verdict){
        .outcome = (Check)read_choice(object, "replay", check_names, CHECK_COUNT),
        .detail = message_text(arena, object, "detail", NULL),
        .result = message_text(arena, object, "result", NULL),
        .behaviour = message_text(arena, object, "behaviour", NULL),
        .compared = read_count(object, "compared", 0),
        .reached = read_count(object, "reached", 0),
        .branches = read_count(object, "branches", 0),
        .counterexample = read_counterexample(arena, json_object_get(object, "counterexample")),
        .exact = json_is_true(json_object_get(object, "exact")),
        .resume = message_text(arena, object, "resume", NULL),
        .rehearsal = (Check)read_choice(object, "rehearsal", check_names, CHECK_COUNT),
    };
}

bool message_read_verdicts(Arena *arena, const json_t *message, Verdict *out, size_t count, Error *err) {
    const json_t *verdicts = json_object_get(message, "verdicts");
    if (json_array_size(verdicts) != count)
        return error_set(err, "the program gave %zu verdicts for %zu patches", json_array_size(verdicts), count);
    for (size_t i = 0; i < count; i++)
        out[i] = read_verdict(arena, json_array_get(verdicts, i));
    return true;
}

json_t *message_from_patch(const Patch *patch) {
    Arena scratch = {0};
    json_t *files = json_object();
    for (size_t i = 0; i < patch->count; i++) {
        const char *file = text_valid(&scratch, str_from(patch->items[i].file));
        json_object_set_new(files, file, message_from_bytes(patch_after(&scratch, &patch->items[i])));
    }
    arena_release(&scratch);
    return json_pack("{s:o}", "files", files);
}

bool messages_agree_on(const json_t *a, const json_t *b, const char *key) {
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}
