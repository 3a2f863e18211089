#include "base/parallel.h"

#include "base/arena.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

typedef struct {
    void (*work)(void *shared, size_t index);
    void *shared;
    size_t index;
    pthread_t thread;
    bool has_thread;
} Share;

size_t parallel_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

static void *do_share(void *argument) {
    const Share *share = argument;
    share->work(share->shared, share->index);
    return NULL;
}

void parallel_run(size_t count, void (*work)(void *shared, size_t index), void *shared) {
    Arena scratch = {0};
    Share *shares = ARENA_NEW(&scratch, Share, count);
    for (size_t i = 0; i < count; i++) {
        shares[i] = (Share){.work = work, .shared = shared, .index = i};
        shares[i].has_thread = i > 0 && pthread_create(&shares[i].thread, NULL, do_share, &shares[i]) == 0;
    }
    for (size_t i = 0; i < count; i++) {
        if (shares[i].has_thread)
            pthread_join(shares[i].thread, NULL);
        else
            do_share(&shares[i]);
    }
    arena_release(&scratch);
}
