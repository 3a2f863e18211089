/* idioms.h: what the templates for failing tests need from a language: its operators, the names that get confused in
 * it, and the small things that people write in it. Each list ends with NULL, or with a zeroed row. */
#pragma once

#include "parts/spelling.h"

/* How loosely code holds together. A language's operators lie between GRIP_PREFIX and GRIP_CHOICE. */
enum { GRIP_ATOM = 0, GRIP_PREFIX = 2, GRIP_CHOICE = 20, GRIP_BARE = 21 };

/* One operator is seldom mistaken for one of another class. */
typedef enum { SIGN_OTHER, SIGN_ARITHMETIC, SIGN_BITS, SIGN_ORDER, SIGN_RELATION, SIGN_LOGIC } SignClass;

typedef struct {
    const char *text;
    int grip;
    SignClass class;
    bool commutes;
    const char *opposite; /* of a comparison */
    const char *kin;      /* what it is most often written in place of, the likeliest first, between commas */
} Sign;

/* A piece of code with the holes $1 to $3. Each has a letter in `holes`, which says what fits it:
 *
 *     a  anything    i  an integer    s  a text        l  a list    c  any collection    p  what may be null
 *     t  a test      n  any number    q  a sequence    d  a dict    e  a set             h  a character
 *     r  a tuple, or an array where that is not a list     o  a number with a fraction
 *     =  one like $1                  [  an item of $1              k  a key or an index of $1
 *     m  the name of a member of an item of $1     f  the name of a function
 *
 * A capital takes only what can be assigned to. A hole that `from` does not fill is filled from what is in scope. */
typedef struct {
    const char *from; /* the code that it replaces, blanks aside; or NULL */
    const char *to;
    const char *holes;
    char gives; /* a letter as above, for an expression with no `from` */
    double prior;
    const char *summary;
} Pattern;

/* Code that throws under some condition. `code` and `holes` are as a Pattern's, and `y` takes a type. */
typedef struct {
    const char *exception; /* a part of its name */
    const char *code, *holes;
    const char *danger, *safety; /* the test, and its opposite */
    double weight;
} Risk;

/* A predicate of the library. It has a letter for each argument:
 *
 *     a  anything    n  a number    l  a list, of one type in all    e  an item of that    m  any other list */
typedef struct {
    const char *name, *arguments;
} Signature;

/* Its patterns are terms, and their holes take these letters. A variable fills a hole, unless the letter says more.
 *
 *     a  anything    n  a number    k  a number, or a constant one    l  a list, or one spelt out
 *     =  one like $1    c  a constant like $1    [  an item of $1    ]  a list of $1
 *
 * N, L, A and + (for =) are outputs: the goal may be the first to mention them. */
typedef struct ClauseIdioms {
    const Pattern *goal_rewrites, *sum_rewrites, *list_rewrites; /* of a goal, of arithmetic, and of a list */
    const Pattern *tests, *steps;                                /* goals to insert */
    const Signature *library;
    const char *const *imports; /* pairs: a text that needs a library, and the directive that loads it */
} ClauseIdioms;

typedef struct {
    const Sign *signs;
    const Pattern *rewrites;        /* of one expression or statement into another */
    const Pattern *family_rewrites; /* more of them, that it shares with its relatives; or NULL */
    const Pattern *expressions;     /* what to build from the names in scope */
    const Pattern *statements;      /* the same, for statements to insert */
    const Risk *risks;              /* or NULL */
    const char *hiding_word;        /* keeps what is declared from other files; or NULL */
    const char *const *kin;         /* groups of functions or types that get confused, between commas */
    const char *const *tokens;      /* those that get left out or put in by mistake, the likeliest first */
    const char *const *keywords;
    const char *const *text_slips; /* pairs: what a string has, and what it may have been meant to have */
    const char *const *regex_calls;
    const char *const *line_printers; /* functions that end the line themselves */

    /* For a language that declares its types; otherwise NULL. The first that a type's name contains gives its kind. */
    const NamedKind *type_words;
    /* For a language whose compiler tells its types; otherwise NULL. The methods of its library that repairs mostly
     * call; those that change their object and give something too; and pairs of a class and its package. */
    const char *const *usual_methods, *const *changing_methods, *const *packages;
    /* Calls to add to a value whose type's name begins with `from`: $1 is the value, $2 a class, and $3 a method of
     * that class whose result suits `gives`. */
    const Pattern *chain_steps;
    /* For a language of clauses and goals, which has other families than those of statements; otherwise NULL. */
    const ClauseIdioms *clauses;
} Idioms;

/* NULL if the language has no such operator. */
const Sign *idioms_sign(const Idioms *idioms, Str text);
