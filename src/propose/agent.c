#include "propose/agent.h"

#include "propose/agent/work.h"
#include "propose/guesses.h"

#include <string.h>
#include <strings.h>

enum { MOST_REPLY_BYTES = 2000, MOST_IDLE_TURNS = 4 };

static const char *action_undo(Agent *agent, Str operands) {
    (void)operands;
    drafts_reset(agent);
    return "Your edits are undone.";
}

static const struct {
    const char *name;
    const char *(*take)(Agent *agent, Str operands); /* NULL for the last that it takes */
} actions[] = {{"search", action_search}, {"read", action_read}, {"shell", action_shell},
               {"trace", action_trace},   {"undo", action_undo}, {"quit", NULL}};

/* What follows the first line's `ACTION:`, which markup may surround. What a model writes after that line is its own
 * guess at the result, so `reply` is cut there. */
static bool find_action(Str *reply, Str *out) {
    static const char mark[] = "ACTION:";
    for (Str rest = *reply; rest.len;) {
        Str line = str_trim(str_cut(&rest, '\n'));
        while (line.len && strchr("*`> ", line.data[0]))
            line = str_skip(line, 1);
        if (line.len < strlen(mark) || strncasecmp(line.data, mark, strlen(mark)) != 0)
            continue;
        *reply = str_slice(*reply, 0, reply->len - rest.len);
        *out = str_trim(str_skip(line, strlen(mark) + (str_starts(str_skip(line, strlen(mark)), "**") ? 2 : 0)));
        if (out->len > 1 && str_starts(*out, "`") && str_ends(*out, "`"))
            *out = str_slice(*out, 1, out->len - 1);
        return true;
    }
    return false;
}

static void remember(Agent *agent, Str reply, const char *result) {
    Arena *arena = agent->arena;
    const char *said = clipped(arena, str_copy(arena, str_trim(reply)).data, MOST_REPLY_BYTES);
    LIST_PUSH(arena, &agent->history, str_format(arena, "Your turn %ld:\n%s\nRESULT:\n%s", agent->turns, said, result));
}

static void add_to_result(Agent *agent, const char *text) {
    const char **last = &agent->history.items[agent->history.count - 1];
    *last = str_format(agent->arena, "%s %s", *last, text);
}

/* NULL if it has given up. */
static const char *take_action(Agent *agent, Str action, bool *is_known) {
    Str name = str_cut(&action, ' ');
    for (size_t i = 0; i < COUNT(actions); i++) {
        *is_known = str_is(name, actions[i].name);
        if (*is_known)
            return actions[i].take ? actions[i].take(agent, str_trim(action)) : NULL;
    }
    return str_format(agent->arena, "There is no action '%.*s'.", STR_ARGS(name));
}

static const char *ask(Agent *agent, const Suspects *suspects) {
    const Task *task = agent->task;
    const char *tests = "";
    if (task->plan)
        tests = str_format(agent->arena, "The tests are run with: %s%s%s", task->plan->build ? task->plan->build : "",
                           task->plan->build ? " && " : "", command_text(agent->arena, task->plan->command));
    Question question = {.prompt = "agent", .samples = 1, .history = agent->history};
    LIST_PUSH(agent->arena, &question.fillings, (NamedText){"tests", tests});
    Answers answers = consult(task, suspects, &question);
    agent->turns++;
    if (answers.texts.count)
        agent->brief = answers.brief;
    return answers.texts.count ? answers.texts.items[0] : NULL;
}

typedef enum { TURN_ACTED, TURN_WASTED, TURN_EDITED, TURN_LAST } Turn;

static Turn take_turn(Agent *agent, const Suspects *suspects) {
    const char *reply = ask(agent, suspects);
    if (agent->task->model->settings->is_dry_run || !reply)
        return reply || agent->task->model->is_spent ? TURN_LAST : TURN_WASTED;
    Str said = str_from(reply);
    Str action = {0};
    Error err;
    bool has_action = find_action(&said, &action) && !str_starts(action, "edit");
    bool has_block = str_contains(said, str_from(">>>>>>> REPLACE"));
    if ((!has_action || has_block) &&
        drafts_edit(agent, has_action ? str_copy(agent->arena, said).data : reply, &err)) {
        remember(agent, has_action ? said : str_from(reply), "The edit is made.");
        return TURN_EDITED;
    }
    if (!has_action || has_block) {
        remember(agent, str_from(reply),
                 str_format(agent->arena, "That has no ACTION line, and is no edit: %s.", err.text));
        return TURN_WASTED;
    }
    bool is_known = false;
    const char *result = take_action(agent, action, &is_known);
    if (!result)
        return TURN_LAST;
    remember(agent, said, result);
    return is_known ? TURN_ACTED : TURN_WASTED;
}

/* False if the patch stands, so that there is nothing more to do. */
static bool hear_verdict(Agent *agent, const Round *round) {
    const Trial *trial = round->last.count ? round->last.items[0] : NULL;
    if (trial && !guess_is_rejected(agent->task, trial))
        return false;
    const char *reason =
        trial ? guess_reason_against(agent->arena, agent->task, round->judge, trial) : "It was tried before.";
    add_to_result(agent, str_format(agent->arena, "The code as it now stands is rejected. %s", reason));
    return true;
}

static bool may_go_on(const Agent *agent, long idle_turns) {
    Model *model = agent->task->model;
    if (agent->turns >= model->settings->agent_turns)
        model_note(model,
                   str_format(agent->arena, "the agent has had its %ld turns (see --agent-turns)", agent->turns));
    else if (idle_turns == MOST_IDLE_TURNS)
        model_note(model, "the agent was stopped, after several replies in a row with no action");
    else
        return !model->is_spent;
    return false;
}

/* False if it has no more to offer. */
static bool work_until_edit(Agent *agent, const Suspects *suspects, Candidates *out) {
    for (long idle_turns = 0; may_go_on(agent, idle_turns);) {
        Turn turn = take_turn(agent, suspects);
        Patch patch = turn == TURN_EDITED ? drafts_patch(agent) : (Patch){0};
        idle_turns = turn == TURN_WASTED ? idle_turns + 1 : 0;
        if (turn == TURN_LAST)
            return false;
        if (!patch.count)
            continue;
        Candidate candidate = guess_from_patch(agent->arena, agent->task, &patch);
        candidate.family = "agent";
        candidate.summary =
            str_format(agent->arena, "the agent's patch, after %ld turn%s", agent->turns, agent->turns == 1 ? "" : "s");
        LIST_PUSH(agent->arena, out, candidate);
        return true;
    }
    return false;
}

static bool propose(Arena *arena, const Task *task, const Round *round, Candidates *out, Error *err) {
    (void)err;
    Agent *agent = *round->memory;
    bool is_new = !agent;
    if (is_new) {
        agent = *round->memory = ARENA_NEW(arena, Agent, 1);
        *agent = (Agent){.arena = arena, .task = task};
        drafts_reset(agent);
    }
    *round->is_done = task->model->is_spent || !(is_new || hear_verdict(agent, round)) ||
                      !work_until_edit(agent, &round->suspects, out);
    return true;
}

static void finish(void *memory) {
    Agent *agent = memory;
    scratchpad_close(&agent->pad);
}

const Generator generator_agent = {
    .name = "agent", .propose = propose, .finish = finish, .asks_model = true, .only_by_name = true};
