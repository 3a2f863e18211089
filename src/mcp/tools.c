#include "mcp/tools.h"

#include "base/clock.h"
#include "base/json.h"
#include "base/path.h"
#include "trace/session.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

typedef enum { AS_TEXT, AS_TEXTS, AS_COMMAND, AS_SECONDS, AS_SWITCH } ArgumentType;

typedef struct {
    const char *name;
    ArgumentType type;
    const char *flag; /* NULL if the tool reads it by itself */
    const char *description;
} Parameter;

enum { MOST_PARAMETERS = 7 };

typedef struct {
    const char *name, *description;
    bool only_reads;
    Parameter parameters[MOST_PARAMETERS + 1]; /* the first is required */
    bool (*begin)(Toolbox *toolbox, const json_t *arguments, ToolCall *call, Error *err);
} Tool;

static void add_trace_words(const Toolbox *toolbox, const char *session, ToolCall *call) {
    Arena *arena = toolbox->arena;
    LIST_PUSH(arena, &call->words, "trace");
    LIST_PUSH(arena, &call->words, str_format(arena, "--session=%s", session));
    LIST_PUSH(arena, &call->words, str_format(arena, "--max-bytes=%zu", toolbox->most_bytes));
}

static bool begin_start(Toolbox *toolbox, const json_t *arguments, ToolCall *call, Error *err) {
    (void)err;
    const json_t *input = json_object_get(arguments, "stdin");
    call->opens_session = str_format(toolbox->arena, "%x-%" PRIx64, (unsigned)getpid(), (uint64_t)clock_wall_ms());
    call->input = str_copy(toolbox->arena, (Str){json_string_value(input), json_string_length(input)});
    add_trace_words(toolbox, call->opens_session, call);
    LIST_PUSH(toolbox->arena, &call->words, "start");
    return true;
}

/* A session that another server opened is looked for in the folder. */
static bool begin_command(Toolbox *toolbox, const json_t *arguments, ToolCall *call, Error *err) {
    const char *session = json_text_at(arguments, "session");
    Str line = str_trim(str_from(json_text_at(arguments, "command")));
    Str rest = line;
    if (!trace_find_command(toolbox->arena, str_cut(&rest, ' '), err))
        return false;
    if (!session && !toolbox->sessions.count)
        return error_set(err, "there is no session; trace_start opens one");
    session = session ? session : toolbox->sessions.items[toolbox->sessions.count - 1].name;
    for (size_t i = 0; i < toolbox->sessions.count; i++)
        if (strcmp(toolbox->sessions.items[i].name, session) == 0)
            call->folder = toolbox->sessions.items[i].folder;
    add_trace_words(toolbox, session, call);
    Str name = str_cut(&line, ' ');
    LIST_PUSH(toolbox->arena, &call->words, str_copy(toolbox->arena, name).data);
    LIST_PUSH(toolbox->arena, &call->words, "--");
    LIST_PUSH(toolbox->arena, &call->words, str_copy(toolbox->arena, line).data);
    return true;
}

static bool begin_locate(Toolbox *toolbox, const json_t *arguments, ToolCall *call, Error *err) {
    (void)arguments, (void)err;
    LIST_PUSH(toolbox->arena, &call->words, "locate");
    return true;
}

static bool begin_locate_report(Toolbox *toolbox, const json_t *arguments, ToolCall *call, Error *err) {
    (void)err;
    const json_t *report = json_object_get(arguments, "report");
    call->input = str_copy(toolbox->arena, (Str){json_string_value(report), json_string_length(report)});
    LIST_PUSH(toolbox->arena, &call->words, "locate");
    LIST_PUSH(toolbox->arena, &call->words, "--issue=-");
    return true;
}

static bool begin_repair(Toolbox *toolbox, const json_t *arguments, ToolCall *call, Error *err) {
    (void)arguments, (void)err;
    LIST_PUSH(toolbox->arena, &call->words, "fix");
    return true;
}

#define FOLDER                                                                                                         \
    { "folder", AS_TEXT, NULL, "Where to run it; by default the server's own folder." }
#define TESTS                                                                                                          \
    { "command", AS_COMMAND, NULL, "The command that runs the tests, such as [\"python3\", \"-m\", \"pytest\"]." }
#define BUILD                                                                                                          \
    { "build", AS_TEXT, "build", "A shell command that builds the project first." }
