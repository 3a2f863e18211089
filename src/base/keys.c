#include "base/keys.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A shorter value, such as "none", is no key, and may be any word of a text. */
enum { LEAST_KEY_BYTES = 8 };
static const char STAND_IN[] = "withheld-by-darn";

const char *const key_variables[] = {KEY_OF_OPENAI, KEY_OF_ANTHROPIC, TOKEN_OF_ANTHROPIC,
                                     KEY_OF_OLLAMA, KEY_OF_A_SERVER,  NULL};

static Arena keep;
static const char *withheld[COUNT(key_variables)];

void keys_withhold(void) {
    for (size_t i = 0; key_variables[i]; i++) {
        char *value = getenv(key_variables[i]);
        if (!value || !value[0] || withheld[i])
            continue;
        withheld[i] = str_copy(&keep, str_from(value)).data;
        explicit_bzero(value, strlen(value)); /* /proc shows these bytes, whatever setenv does */
        setenv(key_variables[i], STAND_IN, 1);
    }
}

const char *key_named(const char *variable) {
    int index = name_index(key_variables, COUNT(key_variables) - 1, variable);
    const char *value = index >= 0 && withheld[index] ? withheld[index] : getenv(variable);
    return value && value[0] ? value : NULL;
}

const char *const *keys_environment(Arena *arena) {
    Strings all = {0};
    for (char **variable = environ; *variable; variable++) {
        Str rest = str_from(*variable);
        const char *name = str_copy(arena, str_cut(&rest, '=')).data;
        bool is_withheld = str_is(rest, STAND_IN) && key_named(name);
        LIST_PUSH(arena, &all, is_withheld ? str_format(arena, "%s=%s", name, key_named(name)) : *variable);
    }
    LIST_PUSH(arena, &all, NULL);
    return all.items;
}

const char *keys_masked(Arena *arena, const char *text) {
    for (size_t i = 0; text && key_variables[i]; i++) {
        const char *value = key_named(key_variables[i]);
        Str key = str_trim(str_from(value ? value : ""));
        if (key.len >= LEAST_KEY_BYTES && str_contains(str_from(text), key))
            text = str_replace_all(arena, str_from(text), key, str_from(STAND_IN)).data;
    }
    return text;
}
