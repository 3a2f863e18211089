/* The agent's commands run in a scratch copy that has its edits. What they change there is no part of its patch. */
#include "base/clock.h"
#include "base/text.h"
#include "propose/agent/work.h"

enum { MOST_COMMAND_MS = 60000, SHARE_OF_THE_TIME = 4, MOST_OUTPUT_BYTES = 4000 };

static int64_t time_allowed(const Agent *agent) {
    return MIN(MOST_COMMAND_MS, clock_left_ms(agent->task->model->deadline) / SHARE_OF_THE_TIME + 1);
}

static bool make_ready(Agent *agent, Error *err) {
    const Task *task = agent->task;
    if (task->model->settings->values != VALUES_ALL)
        return error_set(err, "nothing may be run, since the program's values are not to be shown");
    if (!agent->pad.lane &&
        !scratchpad_open(agent->arena, task->project, task->plan, task->language, &agent->pad, err)) {
        scratchpad_close(&agent->pad);
        return false;
    }
    for (size_t i = 0; i < agent->edited.count; i++)
        if (!strings_contain(&agent->written, agent->edited.items[i]))
            LIST_PUSH(agent->arena, &agent->written, agent->edited.items[i]);
    for (size_t i = 0; i < agent->written.count; i++) {
        const SourceFile *source = shelf_get(&agent->shelf, agent->written.items[i]);
        if (source && !lane_put(agent->pad.lane, source->name, source->text, err))
            return false;
    }
    return true;
}

static const char *trouble(const Agent *agent, const Error *err) {
    return str_format(agent->arena, "That failed: %s", err->text);
}

/* It is redacted before it is cut, so that no half of a secret is left. */
static const char *ends_of(Agent *agent, Str output) {
    enum { MOST_REDACTED_BYTES = 1 << 16 };
    Arena *arena = agent->arena;
    if (output.len > 2 * MOST_REDACTED_BYTES)
        output = str_from(str_format(arena, "%s\n%s", text_valid(arena, str_slice(output, 0, MOST_REDACTED_BYTES)),
                                     text_valid(arena, str_skip(output, output.len - MOST_REDACTED_BYTES))));
    Str text = str_from(redact_data(&agent->brief.redactor, text_valid(arena, output)));
    if (text.len <= MOST_OUTPUT_BYTES)
        return text.data;
    return str_format(arena, "%s\n... (output left out) ...\n%s",
                      text_valid(arena, str_slice(text, 0, MOST_OUTPUT_BYTES / 2)),
                      text_valid(arena, str_skip(text, text.len - MOST_OUTPUT_BYTES / 2)));
}

const char *action_shell(Agent *agent, Str operands) {
    Arena *arena = agent->arena;
    Execution execution = {.argv = shell_command(arena, str_copy(arena, operands).data),
                           .limit_ms = time_allowed(agent)};
    Executed executed;
    Error err;
    if (!make_ready(agent, &err) || !lane_execute(arena, agent->pad.lane, &execution, &executed, &err))
        return trouble(agent, &err);
    const char *ending = ending_phrase(arena, &executed.ending);
    return str_format(arena, "%s\nThe command %s.", ends_of(agent, executed.output), ending ? ending : "succeeds");
}

static bool start_tracing(Agent *agent, Str command, const char **answer, Error *err) {
    const Task *task = agent->task;
    Debuggee debuggee = {.limit_ms = time_allowed(agent), .most_bytes = MOST_OUTPUT_BYTES};
    if (str_starts(command, "--"))
        command = str_trim(str_skip(command, 2));
    if (command.len)
        debuggee.command = shell_command(agent->arena, str_copy(agent->arena, command).data);
    else if (task->plan)
        debuggee.command = task->plan->command;
    else
        return error_set(err, "name a command to trace, as in: trace start python3 try.py");
    if (!command.len && task->evidence->failures.count)
        debuggee.input = task->evidence->failures.items[0].input;
    return make_ready(agent, err) && scratchpad_trace(&agent->pad, &debuggee, answer, err);
}

/* Without a session, the tests are traced first. */
const char *action_trace(Agent *agent, Str operands) {
    const char *answer = NULL;
    Error err;
    Str rest = operands;
    bool starts = !operands.len || str_is(str_cut(&rest, ' '), "start");
    if (!agent->task->language->live)
        return "The debugger is only for Python.";
    if ((starts || !agent->pad.debugger.keeper) &&
        !start_tracing(agent, starts ? str_trim(rest) : str_from(""), &answer, &err))
        return trouble(agent, &err);
    if (!starts && !scratchpad_ask(&agent->pad, operands, clock_now_ms() + time_allowed(agent), &answer, &err))
        return trouble(agent, &err);
    return answer;
}
