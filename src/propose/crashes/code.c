#include "propose/crashes/code.h"

#include "source/layout.h"
#include "source/lines.h"

static Binding logical_binding(const Site *site, const Node *logical) {
    return has_operator(logical, site->spelling->and_operator) ? BIND_AND : BIND_OR;
}

static bool is_bracketed(const Node *node) {
    const Node *first = node_first(node);
    return !first || first->span.start > node->span.start;
}

static Binding binding_of(const Site *site, const Node *node) {
    switch (node->kind) {
    case NODE_UNARY:
    case NODE_BINARY:
        return BIND_ARITHMETIC;
    case NODE_COMPARE:
        return BIND_COMPARE;
    case NODE_NOT:
        return BIND_NOT;
    case NODE_LOGICAL:
        return logical_binding(site, node);
    case NODE_CHOICE:
    case NODE_LAMBDA:
        return BIND_CHOICE;
    case NODE_TUPLE:
        return is_bracketed(node) ? BIND_ATOM : BIND_BARE;
    case NODE_OTHER:
    case NODE_YIELD:
        return BIND_BARE;
    default:
        return BIND_ATOM;
    }
}

/* The loosest code that can take a node's place without parentheses. */
static Binding slot_of(const Site *site, const Node *node) {
    switch (node->parent->kind) {
    case NODE_INDEX:
        return node->role == ROLE_VALUE ? BIND_ATOM : BIND_CHOICE;
    case NODE_MEMBER:
    case NODE_CALL:
    case NODE_UNARY:
    case NODE_BINARY:
    case NODE_SPREAD:
    case NODE_OTHER:
        return BIND_ATOM;
    case NODE_COMPARE:
        return BIND_ARITHMETIC;
    case NODE_NOT:
        return BIND_NOT;
    case NODE_LOGICAL:
        return logical_binding(site, node->parent);
    case NODE_CHOICE:
    case NODE_EACH:
    case NODE_FILTER:
        return BIND_OR;
    default:
        return BIND_CHOICE;
    }
}

Code code_of(const Site *site, const Node *node) {
    return (Code){node->text, binding_of(site, node)};
}

Code code_atom(Str text) {
    return (Code){text, BIND_ATOM};
}

Code code_empty(const Site *site, ValueKind kind) {
    const char *text = site->spelling->empty[kind];
    return code_atom(str_from(text ? text : ""));
}

static void add_code(Buf *out, Code code, Binding loosest) {
    buf_add_text(out, code.binding > loosest ? "(" : "");
    buf_add(out, code.text);
    buf_add_text(out, code.binding > loosest ? ")" : "");
}

static Str indent_step(const Site *site) {
    return layout_step(site->root, site->source, site->statement);
}

Code code_fill(const Site *site, FormName form, const Code holes[FORM_MOST_HOLES]) {
    const Form *spelling = &site->spelling->forms[form];
    Buf out = {.arena = site->arena};
    for (const char *at = spelling->pattern; *at; at++) {
        if (*at == '$') {
            int hole = *++at - '1';
            add_code(&out, holes[hole], spelling->holes[hole]);
        } else if (*at == '\n') {
            buf_add(&out, layout_new_line(site->arena, site->source, site->statement->span.start));
        } else {
            buf_add(&out, *at == '\t' ? indent_step(site) : (Str){at, 1});
        }
    }
    return (Code){buf_str(&out), spelling->binding};
}

bool code_owns_line(const Site *site, const Node *statement) {
    return layout_owns_line(site->source, statement);
}

Code code_indented(const Site *site, Span span) {
    Str indent = line_indent(site->source, span.start);
    const char *deeper = str_format(site->arena, "%.*s%.*s", STR_ARGS(indent), STR_ARGS(indent_step(site)));
    return code_atom(layout_moved(site->arena, site->root, site->source, span, str_from(deeper)));
}

bool code_lines(const Site *site, const Node *first, const Node *last, Span *out) {
    Str rest = str_slice(site->source, last->span.end, line_next(site->source, last->span.end));
    *out = (Span){first->span.start, last->span.end + line_without_end(rest).len};
    const Node *next = node_next(last);
    return code_owns_line(site, first) && !(next && next->span.start < out->end);
}

Code code_plain(const Site *site, FormName form) {
    return code_atom(str_from(site->spelling->forms[form].pattern));
}

Code code_number(const Site *site, size_t number) {
    return code_atom(str_from(str_format(site->arena, "%zu", number)));
}

void propose_edit(const Site *site, Edit edit, double prior, const char *summary) {
    propose_edits(site, &edit, 1, prior, summary);
}

void propose_edits(const Site *site, const Edit *edits, size_t count, double prior, const char *summary) {
    FilePatch part = {.file = site->file, .before = site->source};
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(site->arena, &part.edits, (Edit){edits[i].span, layout_requoted(site->arena, site->root, edits[i])});
    Candidate candidate = {.family = site->family,
                           .idea = site->idea,
                           .summary = summary,
                           .prior = prior * site->weight,
                           .confined = site->confined};
    LIST_PUSH(site->arena, &candidate.patch, part);
    LIST_PUSH(site->arena, site->out, candidate);
}

void propose_replacing(const Site *site, const Node *node, Code code, double prior, const char *summary) {
    Buf text = {.arena = site->arena};
    add_code(&text, code, slot_of(site, node));
    propose_edit(site, (Edit){node->span, buf_str(&text)}, prior, summary);
}

void propose_appending(const Site *site, const Node *list, Code item, double prior, const char *summary) {
    const Node *last = last_child(list);
    size_t at = last ? last->span.end : list->span.start + 1;
    Buf text = {.arena = site->arena};
    buf_add_text(&text, last ? ", " : "");
    add_code(&text, item, BIND_CHOICE);
    propose_edit(site, (Edit){{at, at}, buf_str(&text)}, prior, summary);
}

void propose_before(const Site *site, Code statement, double prior, const char *summary) {
    size_t at = site->statement->span.start;
    if (code_owns_line(site, site->statement))
        propose_edit(site, (Edit){{at, at}, CODE(site, FORM_LINE, statement).text}, prior, summary);
}

void propose_guarding(const Site *site, Code condition, Code action, double prior, const char *summary) {
    propose_before(site, CODE(site, FORM_IF, condition, action), prior, summary);
}
