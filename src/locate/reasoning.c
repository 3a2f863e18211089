#include "locate/reasoning.h"

#include "base/path.h"
#include "model/consult.h"
#include "model/prose.h"
#include "source/units.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LINES = 3 };
static const double LATER_DISCOUNT = 0.5;

/* What follows "Line" where a line of the reply begins with it, emphasis and numbering aside; or NULL. */
static const char *after_label(const char *line) {
    line += strspn(line, " \t*-#`0123456789.)");
    return strncasecmp(line, "line", strlen("line")) == 0 ? line + strlen("line") : NULL;
}

/* Only a line that it was shown counts. The file may be left out. */
static const Excerpt *read_place(const Excerpts *shown, const char *text, long *line) {
    const SourceFile *named = NULL;
    for (size_t i = 0; i < shown->count && !named; i++) {
        const char *name = path_base(shown->items[i].source->name);
        if (strstr(text, name)) {
            named = shown->items[i].source;
            text = strstr(text, name) + strlen(name);
        }
    }
    *line = strtol(text + strcspn(text, "0123456789"), NULL, 10);
    for (const Excerpt *excerpt = shown->items; excerpt < shown->items + shown->count; excerpt++) {
        size_t start = source_line_span(excerpt->source, *line).start;
        if ((!named || named == excerpt->source) && start >= excerpt->span.start && start < excerpt->span.end)
            return excerpt;
    }
    return NULL;
}

static bool has_line(const Suspects *suspects, const char *file, long line) {
    for (size_t i = 0; i < suspects->count; i++)
        if (suspects->items[i].file == file && suspects->items[i].line == line)
            return true;
    return false;
}

static void reason(Arena *arena, const Task *task, const Suspects *others, Reasoning *out) {
    Answers answers = consult(task, others, &(Question){.prompt = "locate", .samples = 1});
    if (answers.texts.count == 0 || task->model->settings->is_dry_run)
        return;
    Buf prose = {.arena = arena};
    double score = 1;
    size_t lines = 0;
    for (Str rest = str_from(answers.texts.items[0]); rest.len;) {
        const char *text = str_copy(arena, str_cut(&rest, '\n')).data;
        const char *place = after_label(text);
        if (!place) {
            buf_format(&prose, "%s\n", text);
            continue;
        }
        long line = 0;
        const Excerpt *excerpt = read_place(&answers.brief.excerpts, place, &line);
        if (!excerpt || lines == MOST_LINES || has_line(&out->suspects, excerpt->source->name, line))
            continue;
        Nodes units = units_on_line(arena, excerpt->source, line);
        for (size_t i = 0; i < units.count; i++)
            LIST_PUSH(arena, &out->suspects,
                      (Suspect){excerpt->source->name, units.items[i]->span, score, NULL, line, "the model blames it"});
        score *= LATER_DISCOUNT;
        lines++;
    }
    out->explanation = opening_prose(arena, buf_str(&prose));
    if (out->suspects.count == 0)
        model_note(task->model, "it named no line of the code that it was shown");
}

const Locator locator_model = {.name = "model", .needs = EVIDENCE_SOURCES, .weight = 0.3, .reason = reason};
