#include "base/clock.h"
#include "base/interrupt.h"
#include "issue/dossier.h"
#include "issue/mentions.h"
#include "issue/wording.h"

#include <string.h>

const char *const rank_by_names[RANK_BY_COUNT] = {"model", "embedding"};

/* Of the time for a repair, the model may spend one part in so many on where the fault is. */
enum { SHARE_OF_LOCATING = 2 };

static bool retrieve(Dossier *dossier, Error *err) {
    Arena *arena = dossier->arena;
    const MendingSettings *settings = dossier->settings;
    IssueFindings *out = dossier->out;
    dossier_tell(dossier, "reading the sources");
    IndexSettings indexing = {&settings->suite.plan, &settings->parts->languages, dossier->issue->cache,
                              settings->suite.jobs, &dossier->notes};
    if (!index_open(arena, &indexing, &out->index, err))
        return false;
    dossier->query.pins = settings->pins;
    wording_add_terms(arena, &dossier->report, &dossier->query);
    mentions_add_spots(arena, &out->index, &dossier->report, &dossier->query);
    if (dossier->issue->runs_snippets && !snippets_run(dossier, err))
        return false;
    return ranking_of(arena, &out->index, &dossier->query, &out->ranking, err);
}

static void add_location(Dossier *dossier, Location location) {
    locations_add_once(dossier->arena, &dossier->out->mending.locations, location);
}

/* The lines that the model blames go first, with the best score there is. */
static void list_locations(Dossier *dossier, const Locations *blamed) {
    const Leads *elements = &dossier->out->ranking.elements;
    for (size_t i = 0; i < blamed->count; i++) {
        Location location = blamed->items[i];
        location.score = elements->items[0].score;
        add_location(dossier, location);
    }
    LineLeads lines = lines_ranked(dossier->arena, dossier->settings->suite.plan.project, &dossier->query, elements);
    for (const LineLead *each = lines.items; each < lines.items + lines.count; each++) {
        const Lead *lead = each->lead;
        const char *element = element_name(lead->entry, lead->element);
        add_location(dossier,
                     (Location){lead->entry->file, element, lead->reason, each->line, each->score, each->source});
    }
    const Locations *all = &dossier->out->mending.locations;
    for (const Location *each = all->items; each < all->items + all->count; each++)
        LIST_PUSH(dossier->arena, &dossier->told.suspects,
                  (Suspect){.file = each->file,
                            .score = each->score / all->items[0].score,
                            .line = each->line,
                            .reason = each->reason});
}

static Desk *desk_of_the_best(Dossier *dossier) {
    const IssueFindings *out = dossier->out;
    const Leads *elements = &out->ranking.elements;
    return dossier_desk(dossier, (elements->count ? elements->items[0].entry : out->index.entries.items)->language);
}

static bool has_pinned_line(const Pins *pins) {
    return pins->count && pins->items[0].line;
}

static void locate(Dossier *dossier) {
    const MendingSettings *settings = dossier->settings;
    Locations blamed = {0};
    if (dossier->model && strings_contain(&settings->locators, "model") && !has_pinned_line(&settings->pins)) {
        int64_t share_ms = clock_left_ms(dossier->deadline) / (settings->only_locates ? 1 : SHARE_OF_LOCATING);
        int64_t deadline = clock_now_ms() + share_ms;
        explaining_rank(dossier, deadline);
        if (dossier->out->ranking.elements.count && clock_left_ms(deadline)) {
            Desk *desk = desk_of_the_best(dossier);
            Reasoning reasoning = explaining_lines(dossier, desk);
            dossier->out->mending.explanation = reasoning.explanation;
            blamed = locations_of_suspects(&desk->shelf, desk->task.language, &reasoning.suspects);
        }
    }
    list_locations(dossier, &blamed);
}

static bool investigate(Dossier *dossier, Error *err) {
    if (!retrieve(dossier, err))
        return false;
    locate(dossier);
    Desk *desk = desk_of_the_best(dossier);
    Mending *mending = &dossier->out->mending;
    mending->language = desk->task.language->name;
    bool ok = dossier->settings->only_locates || interrupt_is_pending() || patching_run(dossier, desk, err);
    mending->report_title = str_copy(dossier->arena, str_trim(dossier->report.lines.items[0].text)).data;
    dossier->out->reproduced_by = dossier->reproduction.by;
    dossier->out->reproduction = dossier->reproduction.example.code;
    return ok;
}

bool issue_run(Arena *arena, const IssueSettings *issue, const MendingSettings *settings, IssueFindings *out,
               Error *err) {
    *out = (IssueFindings){0};
    Dossier dossier = {.arena = arena, .issue = issue, .settings = settings, .out = out};
    dossier.deadline = clock_now_ms() + settings->budget_ms;
    if (!report_parse(arena, issue->report, &dossier.report, err))
        return error_wrap(err, "cannot use the report");
    dossier.told.text = dossier.report.opening;
    dossier.model = model_open(arena, &settings->model, &dossier.notes, settings->model_watch);
    if (dossier.model)
        model_set_deadline(dossier.model, dossier.deadline);
    bool ok = investigate(&dossier, err);
    dossier_close_desks(&dossier);
    for (size_t i = 0; i < out->mending.notes.count; i++)
        dossier_note(&dossier, "%s", out->mending.notes.items[i]);
    out->mending.notes = dossier.notes;
    out->mending.transcript = model_transcript(dossier.model);
    return ok;
}
