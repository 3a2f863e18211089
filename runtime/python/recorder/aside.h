/* aside.h: work of darn's own inside a replay. Its calls stay out of the journal, and its objects out of the pools that
 * the program's objects come from. */
#pragma once

#include <stdbool.h>

typedef struct {
    bool was_paused;
} Aside;

/* They do not nest. */
Aside aside_begin(void);
void aside_end(Aside aside);
