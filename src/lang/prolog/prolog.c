#include "lang/prolog/prolog.h"

#include "base/path.h"
#include "source/lines.h"
#include "source/nodes.h"

#include <string.h>

bool prolog_is_command(const char *const *command) {
    const char *name = path_base(command[0]);
    return str_starts(str_from(name), "swipl") || strcmp(name, "prolog") == 0;
}

const char *prolog_interpreter(Arena *arena, const TestPlan *plan) {
    bool is_named = plan->command[0] && prolog_is_command(plan->command);
    const char *found = path_find_program(arena, is_named ? plan->command[0] : "swipl");
    return found && found[0] != '/' ? path_resolve(arena, found) : found;
}

static bool is_perl_line(Str line) {
    static const char *const openings[] = {"use strict", "use warnings", "use v5", "my $",
                                           "my @",       "my %",         "our $",  "# "};
    for (size_t i = 0; i < COUNT(openings); i++)
        if (str_starts(line, openings[i]))
            return true;
    bool is_block = str_starts(line, "sub ") && str_ends(line, "{");
    return is_block || (str_starts(line, "print ") && str_ends(line, ";")) || str_starts(line, "$");
}

/* Perl has the same extension. A file is taken for the language that more of its lines look like. */
static bool recognises(Str text) {
    Str rest = text_without_bom(text);
    if (str_starts(rest, "#!"))
        return !str_contains(str_cut(&rest, '\n'), str_from("perl"));
    long balance = 0;
    while (rest.len) {
        Str line = str_trim(str_cut(&rest, '\n'));
        if (is_perl_line(line) || str_ends(line, ");"))
            balance--;
        else if (str_ends(line, ").") || str_contains(line, str_from(":-")) || str_contains(line, str_from("-->")))
            balance++;
    }
    return balance >= 0;
}

/* A grammar rule is named as its predicate is, with the two arguments that it hides. */
static const char *element(Arena *arena, const Node *unit) {
    enum { HIDDEN_ARGUMENTS = 2 };
    const Node *clause = unit->kind == NODE_FUNCTION ? unit : node_above(unit, NODE_FUNCTION);
    const Node *head = node_child(clause, ROLE_PARAMETERS);
    if (head && has_operator(head, ",")) /* a guard follows it, or what a grammar rule pushes back */
        head = node_first(head);
    while (node_is(head, NODE_BINARY) && has_operator(head, ":"))
        head = node_child(head, ROLE_RIGHT);
    if (!head)
        return "";
    const Node *name = node_child(head, head->kind == NODE_CALL ? ROLE_CALLEE : ROLE_OPERATOR);
    size_t arity = name ? count_children(head) - 1 : 0;
    if (has_operator(clause, "-->"))
        arity += HIDDEN_ARGUMENTS;
    return str_format(arena, "%.*s/%zu", STR_ARGS((name ? name : head)->text), arity);
}

const Language lang_prolog = {
    .name = "prolog",
    .tools = {(const char *const[]){"swipl", "--version", NULL}, "9.0", "SWI-Prolog", "swi-prolog-nox"},
    .extensions = (const char *const[]){".pl", ".pro", ".prolog", NULL},
    .test_extension = ".plt",
    .recognises = recognises,
    .open_grammar = prolog_open_grammar,
    .element = element,
    .idioms = &prolog_idioms,
    .runner = &prolog_runner,
    .example = prolog_example,
    .example_form = "Prolog queries that must succeed, each on a line that begins with ?-",
    .compiled_copies = "%s.qlf",
};
