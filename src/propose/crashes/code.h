/* code.h: writing new code in the language's spelling and the file's layout, and proposing it. */
#pragma once

#include "propose/crashes/site.h"

/* A piece of source. Parentheses are added only where its binding calls for them. */
typedef struct {
    Str text;
    Binding binding;
} Code;

Code code_of(const Site *site, const Node *node);
Code code_atom(Str text);
/* The emptiest value of a kind; its text is empty if the kind has none. */
Code code_empty(const Site *site, ValueKind kind);

Code code_fill(const Site *site, FormName form, const Code holes[FORM_MOST_HOLES]);
#define CODE(site, form, ...) code_fill((site), (form), (const Code[FORM_MOST_HOLES]){__VA_ARGS__})

/* Whether a statement begins its line, so that lines can be put before or around it. */
bool code_owns_line(const Site *site, const Node *statement);
/* `span` as it reads one level deeper. */
Code code_indented(const Site *site, Span span);

/* From the start of one statement to the end of another's line, so that a comment stays with it. False if either
 * shares its line with a third. */
bool code_lines(const Site *site, const Node *first, const Node *last, Span *out);
/* For a form with no holes. */
Code code_plain(const Site *site, FormName form);
Code code_number(const Site *site, size_t number);

/* Each adds a candidate. `prior` is the chance that it is the real fix if it passes. */
void propose_edit(const Site *site, Edit edit, double prior, const char *summary);
/* The edits must be in order. */
void propose_edits(const Site *site, const Edit *edits, size_t count, double prior, const char *summary);
void propose_replacing(const Site *site, const Node *node, Code code, double prior, const char *summary);
/* Adds an item to a bracketed list: a call's arguments, or a tuple. */
void propose_appending(const Site *site, const Node *list, Code item, double prior, const char *summary);
/* Puts a statement before the site's. */
void propose_before(const Site *site, Code statement, double prior, const char *summary);
/* Puts `if condition: action` before the site's statement. */
void propose_guarding(const Site *site, Code condition, Code action, double prior, const char *summary);
