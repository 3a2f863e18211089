/* The C library's streams, whose own reads and writes do not pass through this library. */
#include "calls.h"
#include "turns.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* As `input` does on a terminal. */
static bool reads_standard_input(const long *arguments) {
    return (FILE *)arguments[2] == stdin;
}

static void exchange_line(Call *call) {
    if (call->is_replayed && call->has_failed)
        call_really(call->function, call->arguments); /* so that feof says so */
    call->result = call->has_failed ? 0 : call->arguments[0];
}

/* The C library reads its streams by itself, so a replay opens the file again, and can only see that it has changed. */
static void open_stream_again(Call *call) {
    struct stat status = {0};
    stat((const char *)call->arguments[0], &status);
    const int64_t now[] = {status.st_size, status.st_size ? status.st_mtim.tv_sec : 0,
                           status.st_size ? status.st_mtim.tv_nsec : 0};
    int64_t then[] = {now[0], now[1], now[2]};
    entries_exchange(then, sizeof then);
    if (!call->is_replayed || call->has_failed)
        return;
    call->result = S_ISFIFO(status.st_mode) ? 0 : call_really(call->function, call->arguments);
    if (!call->result || memcmp(now, then, sizeof now) != 0)
        replay_doubt(DOUBT_FILE);
}

// clang-format off
JOURNALED(fgets, .blocks = true, .gives_pointer = true, .filled = {TEXT(0)}, .is_of_interest = reads_standard_input,
          .exchange = exchange_line)
JOURNALED_TWICE(fopen, BY_PATH(0), .gives_pointer = true, .opens = true, .exchange = open_stream_again)
// clang-format on

static ssize_t read_stream(void *descriptor, char *bytes, size_t size) {
    return read((int)(intptr_t)descriptor, bytes, size);
}

/* The library takes a short write for a failure. */
static ssize_t write_stream(void *descriptor, const char *bytes, size_t size) {
    size_t done = 0;
    for (ssize_t written; done < size && (written = write((int)(intptr_t)descriptor, bytes + done, size - done)) > 0;)
        done += (size_t)written;
    return (ssize_t)done;
}

static int seek_stream(void *descriptor, off64_t *offset, int whence) {
    *offset = lseek((int)(intptr_t)descriptor, *offset, whence);
    return *offset < 0 ? -1 : 0;
}

static int close_stream(void *descriptor) {
    return close((int)(intptr_t)descriptor);
}

/* A replay's descriptor is only a number, so a stream on it, as NumPy makes, must go through the journal. */
EXPORTED FILE *journaled_fdopen(int descriptor, const char *mode) __asm__("fdopen");
FILE *journaled_fdopen(int descriptor, const char *mode) {
    static Function function = {.name = "fdopen", .gives_pointer = true};
    struct stat status;
    if (!turns_is_followed() || fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return (FILE *)call_really(&function, (const long[MOST_ARGUMENTS]){descriptor, (long)mode});
    cookie_io_functions_t functions = {read_stream, write_stream, seek_stream, close_stream};
    FILE *stream = fopencookie((void *)(intptr_t)descriptor, mode, functions);
    if (stream)
        stream->_fileno = descriptor;
    return stream;
}
