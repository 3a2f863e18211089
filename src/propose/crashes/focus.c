#include "propose/crashes/focus.h"

#include <string.h>

enum { MAX_OPERATIONS = 12 };

const Node *focus_statement(const Node *node) {
    while (node->parent && node->parent->kind != NODE_BLOCK && node->parent->kind != NODE_FILE)
        node = node->parent;
    return node;
}

const Node *focus_function(const Node *node) {
    for (; node->parent; node = node->parent) {
        NodeKind kind = node->parent->kind;
        if (node->role == ROLE_BODY && (kind == NODE_FUNCTION || kind == NODE_LAMBDA || kind == NODE_CLASS))
            return kind == NODE_FUNCTION ? node->parent : NULL;
    }
    return NULL;
}

const Node *focus_branching(const Node *statement) {
    const Node *branch = statement->parent ? statement->parent->parent : NULL;
    if (branch && branch->role == ROLE_ALTERNATIVE)
        branch = branch->parent;
    return node_is(branch, NODE_IF) ? branch : NULL;
}

Nodes focus_deciding_tests(const Site *site, const Node *refusal) {
    Nodes tests = {0};
    const Node *owner = refusal->kind == NODE_ASSERT ? refusal : focus_branching(refusal);
    for (const Node *part = node_first(owner); part; part = node_next(part)) {
        const Node *test = part->role == ROLE_CONDITION ? part : NULL;
        if (part->role == ROLE_ALTERNATIVE && part < refusal)
            test = node_child(part, ROLE_CONDITION);
        if (test)
            LIST_PUSH(site->arena, &tests, test);
    }
    return tests;
}

static bool unpacks(const Node *node) {
    const Node *target = node_child(node, ROLE_LEFT);
    return node->kind == NODE_ASSIGN && (node_is(target, NODE_TUPLE) || node_is(target, NODE_LIST));
}

static bool is_operation(const Site *site, const Node *node) {
    static const NodeKind kinds[] = {NODE_MEMBER, NODE_INDEX,   NODE_CALL,   NODE_UNARY,
                                     NODE_BINARY, NODE_COMPARE, NODE_UPDATE, NODE_EACH};
    if (node->kind == NODE_NAME)
        return (site->fault.kind == FAULT_UNKNOWN_NAME || site->fault.kind == FAULT_UNSET_NAME) &&
               str_equal(node->text, site->fault.subject) && !site->is_caller;
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (node->kind == kinds[i])
            return true;
    return unpacks(node);
}

/* The smallest part of `region` that was seen to raise what the program did, or NULL. */
static const Node *seen_raising(const Site *site, const Node *region) {
    const Node *smallest = NULL;
    for (size_t i = 0; site->frame && i < site->frame->observations.count; i++) {
        const Observation *seen = &site->frame->observations.items[i];
        if (!seen->raises || strcmp(seen->raises, site->evidence->exception->type) != 0)
            continue;
        const Node *node = node_at(site->root, seen->span);
        if (node_within(node, region) && (!smallest || node_within(node, smallest)))
            smallest = node;
    }
    return smallest;
}

/* Those in the region's own code that were not seen to work. */
static Nodes operations_in(const Site *site, const Node *region) {
    Nodes operations = {0};
    for (const Node *node = region; node < node_end(region) && operations.count < MAX_OPERATIONS;) {
        if (node->kind == NODE_BLOCK || node->kind == NODE_FILE) {
            node = node_end(node);
            continue;
        }
        /* A test can give a value, and raise only when that is asked for its truth. */
        bool has_no_truth = site->fault.kind == FAULT_ARRAY_TRUTH && is_tested(node);
        if (has_no_truth || (is_operation(site, node) && !site_value(site, node)))
            LIST_PUSH(site->arena, &operations, node);
        node++;
    }
    return operations;
}

/* Python blames the targets for a failure to unpack, and the iterable for a failure to iterate. */
static const Node *blamed(const Site *site, const Node *node) {
    bool is_target = node->role == ROLE_LEFT && (node->kind == NODE_TUPLE || node->kind == NODE_LIST);
    bool is_iterated = node->role == ROLE_RIGHT && node_is(node->parent, NODE_EACH) && site_value(site, node);
    if (is_target || is_iterated)
        return node->parent;
    /* A lone generator's parentheses are its call's too. */
    return node->role == ROLE_ARGUMENTS && node->kind == NODE_ARGUMENTS ? node->parent : node;
}

Nodes focus_operations(const Site *site, Span span) {
    const Node *region = blamed(site, node_at(site->root, span));
    Nodes one = {0};
    const Node *statement = focus_statement(region);
    if (site->fault.kind == FAULT_REFUSED && (statement->kind == NODE_THROW || statement->kind == NODE_ASSERT)) {
        LIST_PUSH(site->arena, &one, statement);
        return one;
    }
    /* A span that is a whole statement may mean only that the exact place is not known. */
    const Node *raising = seen_raising(site, region);
    if (raising)
        region = raising;
    bool is_whole = region == focus_statement(region) || node_is(region->parent, NODE_STATEMENT);
    if (!is_operation(site, region) || (is_whole && !raising))
        return operations_in(site, region);
    LIST_PUSH(site->arena, &one, region);
    return one;
}
