#include "aside.h"

#include "recorder.h"

enum { FIRST_POOLED_DOMAIN = 1, POOLED_DOMAINS = 2 };

static Allocator usual[POOLED_DOMAINS];
static bool is_diverted;

static void *allocate(void *Py_UNUSED(context), size_t size) {
    return malloc(size ? size : 1);
}

static void *allocate_zeroed(void *Py_UNUSED(context), size_t count, size_t size) {
    return count && size ? calloc(count, size) : calloc(1, 1);
}

/* Python's usual allocator hands a block that is not from its pools to `free`. Any other might not. */
static bool is_usual(const Allocator *allocator) {
    return !allocator->context && !getenv("PYTHONMALLOC");
}

Aside aside_begin(void) {
    Aside aside = {.was_paused = journal_pause(true)};
    for (int i = 0; i < POOLED_DOMAINS; i++)
        PyMem_GetAllocator(FIRST_POOLED_DOMAIN + i, &usual[i]);
    is_diverted = is_usual(&usual[0]) && is_usual(&usual[1]);
    for (int i = 0; is_diverted && i < POOLED_DOMAINS; i++) {
        Allocator diverted = {NULL, allocate, allocate_zeroed, usual[i].resize, usual[i].release};
        PyMem_SetAllocator(FIRST_POOLED_DOMAIN + i, &diverted);
    }
    return aside;
}

void aside_end(Aside aside) {
    for (int i = 0; is_diverted && i < POOLED_DOMAINS; i++)
        PyMem_SetAllocator(FIRST_POOLED_DOMAIN + i, &usual[i]);
    journal_pause(aside.was_paused);
}
