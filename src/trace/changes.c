#include "trace/changes.h"

#include "probe/message.h"

enum { MOST_PARTS = 4, MOST_CHANGES = 16 };

static bool is_same(const json_t *a, const json_t *b) {
    return messages_agree_on(a, b, "text") && messages_agree_on(a, b, "mark");
}

static json_t *new_value(Arena *arena, const json_t *old, const json_t *new) {
    const char *text = json_string_value(json_object_get(new, "text"));
    return json_string(
        str_format(arena, "%s%s", text ? text : "", messages_agree_on(old, new, "text") ? " (changed inside)" : ""));
}

/* False, with nothing added, if the whole value tells it better. */
static bool add_parts(Arena *arena, json_t *changes, const char *name, const json_t *old, const json_t *new) {
    json_t *old_parts = json_object_get(old, "parts");
    json_t *new_parts = json_object_get(new, "parts");
    json_t *changed = json_object();
    size_t kept = 0;
    const char *suffix;
    json_t *part;
    json_object_foreach(new_parts, suffix, part) {
        const json_t *old_part = json_object_get(old_parts, suffix);
        kept += old_part != NULL;
        if (!is_same(old_part, part))
            json_object_set_new(changed, str_format(arena, "%s%s", name, suffix), new_value(arena, old_part, part));
    }
    size_t count = json_object_size(changed);
    bool is_better =
        messages_agree_on(old, new, "id") && kept == json_object_size(old_parts) && count && count <= MOST_PARTS;
    if (is_better)
        json_object_update(changes, changed);
    json_decref(changed);
    return is_better;
}

json_t *changes_between(Arena *arena, const json_t *before, const json_t *after) {
    json_t *changes = json_object();
    json_t *variables = before ? json_object_get(after, "variables") : NULL;
    const char *name;
    json_t *new;
    json_object_foreach(variables, name, new) {
        const json_t *old = json_object_get(json_object_get(before, "variables"), name);
        if (is_same(old, new))
            continue;
        if (json_object_size(changes) >= MOST_CHANGES)
            json_object_set_new(changes, "...", json_string("more changes"));
        else if (!add_parts(arena, changes, name, old, new))
            json_object_set_new(changes, name, new_value(arena, old, new));
    }
    return changes;
}
