/* A file that the program maps is written down whole, and a replay gets a private copy. */
#include "calls.h"

#include <sys/mman.h>
#include <sys/stat.h>

enum { LENGTH = 1, PROTECTION, FLAGS, DESCRIPTOR, OFFSET };

static size_t readable_bytes(const long *arguments) {
    struct stat status;
    bool is_readable = arguments[PROTECTION] & PROT_READ && fstat((int)arguments[DESCRIPTOR], &status) == 0;
    off_t left = is_readable ? status.st_size - arguments[OFFSET] : 0;
    return left <= 0 ? 0 : (size_t)(left < arguments[LENGTH] ? left : arguments[LENGTH]);
}

static void exchange_contents(Call *call) {
    const long *arguments = call->arguments;
    if (call->result == (long)MAP_FAILED)
        return;
    size_t size = call->is_replayed ? 0 : readable_bytes(arguments);
    entries_exchange(&size, sizeof size);
    if (call->is_replayed) {
        int flags = MAP_PRIVATE | MAP_ANONYMOUS | ((int)arguments[FLAGS] & MAP_FIXED);
        int protection = (int)arguments[PROTECTION] | PROT_WRITE;
        call->result = (long)mmap((void *)arguments[0], (size_t)arguments[LENGTH], protection, flags, -1, 0);
    }
    if (call->result == (long)MAP_FAILED || size > (size_t)arguments[LENGTH])
        replay_end(REPLAY_DIVERGED, "it could not map a file as the original did");
    entries_exchange((void *)call->result, size);
}

static bool maps_a_file(const long *arguments) {
    return !(arguments[FLAGS] & MAP_ANONYMOUS);
}

JOURNALED(mmap, .gives_pointer = true, .is_of_interest = maps_a_file, .exchange = exchange_contents)
JOURNALED(mmap64, .gives_pointer = true, .is_of_interest = maps_a_file, .exchange = exchange_contents)
