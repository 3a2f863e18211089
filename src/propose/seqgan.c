/* Each suspect line gets the writer's likeliest scripts, down to the round's floor. The fitness of a patch is the share
 * of the tests that it passes, and those that help are bred with the writer's other lines. */
#include "propose/seqgan.h"

#include "base/interrupt.h"
#include "base/path.h"
#include "learn/restoring.h"
#include "learn/trained.h"
#include "nn/beam.h"
#include "propose/breeding.h"
#include "propose/guesses.h"
#include "propose/mutations.h"
#include "source/lines.h"
#include "source/units.h"

#include <math.h>

enum { MOST_SUSPECTS = 200, WIDEST_BEAM = 3000, MOST_IN_A_ROUND = 20000, MOST_CHECKED_BYTES = 16 << 10 };
/* Each patch for a paused program costs a fork of it. */
enum { MOST_LIVE_SUSPECTS = 3, MOST_LIVE_LINES = 12 };
static const double LEAST_LIVE_CHANCE = 0.003;
/* The writer's chances are those of undoing a mistake like the seeded ones, which real ones often are not. */
static const double TRUST = 0.1;
/* A crash alone says nothing of what was wanted, and nearly any change to its line stops it. */
static const double TRUST_FOR_A_CRASH = 0.02;
/* A line is searched again only for scripts that are this much less likely. */
static const double DEEPENING = 0.2;

static const char FAMILY[] = "seqgan";

/* One suspect line, and how far it has been worked. */
typedef struct {
    const SourceFile *source;
    const Node *unit;
    const Line *line; /* NULL if it cannot be rewritten */
    Subject subject;
    double first_weight;
    double least; /* all scripts with this chance or more have been proposed */
} Target;

typedef struct {
    Arena *arena;
    const Task *task;
    bool is_ready;
    Trained trained;
    Map readings; /* by file */
    Map targets;  /* by the bytes of a unit's address */
    Breeder breeder;
} Writer;

static const Reading *reading_for(Writer *writer, const SourceFile *source) {
    void **slot = map_slot(writer->arena, &writer->readings, str_from(source->name));
    if (!*slot)
        *slot = (void *)reading_of(writer->arena, writer->task->language, source);
    return *slot;
}

static Target *target_of(Writer *writer, const SourceFile *source, const Node *unit, double weight) {
    Target *target = map_find(&writer->targets, (Str){(const char *)&unit, sizeof unit});
    if (target)
        return target;
    const Reading *reading = reading_for(writer, source);
    target = ARENA_NEW(writer->arena, Target, 1);
    *target = (Target){source, unit, reading_line(reading, unit), .first_weight = weight, .least = INFINITY};
    *map_slot(writer->arena, &writer->targets, (Str){(const char *)&target->unit, sizeof unit}) = target;
    if (target->line) {
        Range hole = target->line->range;
        Slip slip = {.reading = reading, .hole = hole, .wrong = reading_words(writer->arena, reading, hole)};
        subject_set(&target->subject, &writer->trained.vocabulary, &slip);
    }
    return target;
}

/* What is parsed to see whether an edit keeps the syntax: the most around the unit that is quick to. */
static Span checked_span(const Target *target) {
    const Node *region = target->unit;
    for (const Node *node = region; node->parent && node->text.len <= MOST_CHECKED_BYTES; node = node->parent) {
        region = unit_is(node) ? node : region;
        if (node->kind == NODE_FUNCTION)
            break;
    }
    Str text = target->source->text;
    return (Span){line_start(text, region->span.start), line_next(text, region->span.end - 1)};
}

static size_t errors_with(Arena *scratch, const Writer *writer, const Target *target, Edit edit) {
    Span span = checked_span(target);
    edit.span = (Span){edit.span.start - span.start, edit.span.end - span.start};
    Str text = edits_apply(scratch, str_slice(target->source->text, span.start, span.end), &(Edits){&edit, 1, 1});
    return tree_count_errors(writer->task->shelf->grammar, text);
}

static Candidate candidate_for(const Writer *writer, const Target *target, Edit edit) {
    Arena *arena = writer->arena;
    FilePatch part = {.file = target->source->name, .before = target->source->text};
    LIST_PUSH(arena, &part.edits, (Edit){edit.span, str_copy(arena, edit.text)});
    Candidate candidate = {.family = FAMILY, .summary = "rewrite a line as the trained model would"};
    candidate.mistake = "a line is not as such lines usually are";
    LIST_PUSH(arena, &candidate.patch, part);
    if (task_is_live(writer->task))
        candidate.alarm = guess_from_patch(arena, writer->task, &candidate.patch).alarm;
    return candidate;
}

