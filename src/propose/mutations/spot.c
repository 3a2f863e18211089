#include "propose/mutations/spot.h"

#include "propose/mutations/definite.h"
#include "propose/mutations/types.h"
#include "propose/mutations/usage.h"
#include "propose/mutations/writing.h"
#include "source/layout.h"

#include <math.h>

/* How likely a mistake is to have been made at each of its likes too, beside being made once. */
static const double REPEATED_IN_UNIT = 0.5;
static const double REPEATED_IN_FUNCTION = 0.4;
/* What a prior is multiplied by, at most, for making a line like the project's others. */
static const double GAIN_OF_A_HABIT = 4;
static const double SET_FOR_MANY_USES = 0.8;

bool spot_wants(const Spot *spot, double prior) {
    return prior >= spot->least && prior < spot->most;
}

/* A change to a value that is used many times has many effects, of which the tests check few. */
static double plausibility(const Spot *spot, const Edit *edit) {
    double habit = pow(GAIN_OF_A_HABIT, habits_gain(spot->arena, &spot->pantry->habits, spot->source, edit));
    const Node *setting = node_at(spot->source->root, edit->span);
    while (setting && !unit_is(setting) && setting->kind != NODE_INITIALISED && setting->kind != NODE_ASSIGN)
        setting = setting->parent;
    const Node *name = setting && !unit_is(setting) ? node_first(setting) : NULL;
    double uses = 0;
    for (const Node *node = node_end(spot->unit); name && spot->function && node < node_end(spot->function); node++)
        uses += str_equal(node->text, name->text);
    return uses > 1 ? habit * SET_FOR_MANY_USES : habit;
}

static void offer(const Spot *spot, const Edit *edits, size_t count, Candidate candidate) {
    if (!spot_wants(spot, candidate.prior))
        return;
    Arena *keep = spot->pantry->arena;
    Edit *own = ARENA_NEW(keep, Edit, count);
    size_t kept = 0;
    for (const Edit *edit = edits; edit < edits + count; edit++)
        if (!str_equal(edit->text, str_slice(spot->source->text, edit->span.start, edit->span.end)))
            own[kept++] =
                (Edit){edit->span,
                       str_copy(keep, write_qualified(spot, layout_requoted(spot->arena, spot->source->root, *edit)))};
    if (!edits_sort(&(Edits){own, kept, kept}))
        return;
    for (size_t i = 0; i < kept; i++)
        if (spot->confines && !span_contains(spot->confines->span, own[i].span))
            return;
    if (kept == 0 || (spot->facts && definite_refuses(spot, &own[0])))
        return;

    FilePatch *part = ARENA_NEW(keep, FilePatch, 1);
    *part = (FilePatch){spot->source->name, spot->source->text, {own, kept, kept}};
    candidate.patch = (Patch){part, 1, 1};
    candidate.family = spot->family;
    candidate.mistake = spot->mistake;
    candidate.prior *= plausibility(spot, &own[0]) * usage_gain(spot, own, kept);
    candidate.promise = candidate.prior * spot->urgent_weight;
    candidate.prior *= spot->prior_weight;
    LIST_PUSH(keep, spot->out, candidate);
}

void offer_edits(const Spot *spot, const Edit *edits, size_t count, double prior, const char *summary) {
    offer(spot, edits, count, (Candidate){.prior = prior, .summary = summary});
}

void offer_together(const Spot *spot, const Edits *edits, double prior, const char *summary) {
    offer(spot, edits->items, edits->count, (Candidate){.prior = prior, .summary = summary, .is_compound = true});
}

void offer_text(const Spot *spot, Span span, Str text, double prior, const char *summary) {
    offer_edits(spot, &(Edit){span, text}, 1, prior, summary);
}

void offer_term(const Spot *spot, const Node *node, Term term, double prior, const char *summary) {
    if (spot_wants(spot, prior) && !type_is_refused(spot, node, term.type))
        offer_text(spot, node->span, term_within(spot, term, grip_around(spot, node)), prior, summary);
}

static bool is_like(const Node *node, const Node *token) {
    return node->kind == token->kind && node->role == token->role && node->parent->kind == token->parent->kind &&
           str_equal(node->text, token->text);
}

/* They are one idea, so they are not cut down to those that the tests happen to notice. */
static void offer_likes(const Spot *spot, const Nodes *nodes, const Node *token, Str text, double prior) {
    Edits edits = {0};
    for (size_t i = 0; i < nodes->count; i++)
        if (is_like(nodes->items[i], token))
            LIST_PUSH(spot->arena, &edits, (Edit){nodes->items[i]->span, text});
    if (edits.count > 1)
        offer_edits(spot, edits.items, edits.count, prior, "make the same change in several places");
}

void offer_everywhere(const Spot *spot, const Node *token, Str text, double prior, const char *summary) {
    offer_text(spot, token->span, text, prior, summary);
    if (spot_wants(spot, prior * REPEATED_IN_UNIT))
        offer_likes(spot, &spot->nodes, token, text, prior * REPEATED_IN_UNIT);
    if (!spot->function || !spot_wants(spot, prior * REPEATED_IN_FUNCTION))
        return;
    Nodes all = {0};
    for (const Node *node = spot->function; node < node_end(spot->function); node++)
        LIST_PUSH(spot->arena, &all, node);
    offer_likes(spot, &all, token, text, prior * REPEATED_IN_FUNCTION);
}
