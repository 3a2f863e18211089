/* entry.h: what the index keeps of one source: its elements, and the terms of each. It is stored as it lies in memory.
 */
#pragma once

#include "index/terms.h"
#include "parts/language.h"

typedef enum { FIELD_NAME, FIELD_CODE, FIELD_PROSE, FIELD_MESSAGE, FIELD_COUNT } Field;

typedef struct {
    Term term;
    uint8_t counts[FIELD_COUNT];
} Posting;

/* The first element of every entry is the rest: whatever belongs to no other. */
typedef enum { ELEMENT_REST, ELEMENT_CLASS, ELEMENT_FUNCTION, ELEMENT_GLOBAL, ELEMENT_KIND_COUNT } ElementKind;

/* Ways to fail that show in the syntax. */
typedef enum { HAZARD_INDEX = 1 << 0, HAZARD_KEY = 1 << 1, HAZARD_ASSERTION = 1 << 2, HAZARD_DIVISION = 1 << 3 } Hazard;

/* Its terms are those of its own lines, without the lines of the elements inside it. */
typedef struct {
    uint32_t name; /* an offset among the entry's names */
    uint32_t kind;
    uint32_t parent;                /* the element that it is in; 0 for the rest itself */
    uint32_t first_line, last_line; /* with the comments above it */
    uint32_t head_line, body_line;  /* where it is defined, and where its code goes on after any docstring */
    uint32_t first_posting, posting_count;
    uint32_t words, prose_words; /* the second are among the first */
    uint32_t hazards;            /* a set of Hazard */
    Term own_name;               /* the last part of its name */
} Element;

/* A zeroed one matches no file. */
typedef struct {
    int64_t size, modified_ns, inode;
} Stamp;

typedef struct {
    const char *file;
    const Language *language;
    Stamp stamp;
    bool is_generated;
    const Element *elements; /* in the order in which they begin; none if the file is not source after all */
    size_t element_count;
    const Posting *postings;
    size_t posting_count;
    Str names; /* each ends with a NUL */

    size_t first_number; /* the index numbers all its elements in a row */
} Entry;

const char *element_name(const Entry *entry, const Element *element);
/* `total` for both `Cart.total` and `total/2`. */
Str name_without_owner(const char *name);
/* The innermost that has the line. */
const Element *element_at(const Entry *entry, long line);
/* What other files call it in an import: `cart` for both cart.c and cart/__init__.py. It is a view of `file`. */
Str module_name(const char *file);
