#include "model/opinion.h"

#include "model/choices.h"
#include "model/consult.h"

#include <string.h>

static const char *option_for(const Model *model, const Trial *rival, size_t number) {
    Buf option = {.arena = model->arena};
    buf_format(&option, "Patch %zu:\n%s", number, patch_shown(model->arena, &rival->candidate.patch));
    if (rival->verdict.result && model->settings->values == VALUES_ALL)
        buf_format(&option, "With it, the failing call gives %s\n", rival->verdict.result);
    buf_add_char(&option, '\n');
    return buf_str(&option).data;
}

void opinion_seek(const Task *task, const Suspects *suspects, const Trials *rivals) {
    Model *model = task->model;
    Arena *arena = model->arena;
    Buf options = {.arena = arena};
    size_t shown = 0;
    for (; shown < rivals->count; shown++) {
        const char *option = option_for(model, rivals->items[shown], shown + 1);
        if (shown && options.len + strlen(option) > consult_room_for_a_filling(model))
            break;
        buf_add_text(&options, option);
    }
    Question question = {.prompt = "opinion", .samples = 1};
    LIST_PUSH(arena, &question.fillings, (NamedText){"options", buf_str(&options).data});
    Answers answers = consult(task, suspects, &question);
    if (answers.texts.count == 0 || model->settings->is_dry_run)
        return;
    Indexes right;
    if (!choices_listed(arena, answers.texts.items[0], "Right", shown, &right)) {
        model_note(model, "its opinion of the patches could not be read");
        return;
    }
    for (size_t i = 0; i < shown; i++)
        rivals->items[i]->is_disfavoured = right.count == 0 || right.items[0] != i;
    if (right.count == 0)
        model_note(model, "it thinks that no patch that it was shown gives what was meant");
}