#define CASES                                                                                                          \
    { "cases", AS_TEXT, "cases", "A folder of NAME.in and NAME.out files to feed to the command." }
#define BUDGET                                                                                                         \
    { "budget", AS_SECONDS, "budget", "Seconds for the search; 60 by default." }

static const Tool tools[] = {
    {"trace_start",
     "Runs a Python script, module or test run once, for real, and records every call of the project's code. Gives a "
     "session, the program's output and the top of its call tree. Then use trace_command.",
     false,
     {{"command", AS_COMMAND, NULL, "The program and its arguments, such as [\"python3\", \"job.py\"]."},
      FOLDER,
      {"include", AS_TEXTS, "include", "Installed packages, or other folders, to trace too."},
      {"stdin", AS_TEXT, NULL, "What the program reads from its standard input."},
      {"timeout", AS_SECONDS, "timeout", "Seconds after which the program is stopped; 60 by default."}},
     begin_start},
    {"trace_command",
     "Debugs a recorded run by function call, and repeats none of its effects. Most commands answer with one call's whole "
     "story: its arguments, each statement with what it changed and called, and its result. A call is named "
     "file:Class.method#N, and any end of that will do. A condition is a Python expression. The commands:",
     true,
     {{"command", AS_TEXT, NULL, "One command, such as: break total if result < 0"},
      {"session", AS_TEXT, NULL, "From trace_start; by default the latest."}},
     begin_command},
    {"locate",
     "Ranks the lines that may be why tests fail, in Python, C, Java or Prolog. The tests run in a sandboxed copy.",
     true,
     {TESTS, FOLDER, BUILD, CASES, BUDGET},
     begin_locate},
    {"locate_report",
     "Ranks the files, functions and lines that a bug report may be about, in Python, C, Java or Prolog. It needs no tests.",
     true,
     {{"report", AS_TEXT, NULL, "The report's text, with any traceback and example."},
      FOLDER,
      {"run_snippets", AS_SWITCH, "run-snippets", "Also run its example, in a sandboxed copy; false by default."}},
     begin_locate_report},
    {"repair",
     "Searches for a patch that makes failing tests pass, in Python, C, Java or Prolog, and gives it as a diff with its "
     "evidence. The tests run in a sandboxed copy. A patch that passes may still be wrong, so read it.",
     false,
     {TESTS,
      FOLDER,
      BUILD,
      CASES,
      BUDGET,
      {"apply", AS_SWITCH, "apply", "Put the patch into the source; false by default."}},
     begin_repair},
};

static json_t *schema_of(const Parameter *parameter) {
    static const char *const types[] = {"string", "array", "array", "number", "boolean"};
    json_t *schema = json_pack("{ss ss}", "type", types[parameter->type], "description", parameter->description);
    if (parameter->type == AS_TEXTS || parameter->type == AS_COMMAND)
        json_object_set_new(schema, "items", json_pack("{ss}", "type", "string"));
    return schema;
}

static json_t *describe(const Tool *tool) {
    Arena scratch = {0};
    Buf description = {.arena = &scratch};
    buf_add_text(&description, tool->description);
    for (const TraceCommand *command = trace_commands; tool->begin == begin_command && command->name; command++)
        buf_format(&description, "\n%s%s%s: %s", command->name, command->usage[0] ? " " : "", command->usage,
                   command->summary);
    json_t *properties = json_object();
    for (const Parameter *parameter = tool->parameters; parameter->name; parameter++)
        json_object_set_new(properties, parameter->name, schema_of(parameter));
    json_t *described =
        json_pack("{ss ss s{ss so s[s] sb} s{sb}}", "name", tool->name, "description", buf_str(&description).data,
                  "inputSchema", "type", "object", "properties", properties, "required", tool->parameters[0].name,
                  "additionalProperties", false, "annotations", "readOnlyHint", tool->only_reads);
    arena_release(&scratch);
    return described;
}

json_t *tools_list(void) {
    json_t *listed = json_array();
    for (size_t i = 0; i < COUNT(tools); i++)
        json_array_append_new(listed, describe(&tools[i]));
    return listed;
}

static const Tool *find_tool(const char *name) {
    for (size_t i = 0; i < COUNT(tools); i++)
        if (strcmp(tools[i].name, name) == 0)
            return &tools[i];
    return NULL;
}

bool tools_have(const char *name) {
    return find_tool(name) != NULL;
}

