/* Reasoning-guided locating. The model reads each candidate by itself and says how it bears on the report. Then the
 * explanations are ranked, without the code. */
#include "base/clock.h"
#include "issue/dossier.h"
#include "model/choices.h"
#include "model/consult.h"
#include "model/embeddings.h"
#include "model/prose.h"

#include <string.h>

enum { FILES_LOOKED_INTO = 3, ELEMENTS_EXPLAINED = 6 };

static const char *title_of(Arena *arena, const Lead *lead) {
    if (!lead->element)
        return lead->entry->file;
    const char *name = element_name(lead->entry, lead->element);
    return str_format(arena, "%s in %s", name[0] ? name : "the top level", lead->entry->file);
}

static Leads leads_within(const Dossier *dossier, const Lead *subject) {
    const Leads *all = &dossier->out->ranking.elements;
    Leads within = {0};
    for (const Lead *lead = all->items; lead < all->items + all->count; lead++)
        if (lead->entry == subject->entry && (!subject->element || lead->element == subject->element))
            LIST_PUSH(dossier->arena, &within, *lead);
    return within;
}

static void explain(Dossier *dossier, Lead *lead) {
    Arena *arena = dossier->arena;
    Desk *desk = dossier_desk(dossier, lead->entry->language);
    Leads within = leads_within(dossier, lead);
    Suspects suspects = dossier_suspects(dossier, desk, &within);
    if (suspects.count == 0)
        return;
    Question question = {.prompt = "explain", .samples = 1, .width = lead->element ? WIDTH_DEFINITION : WIDTH_USUAL};
    LIST_PUSH(arena, &question.fillings, (NamedText){"location", title_of(arena, lead)});
    if (!lead->element)
        LIST_PUSH(arena, &question.fillings,
                  (NamedText){"options", shortlist_outline(arena, &dossier->out->ranking, lead->entry)});
    Answers answers = consult(&desk->task, &suspects, &question);
    if (answers.texts.count)
        lead->explanation = opening_prose(arena, str_from(answers.texts.items[0]));
}

static Indexes ranked_by_model(Dossier *dossier, const Language *language, const Strings *names,
                               const Strings *explanations) {
    Arena *arena = dossier->arena;
    Buf listed = {.arena = arena};
    size_t room = dossier->model->brief_bytes / (2 * explanations->count + 1);
    for (size_t i = 0; i < explanations->count; i++)
        buf_format(&listed, "%zu. %s\n", i + 1, clipped(arena, explanations->items[i], room));
    Question question = {.prompt = "rank", .samples = 1, .width = WIDTH_NONE};
    LIST_PUSH(arena, &question.fillings, (NamedText){"options", buf_str(&listed).data});
    Answers answers = consult(&dossier_desk(dossier, language)->task, &(Suspects){0}, &question);
    Indexes order = choices_ordered(arena, answers.texts.count ? answers.texts.items[0] : "", "ranking", names);
    if (answers.texts.count && !order.count && !dossier->model->settings->is_dry_run)
        model_note(dossier->model, "a ranking could not be read, so the earlier order stands");
    return order;
}

/* The positions of the candidates, best first; none if they could not all be explained, or not be ranked. */
static Indexes explain_and_rank(Dossier *dossier, const Leads *leads, const Indexes *candidates, int64_t deadline) {
    Arena *arena = dossier->arena;
    Strings names = {0};
    Strings explanations = {0};
    for (size_t i = 0; i < candidates->count; i++) {
        Lead *lead = &leads->items[candidates->items[i]];
        if (!clock_left_ms(deadline)) {
            model_note(dossier->model, "there was no time to have each suspect explained (see --budget)");
            return (Indexes){0};
        }
        explain(dossier, lead);
        LIST_PUSH(arena, &names, lead->element ? element_name(lead->entry, lead->element) : lead->entry->file);
        LIST_PUSH(
            arena, &explanations,
            str_format(arena, "%s: %s", title_of(arena, lead), lead->explanation ? lead->explanation : "(unknown)"));
    }
    if (candidates->count < 2 || dossier->model->is_spent)
        return (Indexes){0};
    Indexes order =
        dossier->issue->rank_by == RANK_BY_EMBEDDING
            ? embeddings_rank(dossier->model, &dossier->issue->embedder, dossier->report.opening, &explanations)
            : ranked_by_model(dossier, leads->items[0].entry->language, &names, &explanations);
    for (size_t i = 0; i < order.count; i++)
        order.items[i] = candidates->items[order.items[i]];
    return order;
}

/* The best of each of the first files, and then the best of the rest in them. */
static Indexes shortlist_elements(Arena *arena, const Ranking *ranking) {
    size_t files = MIN(ranking->files.count, FILES_LOOKED_INTO);
    size_t spare = ELEMENTS_EXPLAINED - files;
    bool has_one[FILES_LOOKED_INTO] = {0};
    Indexes shortlist = {0};
    for (size_t i = 0; i < ranking->elements.count; i++) {
        size_t file = 0;
        while (file < files && ranking->files.items[file].entry != ranking->elements.items[i].entry)
            file++;
        if (file == files || (has_one[file] && spare == 0))
            continue;
        spare -= has_one[file];
        has_one[file] = true;
        LIST_PUSH(arena, &shortlist, i);
    }
    return shortlist;
}

void explaining_rank(Dossier *dossier, int64_t deadline) {
    Arena *arena = dossier->arena;
    Ranking *ranking = &dossier->out->ranking;
    Indexes files = shortlist_files(dossier);
    if (files.count > 1) {
        Indexes order = explain_and_rank(dossier, &ranking->files, &files, deadline);
        ranking_promote_files(arena, ranking, &order);
    }
    Indexes elements = shortlist_elements(arena, ranking);
    Indexes order = explain_and_rank(dossier, &ranking->elements, &elements, deadline);
    ranking_promote_elements(arena, ranking, &order);
}

/* It is shown only the best element, so that its lines refine the ranking and cannot upset it. */
Reasoning explaining_lines(Dossier *dossier, Desk *desk) {
    const Lead *best = dossier->out->ranking.elements.items;
    Leads within = leads_within(dossier, best);
    Suspects suspects = dossier_suspects(dossier, desk, &within);
    const Locators *locators = &dossier->settings->parts->locators;
    Reasoning all = {0};
    for (size_t i = 0; i < locators->count && suspects.count; i++)
        if (locators->items[i]->reason)
            locators->items[i]->reason(dossier->arena, &desk->task, &suspects, &all);
    Reasoning kept = {.explanation = all.explanation};
    for (const Suspect *each = all.suspects.items; each < all.suspects.items + all.suspects.count; each++)
        if (strcmp(each->file, best->entry->file) == 0 && element_at(best->entry, each->line) == best->element)
            LIST_PUSH(dossier->arena, &kept.suspects, *each);
    return kept;
}
