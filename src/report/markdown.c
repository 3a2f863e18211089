/* A summary for a pull request. All that comes from a project is set as code, where nothing is a link or a mention. */
#include "base/text.h"
#include "report/documents.h"
#include "report/entry.h"
#include "report/page.h"
#include "report/tally.h"

/* GitHub refuses a comment of over 65,536 characters. */
enum { MOST_BYTES = 60000, LEAST_FENCE = 3, SHOWN_KINDS = 20 };

static const char *fence_for(Arena *arena, const char *text, size_t least) {
    size_t run = 0;
    size_t length = least;
    for (; *text; text++) {
        run = *text == '`' ? run + 1 : 0;
        length = MAX(length, run + 1);
    }
    Buf fence = {.arena = arena};
    while (fence.len < length)
        buf_add_char(&fence, '`');
    return buf_str(&fence).data;
}

static const char *as_code(Arena *arena, const char *text) {
    const char *line = text_printable(arena, str_from(text));
    const char *fence = fence_for(arena, line, 1);
    const char *margin = fence[1] ? " " : "";
    return line[0] ? str_format(arena, "%s%s%s%s%s", fence, margin, line, margin, fence) : "";
}

static void add_item(Buf *out, const char *label, const char *text) {
    if (text && text[0])
        buf_format(out, "- %s: %s\n", label, as_code(out->arena, text));
}

static Str entry_text(Arena *arena, const json_t *entry, const char *heading) {
    Buf out = {.arena = arena};
    const json_t *repair = json_object_get(entry, "repair");
    buf_format(&out, "%s %s is %s\n\n", heading, as_code(arena, json_words_at(entry, "name")),
               as_code(arena, json_words_at(entry, "status")));
    add_item(&out, "outcome", json_text_at(entry, "outcome"));
    add_item(&out, "error", json_text_at(entry, "error"));
    add_item(&out, entry_is(entry, ENTRY_UNREPAIRED) ? "suspect" : "place", entry_place(arena, entry));
    add_item(&out, "mistake", json_text_at(entry, "mistake"));
    add_item(&out, "patch", json_text_at(repair, "summary"));
    add_item(&out, "confidence", json_text_at(repair, "confidence"));
    const json_t *evidence = json_object_get(entry, "evidence");
    for (size_t i = 0; i < json_array_size(evidence); i++) {
        const json_t *row = json_array_get(evidence, i);
        add_item(&out, "evidence",
                 str_format(arena, "%s: %s", json_words_at(row, "label"), json_words_at(row, "text")));
    }
    if (json_text_at(repair, "diff")) {
        Buf diff = {.arena = arena};
        page_block(&diff, "", str_from(json_text_at(repair, "diff")));
        const char *fence = fence_for(arena, buf_str(&diff).data, LEAST_FENCE);
        buf_format(&out, "\n%sdiff\n%s%s\n", fence, buf_str(&diff).data, fence);
    }
    buf_add_char(&out, '\n');
    return buf_str(&out);
}

void document_markdown(Buf *out, const Document *document) {
    Arena *arena = out->arena;
    if (document->is_batch) {
        Tally tally = tally_of(arena, document->entries);
        buf_format(out, "## darn: %s\n\n", phrase_tally(arena, &tally));
        for (size_t i = 0; i < MIN(tally.kinds.count, SHOWN_KINDS); i++)
            buf_format(out, "- %zu: %s\n", tally.kinds.items[i].count, as_code(arena, tally.kinds.items[i].mistake));
        buf_add_text(out, tally.kinds.count ? "\n" : "");
    }
    size_t left_out = 0;
    for (size_t i = 0; i < json_array_size(document->entries); i++) {
        const json_t *entry = json_array_get(document->entries, i);
        if (entry_is(entry, ENTRY_PASSING))
            continue;
        Str text = entry_text(arena, entry, document->is_batch ? "###" : "## darn:");
        if (out->len + text.len > MOST_BYTES)
            left_out++;
        else
            buf_add(out, text);
    }
    if (left_out)
        buf_format(out, "There is no room for %zu more; the HTML page has them all.\n", left_out);
}
