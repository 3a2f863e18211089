#include "model/consult.h"

#include "base/text.h"
#include "source/diff.h"

#include <string.h>

enum { LEAST_BRIEF_BYTES = 700, SHARE_OF_A_FILLING = 2, MOST_PATCH_BYTES = 1500 };
enum { SHARE_OF_A_TRACE = 4, BRIEFS_OF_HISTORY = 4, OLD_TURN_BYTES = 300 };

static const char *history_text(const Model *model, Redactor *redactor, const Strings *turns) {
    size_t room = model->brief_bytes * BRIEFS_OF_HISTORY;
    const char *text = "";
    for (size_t i = turns->count; i-- > 0 && strlen(text) < room;) {
        size_t most = strlen(text) < room / 2 ? room / 2 : OLD_TURN_BYTES;
        text = str_format(model->arena, "\n%s\n%s", clipped(model->arena, redact_data(redactor, turns->items[i]), most),
                          text);
    }
    return text;
}

static const char *write_prompt(const Task *task, Brief *brief, const Question *question) {
    const Model *model = task->model;
    Arena *arena = model->arena;
    Fillings all = {0};
    LIST_PUSH(arena, &all, (NamedText){"language", task->language->name});
    LIST_PUSH(arena, &all, (NamedText){"code", brief->code});
    LIST_PUSH(arena, &all, (NamedText){"numbered_code", brief->numbered_code});
    LIST_PUSH(arena, &all, (NamedText){"failure", brief->failure});
    const char *trace = redact_data(&brief->redactor, model->trace ? model->trace : "");
    LIST_PUSH(arena, &all, (NamedText){"trace", clipped(arena, trace, model->brief_bytes / SHARE_OF_A_TRACE)});
    LIST_PUSH(arena, &all, (NamedText){"history", history_text(model, &brief->redactor, &question->history)});
    for (size_t i = 0; i < question->fillings.count; i++) {
        NamedText filling = question->fillings.items[i];
        filling.text = clipped(arena, redact_data(&brief->redactor, filling.text), consult_room_for_a_filling(model));
        LIST_PUSH(arena, &all, filling);
    }
    return prompts_fill(arena, &model->prompts, question->prompt, &all);
}

Answers consult(const Task *task, const Suspects *suspects, const Question *question) {
    Model *model = task->model;
    size_t overflowed_bytes = SIZE_MAX;
    for (; !model->is_spent && model->brief_bytes >= LEAST_BRIEF_BYTES; model->brief_bytes /= 2) {
        Answers answers = {0};
        answers.brief =
            brief_write(model->arena, task, suspects, question->width, model->settings->values, model->brief_bytes);
        bool has_no_code = answers.brief.excerpts.count == 0 && question->width != WIDTH_NONE;
        if (has_no_code && overflowed_bytes == SIZE_MAX) {
            model_note(model, "there is no code to show it");
            return (Answers){0};
        }
        if (has_no_code)
            break;
        const char *prompt = write_prompt(task, &answers.brief, question);
        if (strlen(prompt) >= overflowed_bytes)
            continue;
        Replies replies = model_ask(model, question->prompt, prompt, question->samples);
        answers.texts = replies.texts;
        if (!replies.has_overflowed || replies.texts.count)
            return answers;
        overflowed_bytes = strlen(prompt);
    }
    if (!model->is_spent)
        model_note(model, "the prompt cannot be made short enough for it");
    model->is_spent = true;
    return (Answers){0};
}

size_t consult_room_for_a_filling(const Model *model) {
    return model->brief_bytes / SHARE_OF_A_FILLING;
}

const char *patch_shown(Arena *arena, const Patch *patch) {
    Str diff = diff_write(arena, patch, 1);
    while (diff.len && !str_starts(diff, "---"))
        str_cut(&diff, '\n');
    Buf text = {.arena = arena};
    add_fenced(&text, "diff", str_from(clipped(arena, text_valid(arena, diff), MOST_PATCH_BYTES)));
    return buf_str(&text).data;
}
