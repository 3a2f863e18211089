/* A new handler around one operation, for one exception, with a fallback that the code suggests. */
#include "propose/crashes/fallback_values.h"
#include "propose/crashes/families.h"

static const double PRIOR_OWN_FALLBACK = 0.7; /* what the function does when none of its cases applies */
static const double PRIOR_UNENCODED = 0.65;   /* text that cannot be encoded is still text */
static const double PRIOR_UNEQUAL = 0.65;     /* values that cannot be compared are not equal */
static const double PRIOR_UNCONVERTED = 0.2;
static const double PRIOR_CONSTANT = 0.35;
static const double PRIOR_UNTESTABLE = 0.3;
static const double PRIOR_SKIP_ITEM = 0.15;
static const double FIT_NO_VALUE = 0.65; /* what could not be read is more often null than zero */
/* A handler is the answer to bad data that no simple test would find, and seldom to what a guard can say. */
static const double WEIGHT_IF_GUARDABLE = 0.25;
static const double WEIGHT_IF_LOOKUP = 0.7;
static const double WEIGHT_IF_MISTYPED = 0.6;

static const char *summary_of(const Site *site, Str type, const char *verb, Code fallback) {
    return str_format(site->arena, "on %.*s here, %s%.*s", STR_ARGS(type), verb, STR_ARGS(fallback.text));
}

static void wrap(const Site *site, Str type, Code fallback, double prior) {
    Span lines;
    if (!code_lines(site, site->statement, site->statement, &lines))
        return;
    Code wrapped = CODE(site, FORM_TRY, code_indented(site, lines), code_atom(type), fallback);
    propose_edit(site, (Edit){lines, wrapped.text}, prior, summary_of(site, type, "", fallback));
}

static Code fresh_name(const Site *site, const char *stem) {
    const char *name = stem;
    for (int number = 2; find_mention(site->function ? site->function : site->root, str_from(name)); number++)
        name = str_format(site->arena, "%s%d", stem, number);
    return code_atom(str_from(name));
}

/* Works a part of the statement out before it, so that the handler covers nothing else. */
static void hoist(const Site *site, Str type, const Node *part, Code fallback, double prior) {
    const Node *statement = site->statement;
    if (statement->kind == NODE_WHILE || !hazard_reaches(site, statement) || !code_owns_line(site, statement) ||
        str_contains(part->text, str_from("\n")))
        return;
    Code name = fresh_name(site, is_tested(part) ? "outcome" : "value");
    Code attempt = CODE(site, FORM_TRY, CODE(site, FORM_ASSIGN, name, code_of(site, part)), code_atom(type),
                        CODE(site, FORM_ASSIGN, name, fallback));
    size_t at = statement->span.start;
    const Edit edits[] = {{{at, at}, CODE(site, FORM_LINE, attempt).text}, {part->span, name.text}};
    propose_edits(site, edits, COUNT(edits), prior, summary_of(site, type, "use ", fallback));
}

static void replace_part(const Site *site, Str type, const Node *part, Code fallback, double prior) {
    const Node *assignment = assignment_in(site->statement);
    if (assignment && node_child(assignment, ROLE_RIGHT) == part)
        wrap(site, type, CODE(site, FORM_ASSIGN, code_of(site, node_child(assignment, ROLE_LEFT)), fallback), prior);
    else if (part->parent->kind == NODE_RETURN)
        wrap(site, type, CODE(site, FORM_RETURN, fallback), prior);
    else if (part != site->statement && part->parent->kind != NODE_STATEMENT && !site_is_written(site, part))
        hoist(site, type, part, fallback, prior);
}

static void keep_unconverted(const Site *site, Str type) {
    const Node *call = site->focus;
    Nodes arguments = site_operands(site, call);
    bool recodes = site->fault.kind == FAULT_BAD_ENCODING && call_receiver(call);
    const Node *input = recodes ? call_receiver(call) : NULL;
    if (!recodes && arguments.count == 1)
        input = arguments.items[0];
    if (call->kind != NODE_CALL || !input || is_literal(input) || input->parent->kind == NODE_SPREAD ||
        !site_is_pure(site, input) || is_tested(call))
        return;
    bool encodes = recodes && str_is(call_name(call), site->spelling->encode_method);
    replace_part(site, type, call, code_of(site, input), encodes ? PRIOR_UNENCODED : PRIOR_UNCONVERTED);
}

