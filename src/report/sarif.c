/* SARIF 2.1.0. Regions are of the file as it was, and their end columns are exclusive. */
#include "report/documents.h"
#include "report/entry.h"

#include <ctype.h>
#include <string.h>

static const char RULE[] = "failure";

static json_t *artifact_json(Arena *arena, const json_t *entry, const char *file) {
    const char *folder = json_text_at(entry, "folder");
    const char *path = folder ? str_format(arena, "%s/%s", folder, file) : file;
    if (json_text_at(entry, "file"))
        path = json_text_at(entry, "file");
    Buf uri = {.arena = arena};
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        buf_format(&uri, isalnum(*at) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
    return json_pack("{s:s}", "uri", buf_str(&uri).data);
}

/* Brackets would make a link, and braces a placeholder. */
static json_t *message_json(Arena *arena, const char *text) {
    Buf plain = {.arena = arena};
    for (; *text; text++) {
        if (strchr("[]\\", *text))
            buf_add_char(&plain, '\\');
        else if (strchr("{}", *text))
            buf_add_char(&plain, *text);
        buf_add_char(&plain, *text);
    }
    return json_pack("{s:s}", "text", buf_str(&plain).data);
}

static json_int_t ordinal_at(const json_t *object, const char *key) {
    return MAX(json_count_at(object, key), 1);
}

static json_t *replacement_json(const json_t *edit) {
    const json_t *start = json_object_get(edit, "start");
    const json_t *end = json_object_get(edit, "end");
    return json_pack("{s:{s:I, s:I, s:I, s:I}, s:{s:s}}", "deletedRegion", "startLine", ordinal_at(start, "line"),
                     "startColumn", ordinal_at(start, "column"), "endLine", ordinal_at(end, "line"), "endColumn",
                     ordinal_at(end, "column"), "insertedContent", "text", json_words_at(edit, "text"));
}

static json_t *fixes_json(Arena *arena, const json_t *entry) {
    const json_t *repair = json_object_get(entry, "repair");
    const json_t *edits = json_object_get(repair, "edits");
    if (json_array_size(edits) == 0)
        return json_array();
    json_t *changes = json_array();
    json_t *replacements = NULL;
    for (size_t i = 0; i < json_array_size(edits); i++) {
        const char *file = json_words_at(json_array_get(edits, i), "file");
        if (i == 0 || strcmp(file, json_words_at(json_array_get(edits, i - 1), "file")) != 0) {
            replacements = json_array();
            json_array_append_new(changes, json_pack("{s:o, s:o}", "artifactLocation",
                                                     artifact_json(arena, entry, file), "replacements", replacements));
        }
        json_array_append_new(replacements, replacement_json(json_array_get(edits, i)));
    }
    return json_pack("[{s:o, s:o}]", "description", message_json(arena, json_words_at(repair, "summary")),
                     "artifactChanges", changes);
}

static json_t *locations_json(Arena *arena, const json_t *entry) {
    const json_t *place = json_array_get(json_object_get(entry, "places"), 0);
    if (!place)
        return json_array();
    return json_pack("[{s:{s:o, s:{s:I}}}]", "physicalLocation", "artifactLocation",
                     artifact_json(arena, entry, json_words_at(place, "file")), "region", "startLine",
                     ordinal_at(place, "line"));
}

static json_t *result_json(Arena *arena, const json_t *entry) {
    const char *mistake =
        entry_is(entry, ENTRY_UNREPAIRED) ? "the place is only a suspect" : json_text_at(entry, "mistake");
    const char *text =
        str_format(arena, "%s%s%s", json_words_at(entry, "outcome"), mistake ? ": " : "", mistake ? mistake : "");
    return json_pack("{s:s, s:s, s:o, s:o, s:o, s:{s:s, s:s, s:s?}}", "ruleId", RULE, "level", "error", "message",
                     message_json(arena, text), "locations", locations_json(arena, entry), "fixes",
                     fixes_json(arena, entry), "properties", "name", json_words_at(entry, "name"), "status",
                     json_words_at(entry, "status"), "confidence",
                     json_text_at(json_object_get(entry, "repair"), "confidence"));
}

void document_sarif(Buf *out, const Document *document) {
    Arena *arena = out->arena;
    json_t *results = json_array();
    json_t *errors = json_array();
    for (size_t i = 0; i < json_array_size(document->entries); i++) {
        const json_t *entry = json_array_get(document->entries, i);
        const char *error = str_format(arena, "%s: %s", json_words_at(entry, "name"), json_words_at(entry, "error"));
        if (entry_is(entry, ENTRY_ERROR))
            json_array_append_new(errors,
                                  json_pack("{s:s, s:o}", "level", "error", "message", message_json(arena, error)));
        else if (!entry_is(entry, ENTRY_PASSING))
            json_array_append_new(results, result_json(arena, entry));
    }
    json_t *driver = json_pack("{s:s, s:s, s:[{s:s, s:{s:s}}]}", "name", "darn", "version", DARN_VERSION, "rules", "id",
                               RULE, "shortDescription", "text", "The program crashes, or its tests fail.");
    json_t *invocation = json_pack("{s:b}", "executionSuccessful", json_array_size(errors) == 0);
    json_object_set_new(invocation, "toolExecutionNotifications", errors);
    json_t *log = json_pack("{s:s, s:[{s:{s:o}, s:[o], s:s, s:o}]}", "version", "2.1.0", "runs", "tool", "driver",
                            driver, "invocations", invocation, "columnKind", "unicodeCodePoints", "results", results);
    buf_add(out, json_line(arena, log));
    json_decref(log);
}
