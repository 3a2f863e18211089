/* pins.h: places that the user says the fault is in, with --at. */
#pragma once

#include "parts/parts.h"

typedef struct {
    const char *file;    /* from the root */
    const char *element; /* or NULL */
    long line;           /* or 0 */
} Pin;
typedef LIST(Pin) Pins;

/* Whether an element is the one that the pin names, or inside it. Any end of a dotted name will do. */
bool pin_has_element(const Pin *pin, const char *element);

/* Sets the task's `pinned`. False if a pin means no statement. */
bool task_pin(Arena *arena, Task *task, const Pins *pins, Error *err);
/* The error for a pin whose element is not among the file's. */
bool pin_lacks_element(const Pin *pin, const Strings *known, Error *err);
