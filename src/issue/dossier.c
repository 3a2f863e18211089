#include "issue/dossier.h"

#include <stdarg.h>
#include <stdio.h>

void dossier_note(Dossier *dossier, const char *format, ...) {
    char text[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    strings_add_once(dossier->arena, &dossier->notes, text);
}

void dossier_tell(const Dossier *dossier, const char *stage) {
    dossier->settings->listener.tell(dossier->settings->listener.self, stage, NULL);
}

Desk *dossier_desk(Dossier *dossier, const Language *language) {
    for (size_t i = 0; i < dossier->desks.count; i++)
        if (dossier->desks.items[i]->task.language == language)
            return dossier->desks.items[i];
    Arena *arena = dossier->arena;
    Desk *desk = ARENA_NEW(arena, Desk, 1);
    desk->plan = dossier->settings->suite.plan;
    const Entries *entries = &dossier->out->index.entries;
    for (size_t i = 0; i < entries->count; i++)
        if (entries->items[i].language == language)
            LIST_PUSH(arena, &desk->plan.sources, entries->items[i].file);
    const Grammar *grammar = language_grammar(arena, language, &desk->plan);
    desk->shelf = (Shelf){.arena = arena, .project = desk->plan.project, .grammar = grammar};
    desk->evidence.sources = desk->plan.sources;
    desk->task = (Task){.project = desk->plan.project,
                        .language = language,
                        .evidence = &desk->evidence,
                        .shelf = &desk->shelf,
                        .given = dossier->settings->given,
                        .plan = desk->plan.command[0] ? &desk->plan : NULL,
                        .model = dossier->model,
                        .notes = &dossier->notes,
                        .report = &dossier->told};
    LIST_PUSH(arena, &dossier->desks, desk);
    return desk;
}

void dossier_close_desks(const Dossier *dossier) {
    for (size_t i = 0; i < dossier->desks.count; i++)
        grammar_close(dossier->desks.items[i]->shelf.grammar);
}

Suspects dossier_suspects(Dossier *dossier, Desk *desk, const Leads *leads) {
    LineLeads lines = lines_ranked(dossier->arena, desk->plan.project, &dossier->query, leads);
    Suspects suspects = {0};
    for (const LineLead *each = lines.items; each < lines.items + lines.count; each++)
        if (each->lead->entry->language == desk->task.language)
            LIST_PUSH(dossier->arena, &suspects,
                      (Suspect){.file = each->source->name,
                                .span = source_line_span(each->source, each->line),
                                .score = each->score,
                                .line = each->line});
    return suspects;
}
