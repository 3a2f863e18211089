#include "parts/spelling.h"

bool spelling_lists(const char *const *names, Str name) {
    while (*names && !str_is(name, *names))
        names++;
    return *names != NULL;
}

ValueKind spelling_kind(const NamedKind *table, Str name) {
    while (table->name && !str_is(name, table->name))
        table++;
    return table->kind;
}
