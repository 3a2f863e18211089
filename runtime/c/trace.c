#include "trace.h"

#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { LOG_FD = DARN_CHANNEL_FD + 10, HITS_AT_ONCE = 1024 };

static DarnState *state;

static void log_entry(DarnLogKind kind, const void *bytes, size_t count) {
    DarnLogEntry entry = {kind, (uint32_t)count};
    struct iovec parts[] = {{&entry, sizeof entry}, {(void *)bytes, count}};
    if (writev(LOG_FD, parts, 2) < 0)
        close(LOG_FD);
}

static void log_hits(void) {
    char *hits = (char *)(state + 1);
    char *end = hits + state->probes;
    uint32_t found[HITS_AT_ONCE];
    size_t count = 0;
    for (char *hit = hits; (hit = memchr(hit, 1, (size_t)(end - hit)));) {
        *hit = 0;
        found[count++] = (uint32_t)(hit - hits);
        if (count == HITS_AT_ONCE) {
            log_entry(DARN_LOG_HITS, found, sizeof found);
            count = 0;
        }
    }
    if (count)
        log_entry(DARN_LOG_HITS, found, count * sizeof *found);
}

static ssize_t write_and_log(void *descriptor, const char *bytes, size_t count) {
    log_hits();
    log_entry(DARN_LOG_LINE, bytes, count);
    return write((int)(intptr_t)descriptor, bytes, count);
}

static FILE *logged_stream(int descriptor, FILE *otherwise) {
    FILE *stream = fopencookie((void *)(intptr_t)descriptor, "w", (cookie_io_functions_t){.write = write_and_log});
    if (!stream)
        return otherwise;
    setvbuf(stream, NULL, _IOLBF, 0);
    stream->_fileno = descriptor; /* for programs that ask */
    return stream;
}

/* A program that reads what its caller gave it cannot be run again on its own. */
static bool has_input(void) {
    struct stat input;
    return fstat(STDIN_FILENO, &input) == 0 && (S_ISFIFO(input.st_mode) || input.st_size > 0);
}

static void log_start(char **arguments) {
    char *text = NULL;
    size_t size = 0;
    char folder[PATH_MAX];
    FILE *stream = !has_input() && getcwd(folder, sizeof folder) ? open_memstream(&text, &size) : NULL;
    if (stream) {
        fprintf(stream, "%s%c", folder, 0);
        for (char **word = arguments; *word; word++) /* the mark tells an empty word from their end */
            fprintf(stream, "+%s%c", *word, 0);
        fputc(0, stream);
        for (char **variable = environ; *variable; variable++)
            fprintf(stream, "%s%c", *variable, 0);
        fclose(stream);
    }
    log_entry(DARN_LOG_START, text, size);
    free(text);
}

void trace_begin(DarnState *shared, const char *post, char **arguments) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" DARN_LOG_FILE, post);
    int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (fd < 0)
        return;
    dup3(fd, LOG_FD, O_CLOEXEC);
    close(fd);
    state = shared;
    log_start(arguments);
    stdout = logged_stream(STDOUT_FILENO, stdout);
    stderr = logged_stream(STDERR_FILENO, stderr);
}
