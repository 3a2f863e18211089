#include "suite/reach.h"

#include "source/units.h"

#include <string.h>

/* False if the edit is not within a function that is known to have run. */
static bool mark_places(Suite *suite, const char *file, Span edit, bool *places) {
    const SourceFile *source = shelf_get(&suite->shelf, file);
    const Node *function = source ? function_holding(source, edit) : NULL;
    if (!function)
        return false;
    long first = source_line_at(source, function->span.start);
    long last = source_line_at(source, function->span.end);
    bool has_run = false;
    for (size_t i = 0; i < suite->survey.places.count; i++) {
        const Place *place = &suite->survey.places.items[i];
        if (first <= place->line && place->line <= last && strcmp(place->file, file) == 0)
            places[i] = has_run = true;
    }
    return has_run;
}

static bool covers_any(const Indexes *covered, const bool *places) {
    for (size_t i = 0; i < covered->count; i++)
        if (places[covered->items[i]])
            return true;
    return false;
}

static bool *work_out(Suite *suite, const Patch *patch, Arena *scratch) {
    const Survey *survey = &suite->survey;
    bool *places = ARENA_NEW(scratch, bool, survey->places.count);
    for (const FilePatch *part = patch->items; part < patch->items + patch->count; part++)
        for (size_t i = 0; i < part->edits.count; i++)
            if (!mark_places(suite, part->file, part->edits.items[i].span, places))
                return NULL;
    bool *tests = ARENA_NEW(suite->arena, bool, survey->tests.count);
    for (size_t i = 0; i < survey->tests.count; i++)
        tests[i] =
            covers_any(&survey->tests.items[i].covered, places) || covers_any(&survey->tests.items[i].earlier, places);
    return tests;
}

/* Patches to the same functions share one answer. */
const bool *reach_of(Suite *suite, const Patch *patch) {
    Arena scratch = {0};
    Buf key = {.arena = &scratch};
    for (const FilePatch *part = patch->items; part < patch->items + patch->count; part++) {
        const SourceFile *source = shelf_get(&suite->shelf, part->file);
        for (size_t i = 0; i < part->edits.count; i++) {
            const Node *function = source ? function_holding(source, part->edits.items[i].span) : NULL;
            buf_format(&key, "%p ", (const void *)function);
        }
    }
    const bool **answer = map_find(&suite->reaches, buf_str(&key));
    if (!answer) {
        answer = ARENA_NEW(suite->arena, const bool *, 1);
        *answer = work_out(suite, patch, &scratch);
        *map_slot(suite->arena, &suite->reaches, str_copy(suite->arena, buf_str(&key))) = answer;
    }
    arena_release(&scratch);
    return *answer;
}
