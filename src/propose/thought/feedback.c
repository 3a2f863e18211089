/* What the model is told of its own attempts. A patch that passed is never shown again, so that a later sample is an
 * independent witness. */
#include "propose/guesses.h"
#include "propose/thought/thinking.h"

enum { MOST_TOLD = 2 };

static bool was_reviewed(const Thinking *thinking, const Trial *trial) {
    for (size_t i = 0; i < thinking->reviewed.count; i++)
        if (thinking->reviewed.items[i] == trial)
            return true;
    return false;
}

/* Of each turn, only the patch that came nearest is told of, since an account may take a run of the tests. */
void feedback_review(Thinking *thinking, const Round *round) {
    Trial *nearest = NULL;
    for (size_t i = 0; i < round->last.count; i++) {
        Trial *trial = round->last.items[i];
        if (trial->judged && !guess_is_rejected(thinking->task, trial)) {
            thinking->has_survivor = true;
            thinking->has_passer = thinking->has_passer || trial->verdict.outcome == CHECK_PASSED;
        } else if (trial->judged && !was_reviewed(thinking, trial) && (!nearest || trial_is_fitter(trial, nearest))) {
            nearest = trial;
        }
    }
    bool will_ask_again = thinking->retries < MOST_RETRIES || thinking->has_passer;
    if (!nearest || !will_ask_again || thinking->task->model->settings->skips_feedback)
        return;
    LIST_PUSH(thinking->arena, &thinking->reviewed, nearest);
    LIST_PUSH(thinking->arena, &thinking->attempts,
              str_format(thinking->arena, "This patch was tried, and rejected:\n%s%s",
                         patch_shown(thinking->arena, &nearest->candidate.patch),
                         guess_reason_against(thinking->arena, thinking->task, round->judge, nearest)));
}

void feedback_on_reply(Thinking *thinking, const char *why_useless) {
    const char *text = str_format(thinking->arena, "An earlier reply could not be used: %s.", why_useless);
    if (!strings_contain(&thinking->attempts, text) && !thinking->task->model->settings->skips_feedback)
        LIST_PUSH(thinking->arena, &thinking->attempts, text);
}

const char *feedback_text(const Thinking *thinking) {
    const Strings *attempts = &thinking->attempts;
    Buf text = {.arena = thinking->arena};
    for (size_t told = 0; told < MIN(attempts->count, MOST_TOLD); told++)
        buf_format(&text, "\n%s\n", attempts->items[attempts->count - 1 - told]);
    return buf_str(&text).data;
}