static bool is_text(const json_t *value) {
    return json_string_length(value) && strlen(json_string_value(value)) == json_string_length(value);
}

static bool are_texts(const json_t *value) {
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!json_is_string(json_array_get(value, i)))
            return false;
    return json_is_array(value);
}

/* A command that comes as one text is given to the shell. */
static bool check_type(const Parameter *parameter, const json_t *value, Error *err) {
    static const char *const wanted[] = {"a string", "an array of strings", "an array of strings that is not empty",
                                         "a number of seconds", "true or false"};
    const bool fits[] = {json_is_string(value), are_texts(value),
                         is_text(value) || (are_texts(value) && json_array_size(value)), json_number_value(value) > 0,
                         json_is_boolean(value)};
    return fits[parameter->type] || error_set(err, "'%s' must be %s", parameter->name, wanted[parameter->type]);
}

static bool check_arguments(const Tool *tool, json_t *arguments, Error *err) {
    const char *name;
    json_t *value;
    json_object_foreach(arguments, name, value) {
        const Parameter *parameter = tool->parameters;
        while (parameter->name && strcmp(parameter->name, name) != 0)
            parameter++;
        if (!parameter->name)
            return error_set(err, "%s has no argument '%s'", tool->name, name);
        if ((parameter == tool->parameters || !json_is_null(value)) && !check_type(parameter, value, err))
            return false;
    }
    return json_object_get(arguments, tool->parameters[0].name) ||
           error_set(err, "%s needs '%s'", tool->name, tool->parameters[0].name);
}

static void add_flags(Arena *arena, const Parameter *parameter, const json_t *value, Strings *words) {
    if (json_is_true(value))
        LIST_PUSH(arena, words, str_format(arena, "--%s", parameter->flag));
    if (json_is_number(value))
        LIST_PUSH(arena, words, str_format(arena, "--%s=%.0fms", parameter->flag, json_number_value(value) * 1000));
    if (json_string_length(value))
        LIST_PUSH(arena, words, str_format(arena, "--%s=%s", parameter->flag, json_string_value(value)));
    for (size_t i = 0; i < json_array_size(value); i++)
        add_flags(arena, parameter, json_array_get(value, i), words);
}

static void add_command(Arena *arena, const json_t *command, Strings *words) {
    LIST_PUSH(arena, words, "--");
    if (json_is_string(command)) {
        LIST_PUSH(arena, words, "sh");
        LIST_PUSH(arena, words, "-c");
        LIST_PUSH(arena, words, str_format(arena, "%s", json_string_value(command)));
    }
    for (size_t i = 0; i < json_array_size(command); i++)
        LIST_PUSH(arena, words, str_format(arena, "%s", json_string_value(json_array_get(command, i))));
}

static void end_words(Arena *arena, Strings *words) {
    LIST_PUSH(arena, words, NULL);
    words->count--;
}

bool tools_prepare(Toolbox *toolbox, const char *name, json_t *arguments, ToolCall *out, Error *err) {
    Arena *arena = toolbox->arena;
    const Tool *tool = find_tool(name);
    const char *folder = json_text_at(arguments, "folder");
    *out = (ToolCall){.folder = path_resolve(arena, folder && folder[0] ? folder : ".")};
    if (!check_arguments(tool, arguments, err))
        return false;
    if (!out->folder || !path_is_folder(out->folder))
        return error_set(err, "there is no folder '%s'", folder ? folder : ".");
    LIST_PUSH(arena, &out->words, toolbox->engine);
    if (!tool->begin(toolbox, arguments, out, err))
        return false;
    for (const Parameter *parameter = tool->parameters; parameter->name; parameter++)
        if (parameter->flag)
            add_flags(arena, parameter, json_object_get(arguments, parameter->name), &out->words);
    if (tool->parameters[0].type == AS_COMMAND)
        add_command(arena, json_object_get(arguments, "command"), &out->words);
    end_words(arena, &out->words);
    return true;
}

ToolCall tools_stop_session(const Toolbox *toolbox, const OpenSession *session) {
    ToolCall call = {.folder = session->folder};
    LIST_PUSH(toolbox->arena, &call.words, toolbox->engine);
    add_trace_words(toolbox, session->name, &call);
    LIST_PUSH(toolbox->arena, &call.words, "stop");
    end_words(toolbox->arena, &call.words);
    return call;
}
