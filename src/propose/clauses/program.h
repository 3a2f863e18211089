/* program.h: all the clauses of a project, by predicate, with what can be told of their terms. */
#pragma once

#include "parts/parts.h"
#include "propose/clauses/sorts.h"
#include "propose/clauses/terms.h"

typedef struct Clause Clause;

typedef struct {
    Str name;
    size_t arity; /* as it is written, so without a grammar rule's hidden arguments */
    bool is_grammar;
    LIST(const Clause *) clauses;
    size_t calls; /* from other predicates */
} Predicate;

/* Each `_` is a variable of its own. */
typedef struct {
    const Node *first;
    size_t uses;
} Variable;

struct Clause {
    const SourceFile *source;
    const Node *node, *head;
    const Node *body;     /* NULL for a fact */
    Predicate *predicate; /* NULL if the head is not callable */
    size_t position;      /* among the predicate's clauses */
    LIST(Variable) variables;
    Sort **sorts; /* for each of its nodes */
};
typedef LIST(Clause *) Clauses;

typedef struct Program {
    Arena *arena;
    const Task *task;
    const Idioms *idioms;
    Clauses clauses, corpus;
    LIST(Predicate *) predicates;
    Map by_name, by_node;
    Map slots;     /* see sorts.c */
    Map patterns;  /* see patterns.c */
    Nodes numbers; /* each that the rules have, once */
    bool has_constraints;
} Program;

Program *program_read(Arena *arena, const Task *task);

/* The clause that holds a node, or NULL. */
const Clause *program_clause_at(const Program *program, const Node *node);
Predicate *program_find(const Program *program, Str name, size_t arity, bool is_grammar);
/* What a goal calls; NULL if the project does not define it. */
Predicate *program_callee(const Program *program, const Node *goal);
const Signature *library_find(const Program *program, Str name, size_t arity);

bool clause_is_recursive(const Program *program, const Clause *clause);
/* The variable that a node is an occurrence of. */
const Variable *clause_variable(const Clause *clause, const Node *node);
Sort *sort_at(const Clause *clause, const Node *node);
