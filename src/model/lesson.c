#include "model/lesson.h"

#include "base/text.h"
#include "model/consult.h"
#include "model/prose.h"
#include "source/compare.h"
#include "source/lines.h"
#include "source/tokens.h"

#include <ctype.h>

enum { TELLING_TOKENS = 3 };

static Str without_blanks(Arena *arena, Str text) {
    Buf dense = {.arena = arena};
    for (size_t i = 0; i < text.len; i++)
        if (!isspace((unsigned char)text.data[i]) && text.data[i] != '`')
            buf_add_char(&dense, text.data[i]);
    return buf_str(&dense);
}

/* Whether it has a few tokens in a row that the new line has and the old text lacks. */
static bool quotes(Arena *arena, Str prose, Str line, Str old) {
    StrList all = tokens_of(arena, line);
    StrList tokens = {0};
    for (size_t i = 0; i < all.count; i++)
        if (str_trim(all.items[i]).len)
            LIST_PUSH(arena, &tokens, all.items[i]);
    for (size_t i = 0; i + TELLING_TOKENS <= tokens.count; i++) {
        Str last = tokens.items[i + TELLING_TOKENS - 1];
        Str run =
            without_blanks(arena, (Str){tokens.items[i].data, (size_t)(last.data + last.len - tokens.items[i].data)});
        if (str_contains(prose, run) && !str_contains(old, run))
            return true;
    }
    return false;
}

static bool gives_away(Arena *arena, const char *lesson, const FilePatch *part) {
    StrList old = lines_split(arena, part->before);
    StrList new = lines_split(arena, patch_after(arena, part));
    Changes changes = compare_lines(arena, &old, &new);
    Str prose = without_blanks(arena, str_from(lesson));
    Str known = without_blanks(arena, part->before);
    for (size_t i = 0; i < changes.count; i++)
        for (size_t line = changes.items[i].new.start; line < changes.items[i].new.end; line++)
            if (quotes(arena, prose, new.items[line], known))
                return true;
    return false;
}

const char *lesson_on(const Task *task, const Suspects *suspects, const Patch *repair) {
    Model *model = task->model;
    Arena *arena = model->arena;
    Question question = {.prompt = "hint", .samples = 1};
    LIST_PUSH(arena, &question.fillings, (NamedText){"patch", patch_shown(arena, repair)});
    Answers answers = consult(task, suspects, &question);
    if (answers.texts.count == 0 || model->settings->is_dry_run)
        return NULL;
    const char *lesson = opening_prose(arena, str_from(answers.texts.items[0]));
    for (size_t i = 0; lesson && i < repair->count; i++) {
        if (gives_away(arena, lesson, &repair->items[i])) {
            model_note(model, "its explanation is kept back, since it quotes the fix");
            return NULL;
        }
    }
    return lesson;
}
