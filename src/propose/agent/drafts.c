/* The agent's edits build on each other, and its patch is all of them together. */
#include "model/edits.h"
#include "propose/agent/work.h"

static void shelve_anew(Agent *agent) {
    agent->shelf = (Shelf){.arena = agent->arena, .project = &agent->project, .grammar = agent->task->shelf->grammar};
}

void drafts_reset(Agent *agent) {
    agent->project = *agent->task->project;
    agent->edited = (Strings){0};
    shelve_anew(agent);
}

static void put_text(Agent *agent, const char *file, Str text) {
    const SourceTexts *before = &agent->project.patched;
    SourceTexts texts = {0};
    LIST_PUSH(agent->arena, &texts, (SourceText){file, text});
    for (size_t i = 0; i < before->count; i++)
        if (!str_is(str_from(before->items[i].file), file))
            LIST_PUSH(agent->arena, &texts, before->items[i]);
    agent->project.patched = texts;
    if (!strings_contain(&agent->edited, file))
        LIST_PUSH(agent->arena, &agent->edited, file);
}

static void add_excerpt(Agent *agent, const char *file, size_t focus, Excerpts *excerpts) {
    Error ignored;
    const SourceFile *source = shelf_get(&agent->shelf, file);
    if (source && project_may_patch(agent->arena, &agent->project, file, &ignored))
        LIST_PUSH(agent->arena, excerpts, (Excerpt){source, {0, source->text.len}, MIN(focus, source->text.len)});
}

/* An edit that names no file is looked for in what was read last, and then in what the prompt showed. */
static Brief brief_of_drafts(Agent *agent) {
    Brief brief = agent->brief;
    brief.excerpts = (Excerpts){0};
    for (size_t i = agent->seen.count; i-- > 0;) {
        const Place *seen = &agent->seen.items[i];
        const SourceFile *source = shelf_get(&agent->shelf, seen->file);
        add_excerpt(agent, seen->file, source ? source_line_span(source, seen->line).start : 0, &brief.excerpts);
    }
    for (size_t i = 0; i < agent->brief.excerpts.count; i++) {
        const Excerpt *shown = &agent->brief.excerpts.items[i];
        add_excerpt(agent, shown->source->name, shown->focus, &brief.excerpts);
    }
    return brief;
}

bool drafts_edit(Agent *agent, const char *reply, Error *err) {
    Task task = *agent->task;
    task.project = &agent->project;
    task.shelf = &agent->shelf;
    Brief brief = brief_of_drafts(agent);
    Patch patch;
    if (!edits_read(agent->arena, &task, &brief, reply, &patch, err))
        return false;
    for (size_t i = 0; i < patch.count; i++)
        put_text(agent, patch.items[i].file, patch_after(agent->arena, &patch.items[i]));
    shelve_anew(agent);
    return true;
}

Patch drafts_patch(Agent *agent) {
    Patch patch = {0};
    for (size_t i = 0; i < agent->edited.count; i++) {
        const SourceFile *before = shelf_get(agent->task->shelf, agent->edited.items[i]);
        const SourceFile *after = shelf_get(&agent->shelf, agent->edited.items[i]);
        if (before && after)
            patch_add_change(agent->arena, &patch, before->name, before->text, after->text);
    }
    return patch;
}
