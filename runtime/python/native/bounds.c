#include "bounds.h"

#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static const size_t LARGEST_COPIED_MAP = (size_t)256 << 20;

static bool make_private(char *start, size_t size) {
    if (size > LARGEST_COPIED_MAP)
        return mprotect(start, size, PROT_READ) == 0;
    void *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED)
        return false;
    memcpy(copy, start, size);
    return mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, start) != MAP_FAILED;
}

/* Reads the whole list first, with no malloc: another thread may have held its lock at the fork. */
static char *read_maps(size_t capacity) {
    char *text = mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    int fd = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    if (text == MAP_FAILED || fd < 0)
        return NULL;
    size_t size = 0;
    for (ssize_t got; (got = read(fd, text + size, capacity - size - 1)) > 0;)
        size += (size_t)got;
    close(fd);
    return size > 0 && size < capacity - 1 ? text : NULL;
}

bool bounds_privatise_maps(const void *spared, size_t *in_use) {
    const size_t capacity = (size_t)32 << 20;
    char *text = read_maps(capacity);
    bool ok = text != NULL;
    for (char *line = text; ok && *line; line = strchr(line, '\n') + 1) {
        char *rest;
        uintptr_t start = strtoull(line, &rest, 16);
        size_t size = strtoull(rest + 1, &rest, 16) - start;
        *in_use += size;
        if (rest[2] == 'w' && rest[4] == 's' && start != (uintptr_t)spared)
            ok = make_private((char *)start, size);
    }
    return ok && munmap(text, capacity) == 0;
}

void bounds_lower_limit(int resource, rlim_t most) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur > most) {
        limit.rlim_cur = limit.rlim_max = most;
        setrlimit(resource, &limit);
    }
}

bool bounds_die_after(int milliseconds) {
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    struct itimerspec when = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000000L + 1}};
    int timer;
    return syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer) == 0 &&
           syscall(SYS_timer_settime, timer, 0, &when, NULL) == 0;
}
