/* hazard.h: the conditions under which the site's operation raises, for the guards to test. */
#pragma once

#include "propose/crashes/code.h"

typedef enum {
    HAZARD_NULL,
    HAZARD_EMPTY,
    HAZARD_ZERO,
    HAZARD_INDEX,
    HAZARD_KEY,
    HAZARD_ITEM,
    HAZARD_MEMBER,
    HAZARD_TYPE,
    HAZARD_KIND_COUNT
} HazardKind;

typedef struct {
    HazardKind kind;
    Code safe, unsafe;   /* each is the other's negation, and has no effect */
    Code safe_as_bool;   /* `safe`, for where its value is used and not only its truth */
    const Node *subject; /* the value at fault */
    const char *what;    /* for a summary, as "a missing key" */
    double weight;       /* how often a guard is the answer to it, beside the other hazards */
} Hazard;
typedef LIST(Hazard) Hazards;

Hazards hazards_at(const Site *site);

/* The operands that were null, or that may have been where no values are known. */
Nodes hazard_null_operands(const Site *site);
/* The operands whose type the exception complains of. */
Nodes hazard_mistyped_operands(const Site *site);

/* Whether the operation raises whenever its hazard holds, and not just this once. */
bool hazard_is_exact(const Site *site);

/* Whether the hazard's test can be made before `region`, which holds the focus: it uses no name bound in between,
 * and the focus is not behind another test. */
bool hazard_reaches(const Site *site, const Node *region);
