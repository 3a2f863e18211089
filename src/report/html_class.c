#include "report/html.h"

#include "report/entry.h"
#include "report/tally.h"

static void add_statuses(Buf *out, const Tally *tally) {
    html_add(out, "<section class=\"statuses\"><div class=\"track\" role=\"img\" aria-label=\"%s\">",
             phrase_tally(out->arena, tally));
    for (size_t i = 0; i < TALLY_STATUSES; i++)
        html_add_bar(out, tally_statuses[i], (double)tally->counts[i], (double)tally->all);
    html_add(out, "</div><p>");
    for (size_t i = 0; i < TALLY_STATUSES; i++)
        html_add(out,
                 "<button class=\"badge\" data-status=\"%s\" data-only=\"%s\" aria-pressed=\"false\">%s %ld</button> ",
                 tally_statuses[i], tally_statuses[i], tally_statuses[i], (long)tally->counts[i]);
    html_add(out, "</p></section>\n");
}

static void add_kinds(Buf *out, const Tally *tally) {
    if (tally->kinds.count == 0)
        return;
    html_add(out, "<section class=\"kinds\"><h2>Mistakes by kind</h2>\n");
    for (const Kind *kind = tally->kinds.items; kind < tally->kinds.items + tally->kinds.count; kind++) {
        html_add(out,
                 "<button class=\"row\" data-only=\"%s\" aria-pressed=\"false\"><span>%s</span><span class=\"track\">",
                 kind->mistake, kind->mistake);
        html_add_bar(out, "stage", (double)kind->count, (double)tally->kinds.items[0].count);
        html_add(out, "</span><span class=\"number\">%ld</span></button>\n", (long)kind->count);
    }
    html_add(out, "</section>\n");
}

/* A submission's row and its details are one body, so that they are sorted and hidden together. */
static void add_submission(Buf *out, const json_t *entry) {
    Arena scratch = {0};
    Buf rows = {.arena = &scratch};
    const char *mistake = json_text_at(entry, "mistake");
    html_add(&rows,
             "<tbody data-groups=\"%s; %s\"><tr><th scope=\"row\"><button aria-expanded=\"false\">%s</button></th><td>",
             json_words_at(entry, "status"), json_words_at(entry, "mistake"), json_words_at(entry, "name"));
    html_add_badge(&rows, entry);
    html_add(
        &rows,
        "</td><td class=\"number\">%ld</td><td>%s</td><td><code>%s</code></td><td class=\"number\">%ld</td></tr>\n",
        json_count_at(entry, "failed"), mistake ? mistake : json_words_at(entry, "outcome"),
        entry_place(&scratch, entry), json_count_at(entry, "ms"));
    html_add(&rows, "<tr class=\"details\" hidden><td colspan=\"6\">");
    html_add_entry(&rows, entry, 3);
    html_add(&rows, "</td></tr></tbody>\n");
    buf_add(out, buf_str(&rows));
    arena_release(&scratch);
}

void html_add_class(Buf *out, const json_t *entries) {
    static const char *const columns[] = {"Name", "Status", "Failing", "Mistake", "Place", "ms"};
    Tally tally = tally_of(out->arena, entries);
    add_statuses(out, &tally);
    add_kinds(out, &tally);
    html_add(out, "<section class=\"submissions\"><h2>Submissions</h2>\n<table><thead><tr>");
    for (size_t i = 0; i < COUNT(columns); i++)
        html_add(out, "<th scope=\"col\"><button>%s</button></th>", columns[i]);
    html_add(out, "</tr></thead>\n");
    for (size_t i = 0; i < json_array_size(entries); i++)
        add_submission(out, json_array_get(entries, i));
    html_add(out, "</table></section>\n");
}
