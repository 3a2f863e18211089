#include "propose/clauses/program.h"

#include "base/file.h"

#include <string.h>

enum { MOST_FILES = 500, MOST_CORPUS_FILES = 500, MOST_NUMBERS = 24 };

static Str key_of(Arena *arena, Str name, size_t arity, bool is_grammar) {
    return str_from(str_format(arena, "%.*s%s%zu", STR_ARGS(name), is_grammar ? "//" : "/", arity));
}

Predicate *program_find(const Program *program, Str name, size_t arity, bool is_grammar) {
    Arena scratch = {0};
    Predicate *found = map_find(&program->by_name, key_of(&scratch, name, arity, is_grammar));
    arena_release(&scratch);
    return found;
}

Predicate *program_callee(const Program *program, const Node *goal) {
    const Node *functor = term_functor(goal);
    return functor ? program_find(program, functor->text, term_arity(goal), is_in_grammar(goal)) : NULL;
}

const Signature *library_find(const Program *program, Str name, size_t arity) {
    for (const Signature *row = program->idioms->clauses->library; row->name; row++)
        if (str_is(name, row->name) && strlen(row->arguments) == arity)
            return row;
    return NULL;
}

const Clause *program_clause_at(const Program *program, const Node *node) {
    const Node *top = node->kind == NODE_FUNCTION ? node : node_above(node, NODE_FUNCTION);
    return map_find(&program->by_node, (Str){(const char *)&top, sizeof top});
}

bool clause_is_recursive(const Program *program, const Clause *clause) {
    for (const Node *node = clause->node; node < node_end(clause->node); node++)
        if (is_simple_goal(node) && program_callee(program, node) == clause->predicate)
            return true;
    return false;
}

const Variable *clause_variable(const Clause *clause, const Node *node) {
    for (const Variable *own = clause->variables.items; own < clause->variables.items + clause->variables.count; own++)
        if (own->first == node || (!term_is_anonymous(node) && str_equal(own->first->text, node->text)))
            return own;
    return NULL;
}

Sort *sort_at(const Clause *clause, const Node *node) {
    return sort_root(clause->sorts[node - clause->node]);
}

static Clause *clause_from(Arena *arena, const SourceFile *source, const Node *node) {
    Clause *clause = ARENA_NEW(arena, Clause, 1);
    *clause = (Clause){.source = source, .node = node, .head = node_first(node), .body = node_child(node, ROLE_BODY)};
    for (const Node *inner = node; inner < node_end(node); inner++) {
        Variable *known = inner->kind == NODE_NAME ? (Variable *)clause_variable(clause, inner) : NULL;
        if (known)
            known->uses++;
        else if (inner->kind == NODE_NAME)
            LIST_PUSH(arena, &clause->variables, (Variable){inner, 1});
    }
    return clause;
}

static void add_to_predicate(Program *program, Clause *clause) {
    Arena *arena = program->arena;
    const Node *functor = term_functor(clause->head);
    if (!functor)
        return;
    Predicate fresh = {
        .name = functor->text, .arity = term_arity(clause->head), .is_grammar = is_in_grammar(clause->node)};
    void **slot = map_slot(arena, &program->by_name, key_of(arena, fresh.name, fresh.arity, fresh.is_grammar));
    if (!*slot) {
        Predicate *kept = ARENA_NEW(arena, Predicate, 1);
        *kept = fresh;
        LIST_PUSH(arena, &program->predicates, kept);
        *slot = kept;
    }
    clause->predicate = *slot;
    clause->position = clause->predicate->clauses.count;
    LIST_PUSH(arena, &clause->predicate->clauses, clause);
}

static void add_clauses(Arena *arena, const SourceFile *source, Clauses *clauses) {
    for (const Node *node = source ? node_first(source->root) : NULL; node; node = node_next(node))
        if (node->kind == NODE_FUNCTION && node_first(node))
            LIST_PUSH(arena, clauses, clause_from(arena, source, node));
}

static void note_number(Program *program, const Node *number) {
    for (size_t i = 0; i < program->numbers.count; i++)
        if (str_equal(program->numbers.items[i]->text, number->text))
            return;
    if (program->numbers.count < MOST_NUMBERS)
        LIST_PUSH(program->arena, &program->numbers, number);
}

static void note_uses(Program *program, const Clause *clause) {
    for (const Node *node = clause->node; clause->body && node < node_end(clause->node); node++) {
        Predicate *callee = is_simple_goal(node) ? program_callee(program, node) : NULL;
        if (callee && callee != clause->predicate)
            callee->calls++;
        if (node->kind == NODE_NUMBER)
            note_number(program, node);
    }
}

static void read_corpus(Program *program) {
    const Task *task = program->task;
    for (size_t i = 0; i < task->corpus.count && i < MOST_CORPUS_FILES; i++) {
        Str text;
        Error ignored;
        if (file_read(program->arena, task->corpus.items[i], &text, &ignored))
            add_clauses(program->arena, source_parse(program->arena, task->shelf->grammar, task->corpus.items[i], text),
                        &program->corpus);
    }
}

static bool is_among(const Strings *files, size_t count, const char *file) {
    return strings_contain(&(Strings){files->items, count, 0}, file);
}

/* Those that failing tests ran come first, since a large project is not read whole. */
static Strings files_to_read(Arena *arena, const Evidence *evidence) {
    Strings files = {0};
    for (size_t i = 0; i < evidence->spectrum.lines.count; i++)
        if (!strings_contain(&files, evidence->spectrum.lines.items[i].file))
            LIST_PUSH(arena, &files, evidence->spectrum.lines.items[i].file);
    size_t covered = files.count;
    for (size_t i = 0; i < evidence->sources.count && files.count < MOST_FILES; i++)
        if (!is_among(&files, covered, evidence->sources.items[i]))
            LIST_PUSH(arena, &files, evidence->sources.items[i]);
    return files;
}

Program *program_read(Arena *arena, const Task *task) {
    Program *program = ARENA_NEW(arena, Program, 1);
    *program = (Program){.arena = arena, .task = task, .idioms = task->language->idioms};
    Strings files = files_to_read(arena, task->evidence);
    for (size_t i = 0; i < files.count; i++) {
        const SourceFile *source = shelf_get(task->shelf, files.items[i]);
        add_clauses(arena, source, &program->clauses);
        program->has_constraints =
            program->has_constraints || (source && str_contains(source->text, str_from("clpfd")));
    }
    for (size_t i = 0; i < program->clauses.count; i++) {
        Clause *clause = program->clauses.items[i];
        *map_slot(arena, &program->by_node, (Str){(const char *)&clause->node, sizeof clause->node}) = clause;
        add_to_predicate(program, clause);
    }
    for (size_t i = 0; i < program->clauses.count; i++)
        note_uses(program, program->clauses.items[i]);
    sorts_infer(program);
    read_corpus(program);
    return program;
}
