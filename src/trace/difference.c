#include "trace/difference.h"

#include "trace/story.h"

static json_t *pair_of(json_t *first, json_t *second) {
    return json_pack("[O?O?]", first, second);
}

/* From each name whose values differ to the two values. */
static json_t *differing(json_t *first, json_t *second) {
    json_t *found = json_object();
    json_t *sides[] = {first, second};
    for (size_t i = 0; i < COUNT(sides); i++) {
        const char *name;
        json_t *value;
        json_object_foreach(sides[i], name, value) {
            if (!json_equal(value, json_object_get(sides[1 - i], name)))
                json_object_set_new(found, name, pair_of(json_object_get(first, name), json_object_get(second, name)));
        }
    }
    return found;
}

static bool agree_on(const json_t *a, const json_t *b, const char *key) {
    const json_t *first = json_object_get(a, key);
    const json_t *second = json_object_get(b, key);
    return first == second || json_equal(first, second);
}

/* As far as the two stories show the same statements in the same passes. */
static json_t *differing_steps(const json_t *first, const json_t *second) {
    json_t *found = json_array();
    for (size_t i = 0; i < MIN(json_array_size(first), json_array_size(second)); i++) {
        json_t *a = json_array_get(first, i);
        json_t *b = json_array_get(second, i);
        if (!agree_on(a, b, "line") || !agree_on(a, b, "pass") || !agree_on(a, b, "skipped_passes") ||
            !agree_on(a, b, "omitted"))
            break;
        json_t *values = differing(json_object_get(a, "changes"), json_object_get(b, "changes"));
        if (json_object_size(values))
            json_array_append_new(found, json_pack("{sO sO sO* sO}", "line", json_object_get(a, "line"), "code",
                                                   json_object_get(a, "code"), "pass", json_object_get(a, "pass"),
                                                   "values", values));
        json_decref(values);
    }
    return found;
}

static json_t *describe_statement(const Path *path, size_t position) {
    if (position >= path->count)
        return json_null();
    return json_pack("{sI ss}", "line", (json_int_t)path->items[position]->first_line, "code",
                     path->items[position]->code);
}

static json_t *parting(const Path *first, const Path *second) {
    size_t common = 0;
    while (common < MIN(first->count, second->count) &&
           first->items[common]->first_line == second->items[common]->first_line)
        common++;
    if (common == first->count && common == second->count)
        return json_null();
    json_int_t visit = 0;
    for (size_t i = 0; i < common; i++)
        visit += first->items[i] == first->items[common - 1];
    return json_pack("{so sI s[oo]}", "after", common ? describe_statement(first, common - 1) : json_null(), "visit",
                     visit, "next", describe_statement(first, common), describe_statement(second, common));
}

static json_t *ending(const json_t *story) {
    return json_pack("{sO sO* sO* sO}", "end", json_object_get(story, "end"), "result",
                     json_object_get(story, "result"), "error", json_object_get(story, "error"), "replay",
                     json_object_get(story, "replay"));
}

json_t *difference_between(const Inquiry *inquiry, uint32_t first, uint32_t second) {
    Path paths[2] = {0};
    json_t *a = story_tell(inquiry, first, 0, &paths[0]);
    json_t *b = story_tell(inquiry, second, 0, &paths[1]);
    json_t *difference =
        json_pack("{so so so so s[oo]}", "frames", pair_of(json_object_get(a, "id"), json_object_get(b, "id")),
                  "arguments", differing(json_object_get(a, "arguments"), json_object_get(b, "arguments")), "steps",
                  differing_steps(json_object_get(a, "steps"), json_object_get(b, "steps")), "parting",
                  parting(&paths[0], &paths[1]), "ends", ending(a), ending(b));
    json_decref(a);
    json_decref(b);
    return difference;
}
