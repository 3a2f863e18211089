#include "report/issue.h"

#include "report/json.h"
#include "report/page.h"

enum { SHOWN_LEADS = 5, MOST_LISTED = 100 };

static const char *name_of(Arena *arena, const Lead *lead) {
    if (!lead->element)
        return lead->entry->file;
    const char *name = element_name(lead->entry, lead->element);
    if (!name[0])
        return str_format(arena, "%s, the top level", lead->entry->file);
    return str_format(arena, "%s:%u %s", lead->entry->file, lead->element->head_line, name);
}

static void report_leads(Buf *page, const char *heading, const Leads *leads) {
    page_line(page, "%s", heading);
    for (size_t i = 0; i < MIN(leads->count, SHOWN_LEADS); i++) {
        const Lead *lead = &leads->items[i];
        page_line(page, "%2zu. %s  (%.2f)", i + 1, name_of(page->arena, lead), lead->score);
        page_line(page, "    %s", lead->reason);
        if (lead->explanation)
            page_line(page, "    the model says: %s", lead->explanation);
    }
    buf_add_char(page, '\n');
}

void report_ranking(Buf *page, const Ranking *ranking) {
    report_leads(page, "Files", &ranking->files);
    report_leads(page, "Classes, functions and globals", &ranking->elements);
    page_line(page, "Lines");
}

void report_reproduction(Buf *page, const IssueFindings *findings) {
    if (findings->reproduced_by != REPRODUCED_BY_MODEL)
        return;
    page_field(page, "its test", "the model wrote it, so read it too");
    page_block(page, "    ", findings->reproduction);
}

static json_t *lead_json(Arena *arena, const Lead *lead) {
    static const char *const kinds[ELEMENT_KIND_COUNT] = {"rest", "class", "function", "global"};
    json_t *object = json_pack("{s:o}", "file", json_text(arena, lead->entry->file));
    const Element *element = lead->element;
    if (element) {
        json_object_set_new(object, "element", json_text(arena, element_name(lead->entry, element)));
        json_object_set_new(object, "kind", json_string(kinds[element->kind]));
        json_object_set_new(object, "line", json_integer(MAX(element->head_line, 1)));
        json_object_set_new(object, "last_line", json_integer(element->last_line));
    }
    json_object_set_new(object, "score", json_real(lead->score));
    json_object_set_new(object, "reason", json_text(arena, lead->reason));
    json_object_set_new(object, "explanation", json_text(arena, lead->explanation));
    return object;
}

static json_t *leads_json(Arena *arena, const Leads *leads) {
    json_t *list = json_array();
    for (size_t i = 0; i < MIN(leads->count, MOST_LISTED); i++)
        json_array_append_new(list, lead_json(arena, &leads->items[i]));
    return list;
}

static json_t *reproduction_json(Arena *arena, const IssueFindings *findings) {
    if (findings->reproduced_by == REPRODUCED_BY_NOTHING)
        return json_null();
    return json_pack("{s:s, s:o}", "by", findings->reproduced_by == REPRODUCED_BY_MODEL ? "model" : "example", "code",
                     json_text(arena, str_copy(arena, findings->reproduction).data));
}

void report_json_add_issue(Arena *arena, const IssueFindings *findings, json_t *object) {
    const Index *index = &findings->index;
    json_object_set_new(object, "files", leads_json(arena, &findings->ranking.files));
    json_object_set_new(object, "elements", leads_json(arena, &findings->ranking.elements));
    json_object_set_new(object, "reproduction", reproduction_json(arena, findings));
    json_object_set_new(object, "index",
                        json_pack("{s:I, s:I, s:I}", "files", (json_int_t)index->entries.count, "lines",
                                  (json_int_t)index->lines, "read", (json_int_t)index->fresh));
}
