#include "parts/language.h"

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
