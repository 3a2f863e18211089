#include "parts/parts.h"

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

bool task_is_live(const Task *task) {
    return task->evidence->sources.count == 0;
}
