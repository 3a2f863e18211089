/* spot.h: one suspect unit, what is known around it, and how a change to it is proposed. */
#pragma once

#include "parts/parts.h"
#include "propose/mutations/habits.h"
#include "source/globals.h"
#include "source/nodes.h"
#include "source/units.h"

/* A piece of code to put somewhere. */
typedef struct {
    Str text;
    int grip;
    Type type;
    double weight; /* the chance that it is the one wanted there */
    bool is_assignable;
    bool is_final; /* it stands where a variable could, but may only be read */
} Term;
typedef LIST(Term) Terms;

typedef struct {
    Term receiver; /* with no text for one of the spot's own class */
    Member method;
    double weight;
} Callable;

/* A piece of the project or the corpus that could serve elsewhere. */
typedef struct {
    const Node *node;
    const SourceFile *source;
    uint64_t words[2]; /* a bit for each of its tokens, by hash */
} Ingredient;
typedef LIST(Ingredient) Ingredients;

/* What all the spots of a search share. */
typedef struct {
    Arena *arena;
    const Task *task;
    Map sightings; /* see types.c */
    Map usages;    /* see usage.c */
    Habits habits;
    Ingredients ingredients;
    Map stocked; /* the files that both came from */
} Pantry;

typedef struct {
    Arena *arena; /* only for as long as the spot is worked on */
    Pantry *pantry;
    const Spelling *spelling;
    const Idioms *idioms;

    const SourceFile *source;
    const Globals *globals;
    const Node *unit, *function; /* the second is NULL outside any */
    Nodes nodes;                 /* the unit's own, but for those that spell a type */
    Nodes values;                /* those of them that another expression could replace */
    Map variables;               /* from a name in scope to its Term */
    Terms simple;                /* the variables, their members, constants, and expressions of the same function */

    /* Where a compiler has told the types; otherwise NULL and empty. */
    const Facts *facts;
    LIST(Callable) callables;
    Map called; /* the names that the function calls */
    Map unset;  /* see definite.h */

    const char *family, *mistake; /* as in a Candidate */
    double least, most;           /* the priors that are wanted in this round, before the place is weighed in */
    double prior_weight;          /* of the place, by the first evidence */
    double urgent_weight;         /* and by all that is known now */
    const Node *confines;         /* no edit may leave it; or NULL */
    Candidates *out;
} Spot;

/* Whether a change with this prior is due in this round. Asking first spares the work of spelling it. */
bool spot_wants(const Spot *spot, double prior);

/* `prior` is the chance that this is the fix, if the fault is in this unit. `summary` must be a constant. The edits may
 * be in any order; where they overlap, nothing is proposed. */
void offer_edits(const Spot *spot, const Edit *edits, size_t count, double prior, const char *summary);
void offer_text(const Spot *spot, Span span, Str text, double prior, const char *summary);
/* With the parentheses that it needs in the node's place. */
void offer_term(const Spot *spot, const Node *node, Term term, double prior, const char *summary);
/* For edits that each stand alone. */
void offer_together(const Spot *spot, const Edits *edits, double prior, const char *summary);
/* Replaces a token, and as further candidates its likes in the unit and in the function: mistakes get copied. */
void offer_everywhere(const Spot *spot, const Node *token, Str text, double prior, const char *summary);
