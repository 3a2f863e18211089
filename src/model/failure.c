/* What went wrong, in words. A message, an input and a result may all quote the program's data, so they count as
 * values. */
#include "base/path.h"
#include "base/text.h"
#include "model/brief.h"
#include "source/lines.h"
#include "source/tokens.h"
#include "source/units.h"

#include <string.h>

enum { MOST_FRAMES = 5, FRAMES_WITH_VALUES = 2, MOST_VALUES = 12, MOST_FAILURES = 3, MOST_DIAGNOSTICS = 3 };
enum { MOST_MESSAGE_BYTES = 400, MOST_TEST_BYTES = 900, MOST_EXPRESSION_BYTES = 80, MOST_TEST_FILES = 50 };

typedef struct {
    Arena *arena;
    Redactor *redactor;
    const Task *task;
    Disclosure values;
    Buf text;
} Telling;

static const char *message(Telling *telling, const char *text) {
    return clipped(telling->arena, redact_data(telling->redactor, text), MOST_MESSAGE_BYTES);
}

static void add_value(Telling *telling, const char *name, const Value *value) {
    Buf *text = &telling->text;
    if (value->kind == VALUE_CALLABLE || strcmp(value->type, "module") == 0)
        return;
    if (telling->values == VALUES_ALL)
        buf_format(text, "    %s = %s (%s", name,
                   text_printable(telling->arena, str_from(redact_value(telling->redactor, name, value))), value->type);
    else
        buf_format(text, "    %s (%s", name, value->type);
    if (value->length >= 0)
        buf_format(text, " of length %ld", value->length);
    buf_add_text(text, ")\n");
}

static void add_observations(Telling *telling, const SourceFile *source, const Frame *frame) {
    for (size_t i = 0; i < MIN(frame->observations.count, MOST_VALUES); i++) {
        const Observation *seen = &frame->observations.items[i];
        if (seen->span.end > source->text.len || seen->span.end - seen->span.start > MOST_EXPRESSION_BYTES)
            continue;
        const Node *node = node_at(source->root, seen->span);
        if (node->size == 1 || node->kind == NODE_STRING)
            continue;
        const char *code = text_printable(telling->arena, str_from(redact_code(telling->redactor, node->text)));
        if (seen->raises)
            buf_format(&telling->text, "    %s raises %s\n", code, seen->raises);
        else
            add_value(telling, code, &seen->value);
    }
}

/* The variables that the line names come first, in case there are too many. */
static void add_locals(Telling *telling, const Frame *frame, Str line) {
    size_t count = 0;
    for (int is_named = 1; is_named >= 0; is_named--) {
        for (size_t i = 0; i < frame->locals.count && count < MOST_VALUES; i++) {
            const Local *local = &frame->locals.items[i];
            if (str_contains(line, str_from(local->name)) == is_named) {
                add_value(telling, local->name, &local->value);
                count++;
            }
        }
    }
}

static void add_frames(Telling *telling) {
    const Evidence *evidence = telling->task->evidence;
    if (evidence->frames.count)
        buf_add_text(&telling->text, "The stack, innermost first:\n");
    size_t shown = 0;
    for (size_t i = 0; i < evidence->frames.count && shown < MOST_FRAMES; i++) {
        const Frame *frame = &evidence->frames.items[i];
        bool is_recursion = i && frame->line == frame[-1].line && strcmp(frame->file, frame[-1].file) == 0;
        if (is_recursion && (i >= FRAMES_WITH_VALUES || frame->locals.count == 0))
            continue;
        shown++;
        const SourceFile *source = shelf_get(telling->task->shelf, frame->file);
        Span span = source ? source_line_span(source, frame->line) : (Span){0};
        Str line = source ? str_slice(source->text, span.start, span.end) : str_from("");
        buf_format(&telling->text, "  %s:%ld in %s: %s\n", frame->file, frame->line, frame->function,
                   clipped(telling->arena, redact_code(telling->redactor, line), MOST_MESSAGE_BYTES));
        if (telling->values == VALUES_NONE || i >= FRAMES_WITH_VALUES || !source)
            continue;
        add_locals(telling, frame, line);
        add_observations(telling, source, frame);
    }
}

static void add_exception(Telling *telling) {
    const Evidence *evidence = telling->task->evidence;
    const Exception *exception = evidence->exception;
    if (exception && exception->message[0] && telling->values == VALUES_ALL)
        buf_format(&telling->text, "It crashes with %s: %s\n", exception->type, message(telling, exception->message));
    else if (exception || evidence->thrown)
        buf_format(&telling->text, "It crashes with %s.\n", exception ? exception->type : evidence->thrown);
}

/* `adds` in `sums.py::Sums::adds[1-2]`, `a.SumsTest.adds()` and `sums:adds`. */
static Str own_name(const char *test) {
    size_t end = strcspn(test, "[(");
    while (end && !is_word_byte(test[end - 1]))
        end--;
    size_t start = end;
    while (start && is_word_byte(test[start - 1]))
        start--;
    return (Str){test + start, end - start};
}

