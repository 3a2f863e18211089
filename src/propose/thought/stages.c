/* The requests of the model generator. At each stage of the tree the model gives three answers, and then scores them.
 */
#include "model/choices.h"
#include "model/edits.h"
#include "propose/guesses.h"
#include "propose/thought/thinking.h"

enum { BRANCHES = 3, MOST_THOUGHT_BYTES = 900 };
/* For the patches that the model scored below its best. */
static const double PRIOR_OF_A_RUNNER_UP = 0.33;

static Answers ask(const Thinking *thinking, const char *prompt, const char *strategy, size_t samples) {
    const NamedText all[] = {{"cause", thinking->cause},
                             {"location", thinking->location},
                             {"strategy", strategy},
                             {"attempts", feedback_text(thinking)}};
    Question question = {.prompt = prompt, .samples = samples};
    for (size_t i = 0; i < COUNT(all); i++)
        if (all[i].text)
            LIST_PUSH(thinking->arena, &question.fillings, all[i]);
    return consult(thinking->task, thinking->suspects, &question);
}

/* The first, where the scores cannot be read. */
static size_t best_of(const Thinking *thinking, const char *asked, const Strings *options) {
    if (options->count < 2)
        return 0;
    Buf listed = {.arena = thinking->arena};
    for (size_t i = 0; i < options->count; i++)
        buf_format(&listed, "Answer %zu:\n%s\n\n", i + 1, options->items[i]);
    Question question = {.prompt = "score", .samples = 1};
    LIST_PUSH(thinking->arena, &question.fillings, (NamedText){"question", asked});
    LIST_PUSH(thinking->arena, &question.fillings, (NamedText){"options", buf_str(&listed).data});
    Answers answers = consult(thinking->task, thinking->suspects, &question);
    const double *scores =
        choices_scores(thinking->arena, answers.texts.count ? answers.texts.items[0] : "", options->count);
    size_t best = 0;
    for (size_t i = 1; i < options->count; i++)
        best = scores[i] > scores[best] ? i : best;
    return best;
}

/* NULL if the model gave none. */
static const char *best_thought(const Thinking *thinking, const char *prompt, const char *asked) {
    Answers answers = ask(thinking, prompt, NULL, BRANCHES);
    Strings thoughts = {0};
    for (size_t i = 0; i < answers.texts.count; i++) {
        const char *whole = str_copy(thinking->arena, str_trim(str_from(answers.texts.items[i]))).data;
        const char *thought = clipped(thinking->arena, whole, MOST_THOUGHT_BYTES);
        if (thought[0] && !strings_contain(&thoughts, thought))
            LIST_PUSH(thinking->arena, &thoughts, thought);
    }
    return thoughts.count ? thoughts.items[best_of(thinking, asked, &thoughts)] : NULL;
}

bool candidate_from_reply(Thinking *thinking, const Answers *answers, size_t index, Candidate *out) {
    Model *model = thinking->task->model;
    Patch patch;
    Error err;
    if (model->settings->is_dry_run)
        return false;
    if (!edits_read(thinking->arena, thinking->task, &answers->brief, answers->texts.items[index], &patch, &err)) {
        model_note(model, str_format(thinking->arena, "a reply could not be used: %s", err.text));
        feedback_on_reply(thinking, err.text);
        return false;
    }
    *out = guess_from_patch(thinking->arena, thinking->task, &patch);
    return true;
}

void think_directly(Thinking *thinking, size_t samples, Candidates *out) {
    bool has_feedback = feedback_text(thinking)[0];
    Answers answers = ask(thinking, "direct", NULL, samples);
    for (size_t i = 0; i < answers.texts.count; i++) {
        Candidate candidate;
        if (!candidate_from_reply(thinking, &answers, i, &candidate))
            continue;
        candidate.family = str_format(thinking->arena, "model sample %zu", ++thinking->samples);
        candidate.summary = has_feedback ? "the model's patch, after feedback" : "the model's patch";
        LIST_PUSH(thinking->arena, out, candidate);
    }
}

/* The patches of one tree share their reasoning, so they are one family. */
static void write_patches(Thinking *thinking, const char *strategy, Candidates *out) {
    Answers answers = ask(thinking, "patch", strategy, BRANCHES);
    Strings diffs = {0};
    for (size_t i = 0; i < answers.texts.count; i++) {
        Candidate candidate;
        if (!candidate_from_reply(thinking, &answers, i, &candidate))
            continue;
        const char *diff = patch_shown(thinking->arena, &candidate.patch);
        if (strings_contain(&diffs, diff))
            continue;
        candidate.family = "model tree";
        candidate.summary = thinking->retries ? "the model's patch, from a tree of thought grown again"
                                              : "the model's patch, from a tree of thought";
        LIST_PUSH(thinking->arena, &diffs, diff);
        LIST_PUSH(thinking->arena, out, candidate);
    }
    size_t best = best_of(thinking, "Which patch fixes the bug?", &diffs);
    for (size_t i = 0; i < out->count; i++)
        if (i != best)
            out->items[i].prior = MIN(out->items[i].prior, PRIOR_OF_A_RUNNER_UP);
}

void think_in_stages(Thinking *thinking, Candidates *out) {
    if (!thinking->cause)
        thinking->cause = best_thought(thinking, "cause", "What is the root cause?");
    if (thinking->cause && !thinking->location)
        thinking->location = best_thought(thinking, "location", "Which piece of the code must change?");
    const char *strategy = thinking->location ? best_thought(thinking, "strategy", "How should it be fixed?") : NULL;
    if (strategy)
        write_patches(thinking, strategy, out);
}
