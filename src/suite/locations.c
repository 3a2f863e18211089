#include "suite/locations.h"

#include <string.h>

#include "source/units.h"

static Location location_at(Shelf *shelf, const Language *language, const SourceFile *source, Span span) {
    const Node *unit = unit_of(node_at(source->root, span));
    const char *element = unit ? language_element(shelf->arena, language, unit) : "";
    return (Location){source->name, element, "", source_line_at(source, span.start), 1, source};
}

Locations locations_of_suspects(Shelf *shelf, const Language *language, const Suspects *suspects) {
    Arena *arena = shelf->arena;
    Locations locations = {0};
    Map seen = {0};
    for (const Suspect *suspect = suspects->items; suspect < suspects->items + suspects->count; suspect++) {
        const SourceFile *source = shelf_get(shelf, suspect->file);
        if (!source || suspect->score <= 0)
            continue;
        Location location = location_at(shelf, language, source, suspect->span);
        location.reason = suspect->reason;
        location.line = suspect->line ? suspect->line : location.line;
        location.score = suspect->score;
        void **slot = map_slot(arena, &seen, str_from(str_format(arena, "%ld %s", location.line, location.file)));
        if (!*slot)
            LIST_PUSH(arena, &locations, location);
        *slot = shelf;
    }
    return locations;
}

/* An edit may repeat what it replaces, and may begin among the blanks before a line's code or at the end of one. */
static Span first_change(const SourceFile *source, const Edit *edit) {
    size_t at = edit->span.start;
    while (at < edit->span.end && at - edit->span.start < edit->text.len &&
           source->text.data[at] == edit->text.data[at - edit->span.start])
        at++;
    Span code = source_line_span(source, source_line_at(source, at));
    if (code.start == code.end)
        return (Span){at, at};
    at = MIN(MAX(at, code.start), code.end - 1);
    return (Span){at, at + 1};
}

void locations_add_once(Arena *arena, Locations *locations, Location location) {
    for (size_t i = 0; i < locations->count; i++)
        if (locations->items[i].line == location.line && strcmp(locations->items[i].file, location.file) == 0)
            return;
    LIST_PUSH(arena, locations, location);
}

void locations_add_edited(Shelf *shelf, const Language *language, const Patch *patch, Locations *out) {
    for (const FilePatch *part = patch->items; part < patch->items + patch->count; part++) {
        const SourceFile *source = shelf_get(shelf, part->file);
        for (size_t i = 0; source && i < part->edits.count; i++) {
            Location location = location_at(shelf, language, source, first_change(source, &part->edits.items[i]));
            locations_add_once(shelf->arena, out, location);
        }
    }
}
