/* families.h: the kinds of change that are tried at a suspect unit. docs/fix-templates.md lists them. */
#pragma once

#include "propose/mutations/terms.h"
#include "propose/mutations/types.h"

void mutate_operators(const Spot *spot);
void mutate_precedence(const Spot *spot);
void mutate_bounds(const Spot *spot);
void mutate_literals(const Spot *spot);
void mutate_texts(const Spot *spot);
void mutate_names(const Spot *spot);
void mutate_expressions(const Spot *spot);
void mutate_calls(const Spot *spot);
/* The parts of mutate_calls that need the spot's facts. */
void mutate_known_calls(const Spot *spot);
void mutate_references(const Spot *spot);
void mutate_conditions(const Spot *spot);
void mutate_declarations(const Spot *spot);
void mutate_by_idiom(const Spot *spot);
void mutate_flow(const Spot *spot);
void mutate_by_guarding(const Spot *spot);
/* The part of mutate_by_guarding that needs a crash. */
void mutate_by_falling_back(const Spot *spot);
/* The part that puts a statement under a condition. */
void mutate_by_precondition(const Spot *spot);
void mutate_by_disabling(const Spot *spot);
void mutate_by_inserting(const Spot *spot);
void mutate_by_moving(const Spot *spot);
void mutate_by_deleting(const Spot *spot);
void mutate_by_borrowing(const Spot *spot);

/* Copies of one of the function's messages, reworded to say what a test expects and does not get. */
StrList missing_messages(const Spot *spot);
/* The others of each group of the language's kin that has `name`. */
StrList kin_of(const Spot *spot, Str name);
/* An argument with the comma that goes when it does. */
Span span_of_argument(const Nodes *arguments, size_t index);
