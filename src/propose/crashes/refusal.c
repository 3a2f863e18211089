/* An assertion or a throw of the project's that is stricter than the code after it needs. */
#include "propose/crashes/fallback_values.h"
#include "propose/crashes/families.h"
#include "propose/crashes/focus.h"

static const double PRIOR_OPTIONAL_PART = 0.7;
static const double PRIOR_ALLOWED = 0.3;
static const double PRIOR_DROPPED = 0.25;
static const double PRIOR_THROW_DROPPED = 0.1;
static const double PRIOR_ANSWERED = 0.2;
static const double PRIOR_LIKE_TYPE = 0.35;

/* `assert x is not None` before the steps that use x becomes `if x is not None:` around them. */
static void make_optional(const Site *site, const Hazard *hazard) {
    const Node *first = node_next(site->focus);
    const Node *last = NULL;
    for (const Node *step = first; find_mention(step, hazard->subject->text); step = node_next(step))
        last = step;
    Span lines;
    if (!last || last->kind == NODE_RETURN || !code_owns_line(site, site->focus) ||
        !code_lines(site, first, last, &lines))
        return;
    Code guarded = CODE(site, FORM_IF, hazard->safe, code_indented(site, lines));
    propose_edit(site, (Edit){{site->focus->span.start, lines.end}, guarded.text}, PRIOR_OPTIONAL_PART,
                 str_format(site->arena, "skip the steps that use %s", hazard->what));
}

static void relax_assertion(const Site *site) {
    const Node *test = node_child(site->focus, ROLE_CONDITION);
    Hazards hazards = hazards_at(site);
    for (size_t i = 0; test && i < hazards.count; i++) {
        const Hazard *hazard = &hazards.items[i];
        if (str_equal(test->text, hazard->safe.text) || str_equal(test->text, hazard->subject->text))
            make_optional(site, hazard);
        else
            propose_replacing(site, test, CODE(site, FORM_OR, hazard->unsafe, code_of(site, test)), PRIOR_ALLOWED,
                              str_format(site->arena, "let the assertion allow %s", hazard->what));
    }
}

/* isinstance(x, A) becomes isinstance(x, (A, B)). */
static void accept_type(const Site *site, const Node *call) {
    Nodes arguments = site_operands(site, call);
    const Value *value = arguments.count == 2 ? site_value(site, arguments.items[0]) : NULL;
    Str type = value ? site_type_name(site, value->type) : str_from("");
    if (type.len == 0)
        return;
    const Node *accepted = arguments.items[1];
    const char *summary = str_format(site->arena, "treat %.*s like %.*s", STR_ARGS(type), STR_ARGS(accepted->text));
    if (accepted->kind == NODE_TUPLE)
        propose_appending(site, accepted, code_atom(type), PRIOR_LIKE_TYPE, summary);
    else
        propose_replacing(site, accepted, CODE(site, FORM_EITHER_TYPE, code_of(site, accepted), code_atom(type)),
                          PRIOR_LIKE_TYPE, summary);
}

static void answer_instead(const Site *site) {
    StandIns results = fallback_values(site, NULL);
    for (size_t i = 0; i < results.count; i++) {
        Code result = results.items[i].code;
        propose_edit(site, (Edit){site->focus->span, CODE(site, FORM_RETURN, result).text},
                     PRIOR_ANSWERED * results.items[i].fit,
                     str_format(site->arena, "return %.*s for an input that was refused", STR_ARGS(result.text)));
    }
}

void family_relax_check(const Site *site) {
    const Node *refusal = site->focus;
    if (refusal->kind != NODE_ASSERT && refusal->kind != NODE_THROW)
        return;
    if (refusal->kind == NODE_ASSERT)
        relax_assertion(site);
    Nodes tests = focus_deciding_tests(site, refusal);
    for (size_t i = 0; i < tests.count; i++)
        for (const Node *node = tests.items[i]; node < node_end(tests.items[i]); node++)
            if (str_is(call_name(node), site->spelling->type_test))
                accept_type(site, node);
    if (refusal->kind == NODE_THROW)
        answer_instead(site);
    /* Without a throw that ends a handler or a function, the failure would only be hidden. */
    if (tests.count)
        propose_edit(site, (Edit){refusal->span, code_plain(site, FORM_NOTHING).text},
                     refusal->kind == NODE_ASSERT ? PRIOR_DROPPED : PRIOR_THROW_DROPPED, "drop the check");
}
