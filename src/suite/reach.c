#include "suite/reach.h"

#include "source/nodes.h"
#include "source/tokens.h"
#include "source/units.h"

#include <string.h>

/* What an edit changes: one function's body, or all the predicates of one name. Neither, if that is not known. */
typedef struct {
    const SourceFile *source;
    const Node *function;
    Str predicate;
} Target;
typedef LIST(Target) Targets;

/* Empty unless the text begins as `name(`. */
static Str name_of_clause(Str text) {
    text = str_trim(text);
    size_t length = 0;
    while (length < text.len && is_word_byte(text.data[length]))
        length++;
    return str_slice(text, 0, str_starts(str_skip(text, length), "(") ? length : 0);
}

static bool is_one_clause(Str text) {
    text = str_trim(text);
    return str_ends(text, ".") && !memchr(text.data, '.', text.len - 1);
}

/* For an edit among the arguments of a head, and for one that adds or drops a whole clause. */
static Str predicate_edited(const SourceFile *source, const Edit *edit) {
    for (const Node *clause = node_first(source->root); clause; clause = node_next(clause)) {
        if (edit->span.end <= clause->span.start || edit->span.start >= clause->span.end)
            continue;
        const Node *head = node_child(clause, ROLE_PARAMETERS);
        Str name = name_of_clause(clause->text);
        Str gone = str_trim(str_slice(source->text, edit->span.start, edit->span.end));
        bool is_in_head = head && edit->span.start > head->span.start + name.len && edit->span.end < head->span.end;
        bool is_dropped = edit->text.len == 0 && str_equal(gone, clause->text);
        return node_is(head, NODE_CALL) && (is_in_head || is_dropped) ? name : (Str){0};
    }
    return is_one_clause(edit->text) ? name_of_clause(edit->text) : (Str){0};
}

static Target target_of(Suite *suite, const char *file, const Edit *edit) {
    Target target = {.source = shelf_get(&suite->shelf, file)};
    if (target.source && suite->language->idioms->clauses)
        target.predicate = predicate_edited(target.source, edit);
    if (target.source && !target.predicate.len)
        target.function = function_holding(target.source, edit->span);
    return target;
}

static bool mark_function(const Survey *survey, const SourceFile *source, const Node *function, bool *places) {
    long first = source_line_at(source, function->span.start);
    long last = source_line_at(source, function->span.end);
    bool has_run = false;
    for (size_t i = 0; i < survey->places.count; i++) {
        const Place *place = &survey->places.items[i];
        if (first <= place->line && place->line <= last && strcmp(place->file, source->name) == 0)
            places[i] = has_run = true;
    }
    return has_run;
}

/* False if the target is not known to have run. */
static bool mark_places(const Survey *survey, const Target *target, bool *places) {
    if (!target->predicate.len)
        return target->function && mark_function(survey, target->source, target->function, places);
    bool has_run = false;
    for (const Node *clause = node_first(target->source->root); clause; clause = node_next(clause))
        if (str_equal(name_of_clause(clause->text), target->predicate))
            has_run = mark_function(survey, target->source, clause, places) || has_run;
    return has_run;
}

static bool covers_any(const Indexes *covered, const bool *places) {
    for (size_t i = 0; i < covered->count; i++)
        if (places[covered->items[i]])
            return true;
    return false;
}

static bool *work_out(Suite *suite, const Targets *targets, Arena *scratch) {
    const Survey *survey = &suite->survey;
    bool *places = ARENA_NEW(scratch, bool, survey->places.count);
    bool may_define = false;
    for (size_t i = 0; i < targets->count; i++) {
        if (!mark_places(survey, &targets->items[i], places))
            return NULL;
        may_define = may_define || targets->items[i].predicate.len;
    }
    bool *tests = ARENA_NEW(suite->arena, bool, survey->tests.count);
    for (size_t i = 0; i < survey->tests.count; i++) {
        const Test *test = &survey->tests.items[i];
        bool may_lack_it = may_define && test->result.status == TEST_CRASHED;
        tests[i] = may_lack_it || covers_any(&test->covered, places) || covers_any(&test->earlier, places);
    }
    return tests;
}

/* Patches to the same functions share one answer. */
const bool *reach_of(Suite *suite, const Patch *patch) {
    Arena scratch = {0};
    Buf key = {.arena = &scratch};
    Targets targets = {0};
    for (const FilePatch *part = patch->items; part < patch->items + patch->count; part++) {
        for (size_t i = 0; i < part->edits.count; i++) {
            Target target = target_of(suite, part->file, &part->edits.items[i]);
            LIST_PUSH(&scratch, &targets, target);
            buf_format(&key, "%p %p ", (const void *)target.source, (const void *)target.function);
            buf_add(&key, target.predicate);
        }
    }
    const bool **answer = map_find(&suite->reaches, buf_str(&key));
    if (!answer) {
        answer = ARENA_NEW(suite->arena, const bool *, 1);
        *answer = work_out(suite, &targets, &scratch);
        *map_slot(suite->arena, &suite->reaches, str_copy(suite->arena, buf_str(&key))) = answer;
    }
    arena_release(&scratch);
    return *answer;
}
