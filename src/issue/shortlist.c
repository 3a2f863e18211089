/* The files that a model reads: the best by retrieval, the nearest by embedding, and its own picks from the paths. */
#include "issue/dossier.h"
#include "issue/mentions.h"
#include "model/consult.h"
#include "model/embeddings.h"

#include <string.h>

enum { OF_EACH_KIND = 3, MOST_OUTLINE_BYTES = 700, SHARE_OF_THE_PATHS = 3 };

const char *shortlist_outline(Arena *arena, const Ranking *ranking, const Entry *entry) {
    Buf text = {.arena = arena};
    buf_format(&text, "%s defines:", entry->file);
    const Leads *elements = &ranking->elements;
    for (const Lead *lead = elements->items; lead < elements->items + elements->count; lead++)
        if (lead->entry == entry && lead->element->kind != ELEMENT_REST && text.len < MOST_OUTLINE_BYTES)
            buf_format(&text, " %s", element_name(entry, lead->element));
    return buf_str(&text).data;
}

static void add_once(Arena *arena, Indexes *positions, size_t position) {
    for (size_t i = 0; i < positions->count; i++)
        if (positions->items[i] == position)
            return;
    LIST_PUSH(arena, positions, position);
}

static void add_nearest(Dossier *dossier, Indexes *shortlist) {
    Arena *arena = dossier->arena;
    const Ranking *ranking = &dossier->out->ranking;
    Strings outlines = {0};
    for (size_t i = 0; i < ranking->files.count; i++)
        LIST_PUSH(arena, &outlines, shortlist_outline(arena, ranking, ranking->files.items[i].entry));
    Indexes nearest = embeddings_rank(dossier->model, &dossier->issue->embedder, dossier->report.opening, &outlines);
    for (size_t i = 0; i < MIN(nearest.count, OF_EACH_KIND); i++)
        add_once(arena, shortlist, nearest.items[i]);
}

/* By position in the index: as many as there is room for, the best by retrieval first. */
static bool *files_to_show(const Dossier *dossier, size_t room) {
    const Entries *entries = &dossier->out->index.entries;
    const Leads *files = &dossier->out->ranking.files;
    bool *is_shown = ARENA_NEW(dossier->arena, bool, entries->count);
    size_t used = 0;
    for (size_t i = 0; i < files->count + entries->count && used < room; i++) {
        size_t position = i < files->count ? (size_t)(files->items[i].entry - entries->items) : i - files->count;
        used += is_shown[position] ? 0 : strlen(entries->items[position].file) + 1;
        is_shown[position] = true;
    }
    return is_shown;
}

static const char *paths_shown(const Dossier *dossier) {
    const Entries *entries = &dossier->out->index.entries;
    const bool *is_shown = files_to_show(dossier, dossier->model->brief_bytes / SHARE_OF_THE_PATHS);
    Buf text = {.arena = dossier->arena};
    for (size_t i = 0; i < entries->count; i++)
        if (is_shown[i])
            buf_format(&text, "%s\n", entries->items[i].file);
    return buf_str(&text).data;
}

/* Its reply is read for paths as a report is. */
static void add_picks(Dossier *dossier, Indexes *shortlist) {
    Arena *arena = dossier->arena;
    IssueFindings *out = dossier->out;
    Question question = {.prompt = "files", .samples = 1, .width = WIDTH_NONE};
    LIST_PUSH(arena, &question.fillings, (NamedText){"options", paths_shown(dossier)});
    Answers answers =
        consult(&dossier_desk(dossier, out->index.entries.items[0].language)->task, &(Suspects){0}, &question);
    Report reply;
    Query named = {0};
    Error ignored;
    if (answers.texts.count && report_parse(arena, str_from(answers.texts.items[0]), &reply, &ignored))
        mentions_add_spots(arena, &out->index, &reply, &named);
    Indexes picks = {0};
    for (size_t i = 0; i < named.spots.count && picks.count < OF_EACH_KIND; i++)
        add_once(arena, &picks, ranking_admit(arena, &out->ranking, named.spots.items[i].entry));
    for (size_t i = 0; i < picks.count; i++)
        add_once(arena, shortlist, picks.items[i]);
}

Indexes shortlist_files(Dossier *dossier) {
    Indexes shortlist = {0};
    for (size_t i = 0; i < MIN(dossier->out->ranking.files.count, OF_EACH_KIND); i++)
        LIST_PUSH(dossier->arena, &shortlist, i);
    if (dossier->query.pins.count || dossier->out->index.entries.count == shortlist.count)
        return shortlist;
    if (dossier->issue->embedder.spec)
        add_nearest(dossier, &shortlist);
    add_picks(dossier, &shortlist);
    return shortlist;
}
