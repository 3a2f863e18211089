/* What a program with darn's prelude calls before main: it gets the shared state, and may become a fork server. */
#include "trace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static char **program_arguments;

__attribute__((constructor)) static void keep_arguments(int count, char **arguments) {
    (void)count;
    program_arguments = arguments;
}

static DarnState *map_state(const char *post) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" DARN_STATE_FILE, post);
    int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    struct stat file;
    void *memory = MAP_FAILED;
    if (fstat(fd, &file) == 0)
        memory = mmap(NULL, (size_t)file.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    return memory == MAP_FAILED ? NULL : memory;
}

static void limit_this_run(const DarnState *state) {
    close(DARN_CHANNEL_FD);
    setpgid(0, 0);
    struct timeval limit = {state->limit_ms / 1000, state->limit_ms % 1000 * 1000};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = limit}, NULL);
}

/* It answers each byte with a child's wait status, and only the children return. */
static void serve(const DarnState *state) {
    unsetenv(DARN_SERVE_VARIABLE);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){DARN_MOST_OUTPUT_BYTES, DARN_MOST_OUTPUT_BYTES});
    int status = 0;
    char request = 0;
    while (write(DARN_CHANNEL_FD, &status, sizeof status) == sizeof status && read(DARN_CHANNEL_FD, &request, 1) == 1) {
        pid_t child = fork();
        if (child == 0) {
            limit_this_run(state);
            return;
        }
        if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) != child)
            break;
        kill(-child, SIGKILL);
    }
    _exit(0);
}

__attribute__((visibility("default"))) long *darn_attach(void);

long *darn_attach(void) {
    static DarnState *state;
    const char *post = getenv(DARN_POST_VARIABLE);
    if (state || !post)
        return (long *)state;
    state = map_state(post);
    if (!state)
        return NULL;
    const char *served = getenv(DARN_SERVE_VARIABLE);
    if (served && strcmp(served, program_invocation_name) == 0)
        serve(state);
    if (state->is_traced && state->is_by_lines && program_arguments)
        trace_begin(state, post, program_arguments);
    else if (state->is_by_lines)
        setvbuf(stdout, NULL, _IOLBF, 0);
    return (long *)state;
}