static void decide_test(const Site *site, Str type) {
    const Node *test = site->focus;
    bool differs = has_operator(test, "!=");
    Code outcome = differs || has_operator(test, "not in") ? code_atom(str_from(site->spelling->true_value))
                                                           : code_empty(site, VALUE_BOOL);
    bool is_incomparable = site->fault.kind == FAULT_BAD_TYPE && (differs || has_operator(test, "=="));
    /* A comparison has no types to convert, so its weight is not that of other type errors. */
    replace_part(site, type, test, outcome, is_incomparable ? PRIOR_UNEQUAL / WEIGHT_IF_MISTYPED : PRIOR_UNTESTABLE);
}

static void use_own_fallback(const Site *site, Str type) {
    const Node *statement = site->statement;
    const Node *other = fallback_of_else(site);
    const Node *assignment = assignment_in(statement);
    bool both_return = statement->kind == NODE_RETURN && node_is(other, NODE_RETURN);
    bool both_assign =
        assignment && assignment_in(other) &&
        str_equal(node_child(assignment, ROLE_LEFT)->text, node_child(assignment_in(other), ROLE_LEFT)->text);
    if ((both_return || both_assign) && !str_contains(other->text, str_from("\n")))
        wrap(site, type, code_atom(other->text), PRIOR_OWN_FALLBACK);
    else if (statement->kind == NODE_RETURN && fallback_of_next_return(site))
        wrap(site, type, code_plain(site, FORM_NOTHING), PRIOR_OWN_FALLBACK);
}

static void use_constants(const Site *site, Str type) {
    const Node *statement = site->statement;
    const Node *assignment = assignment_in(statement);
    const Node *value = assignment ? node_child(assignment, ROLE_RIGHT) : whole_chain(site->focus);
    bool gives_value = value->kind != NODE_EACH && value->kind != NODE_UPDATE && value->kind != NODE_ASSIGN;
    if (gives_value && value->parent->kind != NODE_RETURN && !is_tested(value)) {
        StandIns values = stand_ins_for(site, value);
        stand_ins_add(site, &values, code_empty(site, VALUE_NONE), FIT_NO_VALUE);
        for (size_t i = 0; i < values.count; i++)
            replace_part(site, type, value, values.items[i].code, PRIOR_CONSTANT * values.items[i].fit);
    }
    if (statement->kind != NODE_RETURN && (!assignment || loop_around(site->statement)))
        return;
    Hazards hazards = hazards_at(site);
    StandIns results = fallback_values(site, hazards.count ? hazards.items : NULL);
    for (size_t i = 0; i < results.count; i++)
        wrap(site, type, CODE(site, FORM_RETURN, results.items[i].code), PRIOR_CONSTANT * results.items[i].fit);
}

static double weight_of(const Site *site) {
    if (site->evidence->exception->deliberate)
        return 1; /* it is how the callee means to be heard */
    Hazards hazards = hazards_at(site);
    for (size_t i = 0; i < hazards.count; i++)
        if (hazards.items[i].kind != HAZARD_TYPE)
            return WEIGHT_IF_GUARDABLE;
    FaultKind fault = site->fault.kind;
    if (fault == FAULT_BAD_INDEX || fault == FAULT_MISSING_KEY)
        return WEIGHT_IF_LOOKUP;
    return fault == FAULT_BAD_TYPE || fault == FAULT_NO_MEMBER || fault == FAULT_NOT_ARRAY ? WEIGHT_IF_MISTYPED : 1;
}

void family_narrow_catch(const Site *site) {
    Str type = site_catchable(site);
    if (type.len == 0 || site->fault.kind == FAULT_REFUSED || site->focus == site->statement)
        return;
    Site weighed = *site;
    weighed.weight *= weight_of(site);
    use_own_fallback(&weighed, type);
    keep_unconverted(&weighed, type);
    if (site->focus->kind == NODE_COMPARE || is_tested(site->focus))
        decide_test(&weighed, type);
    use_constants(&weighed, type);
    if (assignment_in(site->statement) && node_find(loop_around(site->statement), NODE_CONTINUE))
        wrap(&weighed, type, code_plain(site, FORM_CONTINUE), PRIOR_SKIP_ITEM);
}
