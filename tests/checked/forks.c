/* Linked into the darn that has sanitizers. GCC's ASan does not hold its allocator's locks across a fork, as the C
 * library does, so a fork of a process with threads could wait for ever. Such a fork allocates from a plain pool. */
#include <pthread.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/single_threaded.h>

enum { POOL_BYTES = 64 << 20, ALIGNMENT = alignof(max_align_t) };

// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
void *__interceptor_malloc(size_t size);
void *__interceptor_calloc(size_t count, size_t size);
void *__interceptor_realloc(void *old, size_t size);
void __interceptor_free(void *old);
size_t __sanitizer_get_allocated_size(const void *memory);

static alignas(max_align_t) char pool[POOL_BYTES];
static size_t used;
static bool uses_pool;

static void note_fork(void) {
    uses_pool = uses_pool || !__libc_single_threaded;
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(NULL, NULL, note_fork);
}

/* It is zeroed, and follows its size. */
static void *from_pool(size_t size) {
    if (size > POOL_BYTES - used - 2 * ALIGNMENT)
        abort();
    char *memory = pool + used + ALIGNMENT;
    memcpy(memory - ALIGNMENT, &size, sizeof size);
    used += (size / ALIGNMENT + 2) * ALIGNMENT;
    return memory;
}

static size_t size_of(const char *memory) {
    if (memory < pool || memory >= pool + POOL_BYTES)
        return __sanitizer_get_allocated_size(memory);
    size_t size = 0;
    memcpy(&size, memory - ALIGNMENT, sizeof size);
    return size;
}

void *malloc(size_t size) {
    return uses_pool ? from_pool(size) : __interceptor_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return uses_pool ? from_pool(count * size) : __interceptor_calloc(count, size);
}

void *realloc(void *old, size_t size) {
    if (!uses_pool)
        return __interceptor_realloc(old, size);
    void *new = from_pool(size);
    return old ? memcpy(new, old, size_of(old) < size ? size_of(old) : size) : new;
}

void free(void *old) {
    if (!uses_pool)
        __interceptor_free(old);
}
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
