#include "model/opinion.h"

#include "model/choices.h"
#include "model/consult.h"

void opinion_seek(const Task *task, const Suspects *suspects, const Trials *rivals) {
    Model *model = task->model;
    Arena *arena = model->arena;
    Buf options = {.arena = arena};
    for (size_t i = 0; i < rivals->count; i++) {
        const Trial *rival = rivals->items[i];
        buf_format(&options, "Patch %zu:\n%s", i + 1, patch_shown(arena, &rival->candidate.patch));
        if (rival->verdict.result && model->settings->values == VALUES_ALL)
            buf_format(&options, "With it, the failing call gives %s\n", rival->verdict.result);
        buf_add_char(&options, '\n');
    }
    Question question = {.prompt = "opinion", .samples = 1};
    LIST_PUSH(arena, &question.fillings, (NamedText){"options", buf_str(&options).data});
    Answers answers = consult(task, suspects, &question);
    if (answers.texts.count == 0 || model->settings->is_dry_run)
        return;
    Indexes right;
    if (!choices_listed(arena, answers.texts.items[0], "Right", rivals->count, &right)) {
        model_note(model, "its opinion of the patches could not be read");
        return;
    }
    for (size_t i = 0; i < rivals->count; i++)
        rivals->items[i]->is_disfavoured = right.count == 0 || right.items[0] != i;
    if (right.count == 0)
        model_note(model, "it thinks that no patch that it was shown gives what was meant");
}
