/* A clause too many, clauses in the wrong order, and a clause that ends too early or too late. */
#include "propose/clauses/families.h"
#include "source/layout.h"
#include "source/lines.h"

enum { MOST_DISTANCE = 6 };

static const double PRIOR_OF_DROPPING = 0.03;
static const double PRIOR_OF_MOVING = 0.06;
static const double PRIOR_OF_A_FULL_STOP = 0.6;
static const double SHARE_OF_ROWS = 0.15;

static bool is_row(const ClauseSite *site) {
    return !site->clause->body && site->clause->variables.count == 0 && site->clause->predicate->clauses.count > 3;
}

static Edit clause_removed(const ClauseSite *site) {
    const Node *node = site->clause->node;
    size_t end = line_next(site->text, node->span.end);
    bool owns_lines =
        layout_owns_line(site->text, node) && str_trim(str_slice(site->text, node->span.end, end)).len == 0;
    Span lines = {node->span.start - line_indent(site->text, node->span.start).len, end};
    return (Edit){owns_lines ? lines : node->span, str_from("")};
}

void drop_clause(const ClauseSite *site) {
    const Predicate *predicate = site->clause->predicate;
    if (!site_is_head(site) || !predicate || predicate->clauses.count < 2)
        return;
    Edit edit = clause_removed(site);
    propose_in_file(site, &(Edits){&edit, 1, 1}, PRIOR_OF_DROPPING * (is_row(site) ? SHARE_OF_ROWS : 1),
                    "drop a clause");
}

void move_clause(const ClauseSite *site) {
    const Predicate *predicate = site->clause->predicate;
    size_t from = site->clause->position;
    for (size_t to = 0; site_is_head(site) && predicate && to < predicate->clauses.count; to++) {
        size_t distance = MAX(from, to) - MIN(from, to);
        if (distance == 0 || distance > MOST_DISTANCE)
            continue;
        Edits edits = {0};
        bool is_in_one_file = true;
        for (size_t i = MIN(from, to); i <= MAX(from, to); i++) {
            const Clause *place = predicate->clauses.items[i];
            const Clause *taker = predicate->clauses.items[i == to ? from : from < to ? i + 1 : i - 1];
            is_in_one_file = is_in_one_file && place->source == site->clause->source;
            LIST_PUSH(site->arena, &edits, (Edit){place->node->span, taker->node->text});
        }
        if (is_in_one_file)
            propose_in_file(site, &edits, PRIOR_OF_MOVING * (is_row(site) ? SHARE_OF_ROWS : 1) / (double)distance,
                            "move a clause");
    }
}

static bool is_indented(const ClauseSite *site, const Node *node) {
    return !layout_owns_line(site->text, node) || line_indent(site->text, node->span.start).len > 0;
}

static void replace_mark(const ClauseSite *site, size_t at, const char *mark, const char *summary) {
    Edit edit = {{at, at + 1}, str_from(mark)};
    propose_in_file(site, &(Edits){&edit, 1, 1}, PRIOR_OF_A_FULL_STOP, summary);
}

/* Such a slip is no syntax error: the rest of a body reads as a clause, and the next fact as a goal. The layout says
 * what was meant. */
void change_full_stops(const ClauseSite *site) {
    const Node *unit = site->unit;
    const Node *clause = site->clause->node;
    const Node *next_clause = node_next(clause);
    bool ends_clause = site->clause->body ? unit == last_child(site->clause->body) : site_is_head(site);
    if (ends_clause && node_is(next_clause, NODE_FUNCTION) && !node_child(next_clause, ROLE_BODY) &&
        line_indent(site->text, next_clause->span.start).len > line_indent(site->text, clause->span.start).len)
        replace_mark(site, clause->span.end - 1, site->clause->body ? "," : " :-", "let a clause go on");
    const Node *next = site_is_head(site) ? NULL : node_next(unit);
    if (next && !is_indented(site, next) && site->text.data[unit->span.end] == ',')
        replace_mark(site, unit->span.end, ".", "end a clause");
}
