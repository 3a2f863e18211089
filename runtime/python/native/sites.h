/* sites.h: what is known of the fate of an exception, so that a handled one costs no Python code.
 * A site is one instruction and one type of exception. A chain is the sites of a run of frames,
 * from the one that raised outwards. */
#pragma once

#include <Python.h>
#include <stdbool.h>

/* The Python side has the same values. */
typedef enum { SITE_UNKNOWN, SITE_PASSES, SITE_KEEPS, SITE_DOUBTFUL } SiteKind;

typedef enum {
    FATE_HANDLED,
    FATE_OPEN,  /* nothing on the stack is known to handle it */
    FATE_FAILED /* a Python error is set */
} Fate;

extern PyMethodDef sites_methods[];

bool sites_init(void);

/* `classify` gives the kind of a site not seen before, or SITE_UNKNOWN with an error set. */
Fate sites_fate(PyObject *frame, PyObject *error, SiteKind (*classify)(PyObject *frame, PyObject *error));
