/* An array where one value was expected, or the other way about. */
#include "propose/crashes/families.h"
#include "propose/crashes/hazard.h"

static const double PRIOR_EQUALITY = 0.8; /* arrays are equal if all their items are, and differ if any does */
static const double PRIOR_OTHER_TEST = 0.3;
static const double PRIOR_HAS_ITEMS = 0.5;
static const double PRIOR_TO_ARRAY = 0.6;

/* What the file calls the array library; empty if it does not import it. */
static Code library_name(const Site *site) {
    for (const Node *import = site->root; import < node_end(site->root); import++) {
        const Node *item = import->kind == NODE_IMPORT ? node_first(import) : NULL;
        const Node *module = node_is(item, NODE_ALIAS) ? node_first(item) : item;
        if (item && module && !node_next(item) && str_is(module->text, site->spelling->array_library))
            return code_atom(item->kind == NODE_ALIAS ? last_child(item)->text : item->text);
    }
    return code_atom(str_from(""));
}

static void reduce_test(const Site *site, Code library) {
    const Node *test = site->focus;
    Code items = code_of(site, test);
    if (test->kind != NODE_COMPARE) {
        Code present = CODE(site, FORM_AND, CODE(site, FORM_NOT_NULL, items), CODE(site, FORM_HAS_ITEMS, items));
        if (site_is_pure(site, test))
            propose_replacing(site, test, present, PRIOR_HAS_ITEMS, "test whether the array has items");
    } else if (library.text.len) {
        propose_replacing(site, test, CODE(site, FORM_ANY_ITEM, library, items),
                          has_operator(test, "!=") ? PRIOR_EQUALITY : PRIOR_OTHER_TEST, "test whether any item is so");
        propose_replacing(site, test, CODE(site, FORM_ALL_ITEMS, library, items),
                          has_operator(test, "==") ? PRIOR_EQUALITY : PRIOR_OTHER_TEST,
                          "test whether all items are so");
    }
}

void family_arrays(const Site *site) {
    if (site->fault.kind == FAULT_ARRAY_TRUTH && is_tested(site->focus))
        reduce_test(site, library_name(site));
    if (site->fault.kind != FAULT_NOT_ARRAY || library_name(site).text.len == 0)
        return;
    Site named = site_with_idea(site, "type", library_name(site).text);
    Nodes operands = hazard_mistyped_operands(site);
    for (size_t i = 0; i < operands.count; i++)
        propose_replacing(&named, operands.items[i],
                          CODE(site, FORM_TO_ARRAY, library_name(site), code_of(site, operands.items[i])),
                          PRIOR_TO_ARRAY, "convert the value to an array");
}
