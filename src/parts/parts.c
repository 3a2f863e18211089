#include "parts/parts.h"

#include "source/units.h"

#include <string.h>

bool language_has_file(const Language *language, const char *file) {
    for (const char *const *extension = language->extensions; *extension; extension++)
        if (str_ends(str_from(file), *extension))
            return true;
    return false;
}

bool language_has_text(const Language *language, Str text) {
    return text.len && !memchr(text.data, '\0', text.len) && (!language->recognises || language->recognises(text));
}

const Grammar *language_grammar(Arena *arena, const Language *language, const TestPlan *plan) {
    return language->open_grammar ? language->open_grammar(arena, plan) : language->grammar;
}

const char *language_element(Arena *arena, const Language *language, const Node *unit) {
    return language->element ? language->element(arena, unit) : unit_element(arena, unit);
}

Generators parts_generators(Arena *arena, const Parts *parts, const Strings *names) {
    Generators chosen = {0};
    for (size_t i = 0; i < parts->generators.count; i++)
        if (strings_contain(names, parts->generators.items[i]->name))
            LIST_PUSH(arena, &chosen, parts->generators.items[i]);
    return chosen;
}

Locators parts_locators(Arena *arena, const Parts *parts, const Strings *names) {
    Locators chosen = {0};
    for (size_t i = 0; i < parts->locators.count; i++) {
        const Locator *locator = parts->locators.items[i];
        if (strings_contain(names, locator->name) || (locator->group && strings_contain(names, locator->group)))
            LIST_PUSH(arena, &chosen, locator);
    }
    return chosen;
}

bool task_has_only_a_crash(const Task *task) {
    return task->report && task->report->has_only_a_crash;
}

void task_note(Arena *arena, const Task *task, const char *text) {
    strings_add_once(arena, task->notes, text);
}
