#include "parts/pins.h"

#include "base/near.h"
#include "source/units.h"

#include <string.h>

bool pin_has_element(const Pin *pin, const char *element) {
    if (!pin->element)
        return true;
    size_t length = strlen(pin->element);
    for (const char *at = strstr(element, pin->element); at; at = strstr(at + 1, pin->element))
        if ((at == element || at[-1] == '.') && (at[length] == '\0' || at[length] == '.' || at[length] == '/'))
            return true;
    return false;
}

bool pin_lacks_element(const Pin *pin, const Strings *known, Error *err) {
    if (pin->line)
        error_record(err, 0, "--at: %s has no code%s%s at line %ld", pin->file, pin->element ? " of " : "",
                     pin->element ? pin->element : "", pin->line);
    else
        error_record(err, 0, "--at: %s has no %s", pin->file, pin->element ? pin->element : "code");
    const char *near = pin->element && !pin->line ? near_name(pin->element, known) : NULL;
    return near ? error_hint(err, "did you mean '%s'?", near) : false;
}

static bool add_pinned(Arena *arena, Task *task, const Pin *pin, Error *err) {
    const SourceFile *source = language_has_file(task->language, pin->file) ? shelf_get(task->shelf, pin->file) : NULL;
    if (!source)
        return error_set(err, "--at: %s is not in %s, as the failing code is", pin->file, task->language->name);
    Nodes units = pin->line ? units_on_line(arena, source, pin->line) : units_within(arena, source->root);
    size_t before = task->pinned.count;
    Strings known = {0};
    for (size_t i = 0; i < units.count; i++) {
        const char *element = language_element(arena, task->language, units.items[i]);
        LIST_PUSH(arena, &known, element);
        if (pin_has_element(pin, element))
            LIST_PUSH(arena, &task->pinned,
                      (Suspect){source->name, units.items[i]->span, 1, .reason = "--at names it"});
    }
    return task->pinned.count > before || pin_lacks_element(pin, &known, err);
}

bool task_pin(Arena *arena, Task *task, const Pins *pins, Error *err) {
    for (size_t i = 0; i < pins->count; i++)
        if (!add_pinned(arena, task, &pins->items[i], err))
            return false;
    return true;
}
