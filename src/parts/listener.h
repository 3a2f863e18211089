/* listener.h: who is told of progress. */
#pragma once

/* Told of each stage, and of the counts within it. `detail` may be NULL. */
typedef struct {
    void *self;
    void (*tell)(void *self, const char *stage, const char *detail);
} Listener;
