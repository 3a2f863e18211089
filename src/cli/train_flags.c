#include "cli/train_flags.h"

#include "cli/registry.h"
#include "cli/values.h"

#include <math.h>
#include <stdlib.h>

bool set_language(Arena *arena, Options *options, const char *value, Error *err) {
    const Languages *languages = &registry_parts()->languages;
    Strings names = {0};
    for (size_t i = 0; i < languages->count; i++)
        LIST_PUSH(arena, &names, languages->items[i]->name);
    int choice = 0;
    if (!read_choice(arena, names.items, names.count, value, &choice, err))
        return false;
    options->train.language = languages->items[choice];
    return true;
}

bool set_rate(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    char *end = NULL;
    float rate = strtof(value, &end);
    options->train.rate = rate;
    return (!*end && rate > 0 && isfinite(rate)) || error_set(err, "'%s' is not a number above 0", value);
}

bool set_no_adversarial(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_switch(value, &options->train.is_only_likelihood, err);
}