static double trust_for(const Task *task) {
    return task_is_live(task) || task_has_only_a_crash(task) ? TRUST_FOR_A_CRASH : TRUST;
}

static void write_lines(const Writer *writer, Target *target, double least, double weight, Candidates *out) {
    const Task *task = writer->task;
    Arena scratch = {0};
    BeamLimits limits = {least, WIDEST_BEAM, MOST_SCRIPT_SYMBOLS};
    Completions scripts = beam_search(&scratch, &writer->trained.writer, &target->subject, limits);
    size_t most = out->count + (task_is_live(task) ? MOST_LIVE_LINES : scripts.count);
    Span start = {target->unit->span.start, target->unit->span.start};
    size_t errors = errors_with(&scratch, writer, target, (Edit){start, str_from("")});
    for (const Completion *each = scripts.items; each < scripts.items + scripts.count && out->count < most; each++) {
        Edit edit;
        if (each->chance >= target->least ||
            !restoring_edit(&scratch, task->language->idioms, target->source->text, target->line, each->draft, &edit) ||
            errors_with(&scratch, writer, target, edit) > errors)
            continue;
        Candidate candidate = candidate_for(writer, target, edit);
        candidate.prior = each->chance * trust_for(task) * target->first_weight;
        candidate.promise = each->chance * trust_for(task) * weight;
        LIST_PUSH(writer->arena, out, candidate);
    }
    target->least = least;
    arena_release(&scratch);
}

static void write_at_suspects(Writer *writer, const Round *round, Candidates *out) {
    const Task *task = writer->task;
    size_t count = MIN(round->suspects.count, task_is_live(task) ? MOST_LIVE_SUSPECTS : MOST_SUSPECTS);
    for (size_t i = 0; i < count && out->count < MOST_IN_A_ROUND && !interrupt_is_pending(); i++) {
        const Suspect *suspect = &round->suspects.items[i];
        const SourceFile *source = shelf_get(task->shelf, suspect->file);
        const Node *unit = source ? unit_of(node_at(source->root, suspect->span)) : NULL;
        if (!unit || suspect->score <= 0)
            continue;
        double weight = suspect_weight(&round->suspects, i);
        Target *target = target_of(writer, source, unit, weight);
        weight = MAX(weight, target->first_weight);
        double least = task_is_live(task) ? LEAST_LIVE_CHANCE : round->floor / (weight * trust_for(task));
        if (target->line && least < MIN(target->least, 1))
            write_lines(writer, target, MIN(least, target->least * DEEPENING), weight, out);
    }
}

static Writer *writer_open(Arena *arena, const Task *task, bool is_alone) {
    Writer *writer = ARENA_NEW(arena, Writer, 1);
    *writer = (Writer){.arena = arena, .task = task, .breeder = {.arena = arena, .only_family = FAMILY}};
    const char *path = task->store ? trained_path(arena, task->store, task->language) : NULL;
    Error err;
    if (path && path_exists(path)) {
        writer->is_ready = trained_load(arena, path, task->language, &writer->trained, &err) && matrix_load(&err);
        if (!writer->is_ready)
            task_note(arena, task, str_format(arena, "the trained model was not used: %s", err.text));
    } else if (is_alone) {
        task_note(arena, task,
                  str_format(arena, "'seqgan' has no model for %s here; 'darn train' makes one", task->language->name));
    }
    return writer;
}

static bool propose(Arena *arena, const Task *task, const Round *round, Candidates *out, Error *err) {
    (void)err;
    if (task->evidence->diagnostics.count)
        return true;
    if (!*round->memory)
        *round->memory = writer_open(arena, task, round->is_alone);
    Writer *writer = *round->memory;
    if (!writer->is_ready)
        return true;
    if (!task_is_live(task) && !task_has_only_a_crash(task))
        breeding_propose(&writer->breeder, round, out);
    write_at_suspects(writer, round, out);
    return true;
}

const Generator generator_seqgan = {.name = FAMILY, .needs = EVIDENCE_FAILURE, .propose = propose};