/* As in `test(adds) :-` and `TEST(adds) {`, with the indented lines below. */
static Str test_declared(Arena *arena, Str text, Str name) {
    Str opening = str_from(str_format(arena, "(%.*s", STR_ARGS(name)));
    for (size_t start = 0; start < text.len; start = line_next(text, start)) {
        size_t at = start;
        while (at < text.len && is_word_byte(text.data[at]))
            at++;
        size_t after = at + opening.len;
        if (at == start || after >= text.len || !str_equal(str_slice(text, at, after), opening) ||
            is_word_byte(text.data[after]))
            continue;
        size_t end = line_next(text, start);
        while (end < text.len && strchr(" \t}", text.data[end]))
            end = line_next(text, end);
        return str_slice(text, start, end);
    }
    return (Str){0};
}

static Str test_in(Arena *arena, const SourceFile *source, Str name) {
    for (const Node *node = source->root; node < node_end(source->root); node++) {
        const Node *own = node->kind == NODE_FUNCTION ? declared_name(node) : NULL;
        if (own && str_equal(own->text, name))
            return node->text;
    }
    return test_declared(arena, source->text, name);
}

/* Empty if it is not found. */
static Str find_test(const Telling *telling, const char *test, bool in_named_file) {
    const Strings *files = &telling->task->evidence->test_files;
    Str code = {0};
    size_t read = 0;
    for (size_t i = 0; i < files->count && read < MOST_TEST_FILES && !code.len; i++) {
        Str base = str_from(path_base(files->items[i]));
        if (str_contains(str_from(test), str_cut(&base, '.')) != in_named_file)
            continue;
        read++;
        const SourceFile *source = shelf_get(telling->task->shelf, files->items[i]);
        if (source && own_name(test).len)
            code = test_in(telling->arena, source, own_name(test));
    }
    return code;
}

static void add_test_code(Telling *telling, const char *name) {
    Str test = find_test(telling, name, true);
    test = test.len ? test : find_test(telling, name, false);
    const char *code = clipped(telling->arena, redact_code(telling->redactor, test), MOST_TEST_BYTES);
    if (test.len && !str_contains(buf_str(&telling->text), str_from(code)))
        add_fenced(&telling->text, telling->task->language->name, str_from(code));
}

static void add_test_values(Telling *telling, const FailingTest *failure) {
    if (failure->call.locals.count) {
        buf_format(&telling->text, "It last called %s with:\n", failure->call.function);
        add_locals(telling, &failure->call, str_from(""));
    }
    if (failure->stop.locals.count) {
        buf_format(&telling->text, "It stopped at %s:%ld with:\n", failure->stop.file, failure->stop.line);
        add_locals(telling, &failure->stop, str_from(""));
    }
}

static void add_failure(Telling *telling, const FailingTest *failure) {
    Buf *text = &telling->text;
    if (telling->values != VALUES_ALL) {
        buf_format(text, "The test %.*s %s.\n", (int)strcspn(failure->test, "["), failure->test, failure->how);
    } else {
        buf_format(text, "The test %s %s", message(telling, failure->test), failure->how);
        buf_format(text, "%s%s\n", failure->detail ? ": " : ".",
                   failure->detail ? message(telling, failure->detail) : "");
    }
    if (!failure->input.data) {
        add_test_code(telling, failure->test);
    } else if (telling->values == VALUES_ALL) {
        buf_add_text(text, "Its input:\n");
        add_fenced(text, "", str_from(message(telling, text_valid(telling->arena, failure->input))));
        buf_add_text(text, "The output that it expects:\n");
        add_fenced(text, "", str_from(message(telling, text_valid(telling->arena, failure->expected))));
    }
    if (telling->values != VALUES_NONE)
        add_test_values(telling, failure);
}

const char *failure_describe(Redactor *redactor, const Task *task, Disclosure values) {
    const Evidence *evidence = task->evidence;
    Telling telling = {redactor->arena, redactor, task, values, {.arena = redactor->arena}};
    for (size_t i = 0; i < MIN(evidence->diagnostics.count, MOST_DIAGNOSTICS); i++) {
        const Diagnostic *error = &evidence->diagnostics.items[i];
        buf_format(&telling.text, "It does not compile: %s:%ld: %s\n", error->file, error->line,
                   message(&telling, error->message));
    }
    for (size_t i = 0; !evidence->diagnostics.count && i < MIN(evidence->failures.count, MOST_FAILURES); i++)
        add_failure(&telling, &evidence->failures.items[i]);
    add_exception(&telling);
    add_frames(&telling);
    if (task->report)
        buf_format(&telling.text, "A user reports this bug:\n%s", redact_data(redactor, task->report->text));
    return buf_str(&telling.text).data;
}
