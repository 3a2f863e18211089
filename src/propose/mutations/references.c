/* A method that is named and not called, as in `Team::points`: the wrong one, or a step of a chain that lacks one. */
#include "propose/mutations/callables.h"
#include "propose/mutations/families.h"

static const double PRIOR_OTHER_METHOD = 0.25; /* shared among those that fit */
static const double UNLISTED = 0.5;

/* The class's methods that are called as the named one is, which gives `given`. */
static Terms likes_of(const Spot *spot, const Node *reference, Type *given) {
    const TypeFacts *owner = type_of(spot, node_first(reference)).facts;
    const Member *all = owner ? owner->members.items : NULL;
    size_t count = owner ? owner->members.count : 0;
    const Member *own = NULL;
    for (size_t i = 0; i < count && !own; i++)
        own = all[i].is_method && str_equal(all[i].name, last_child(reference)->text) ? &all[i] : NULL;
    *given = own ? own->type : (Type){0};
    Terms likes = {0};
    for (const Member *each = all; own && each < all + count; each++) {
        if (!each->is_method || each == own || each->is_static != own->is_static || each->type.kind == VALUE_NONE ||
            each->parameters.count != own->parameters.count || str_is(each->name, CONSTRUCTOR_NAME))
            continue;
        Term like = term_atom(each->name);
        like.type = each->type;
        like.weight = callable_familiarity(spot, each);
        LIST_PUSH(spot->arena, &likes, like);
    }
    return likes;
}

static double total_of(const Terms *terms) {
    double total = UNLISTED;
    for (size_t i = 0; i < terms->count; i++)
        total += terms->items[i].weight;
    return total;
}

static void add_step(const Spot *spot, const Pattern *step, const Node *reference, const Terms *likes) {
    for (size_t i = 0; i < spot->values.count; i++) {
        const Node *chain = spot->values.items[i];
        if (chain->kind != NODE_CALL || !str_starts(type_of(spot, chain).name, step->from))
            continue;
        for (const Term *like = likes->items; like < likes->items + likes->count; like++) {
            double prior =
                step->prior * like->weight / total_of(likes) * type_fit_hole(spot, step->gives, (Type){0}, like);
            Term longer = WRITE(spot, step->to, term_of(spot, chain), term_atom(node_first(reference)->text), *like);
            if (prior > 0)
                offer_term(spot, chain, longer, prior, step->summary);
        }
    }
}

void mutate_references(const Spot *spot) {
    for (size_t i = 0; i < spot->nodes.count; i++) {
        const Node *node = spot->nodes.items[i];
        if (node->kind != NODE_OTHER || count_children(node) != 2 || !str_contains(node->text, str_from("::")))
            continue;
        Type given;
        Terms likes = likes_of(spot, node, &given);
        for (const Term *like = likes.items; like < likes.items + likes.count; like++)
            if (type_fit(spot, given, like->type) > 0)
                offer_text(spot, last_child(node)->span, like->text,
                           PRIOR_OTHER_METHOD * like->weight / total_of(&likes), "name another method");
        for (const Pattern *step = spot->idioms->chain_steps; step && step->to; step++)
            add_step(spot, step, node, &likes);
    }
}
