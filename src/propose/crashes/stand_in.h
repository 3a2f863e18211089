/* stand_in.h: values to use where the real one is missing, taken from what the code around it shows. */
#pragma once

#include "propose/crashes/code.h"

typedef struct {
    Code code;
    double fit; /* from 0 to 1: how strongly the code suggests it */
} StandIn;
typedef LIST(StandIn) StandIns;

/* Keeps the better fit of a value that is there already, and ignores one with no text. */
void stand_ins_add(const Site *site, StandIns *stand_ins, Code code, double fit);

/* The kind of value that the use of a node calls for; VALUE_OBJECT if it does not show. */
ValueKind stand_in_kind(const Site *site, const Node *node);
/* For the value of an expression. */
StandIns stand_ins_for(const Site *site, const Node *node);

/* The kind that a type's name stands for, and the kind that a function is declared to give; else VALUE_OBJECT. */
ValueKind stand_in_named_kind(const Site *site, const Node *name);
ValueKind stand_in_declared_kind(const Site *site, const Node *function);
/* Where the function next mentions `text` after a node, or NULL. */
const Node *stand_in_next_use(const Site *site, const Node *after, Str text);

bool stand_in_is_null(const Site *site, const StandIn *stand_in);
