#include "parts/facts.h"

const Type *facts_type_at(const Facts *facts, Span span) {
    return map_find(&facts->expressions, (Str){(const char *)&span, sizeof span});
}

const TypeFacts *facts_of_type(const Facts *facts, Type type) {
    if (type.facts || type.kind == VALUE_OBJECT)
        return type.facts;
    for (size_t i = 0; i < facts->types.count; i++)
        if (facts->types.items[i].type.kind == type.kind)
            return &facts->types.items[i];
    return NULL;
}
