#include "report/training.h"

#include "base/text.h"
#include "report/page.h"

#include <math.h>

static const char *const end_names[] = {"finished", "out-of-time", "interrupted"};

static const char *counted(Arena *arena, size_t count, const char *noun) {
    return str_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static const char *lines_in_files(Arena *arena, size_t lines, size_t files) {
    return files ? str_format(arena, "%s in %s", counted(arena, lines, "line"), counted(arena, files, "file")) : NULL;
}

static int percent(double share) {
    return (int)(100 * share);
}

void report_training(Buf *page, const Training *training) {
    Arena *arena = page->arena;
    const Material *material = &training->material;
    if (training->end == TRAINING_FINISHED)
        page_line(page, "trained a model for %s", material->language->name);
    else
        page_line(page, "%s at %d%% of the training for %s; the same command goes on from there",
                  training->end == TRAINING_INTERRUPTED ? "interrupted" : "out of time", percent(training->share_done),
                  material->language->name);
    if (training->share_before > 0)
        page_field(page, "resumed", str_format(arena, "from %d%%", percent(training->share_before)));
    page_field(page, "code", lines_in_files(arena, material->own.count, material->own_files));
    page_field(page, "history",
               material->changes.count ? counted(arena, material->changes.count, "changed line") : NULL);
    page_field(page, "similar", lines_in_files(arena, material->similar.count, material->similar_files));
    if (isfinite(training->held_out_loss))
        page_field(page, "loss",
                   str_format(arena, "%.3f a symbol, on %s held out", training->held_out_loss,
                              counted(arena, material->held_out.count, "line")));
    page_field(page, "model", training->is_saved ? training->path : "not changed");
}

json_t *report_json_training(Arena *arena, const Training *training) {
    const Material *material = &training->material;
    json_t *object = json_pack("{s:s, s:s, s:s?, s:f, s:f}", "status", end_names[training->end], "language",
                               material->language->name, "model",
                               training->is_saved ? text_valid(arena, str_from(training->path)) : NULL, "resumed_from",
                               training->share_before, "done", training->share_done);
    const struct {
        const char *name;
        size_t count;
    } counts[] = {
        {"files", material->own_files},
        {"lines", material->own.count},
        {"changed_lines", material->changes.count},
        {"similar_files", material->similar_files},
        {"similar_lines", material->similar.count},
        {"likelihood_steps", training->steps[PHASE_LIKELIHOOD]},
        {"adversarial_steps", training->steps[PHASE_ADVERSARIAL]},
    };
    for (size_t i = 0; i < COUNT(counts); i++)
        json_object_set_new(object, counts[i].name, json_integer((json_int_t)counts[i].count));
    json_object_set_new(object, "loss",
                        isfinite(training->held_out_loss) ? json_real(training->held_out_loss) : json_null());
    return object;
}
