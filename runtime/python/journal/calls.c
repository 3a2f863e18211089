#include "calls.h"

#include "turns.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

typedef long (*AnyFunction)(long, ...);

static uint32_t digest_of(const void *bytes, size_t size) {
    uint64_t digest = size;
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        digest = (digest ^ word) * 0x9E3779B97F4A7C15U;
        digest ^= digest >> 32;
    }
    return (uint32_t)digest;
}

/* A program that was built for an older C library asks for functions that now exist only under an old version. */
static void *find_real(const char *name) {
    static const char *const old_versions[] = {"GLIBC_2.2.5", "GLIBC_2.4", "GLIBC_2.17"};
    void *real = dlsym(RTLD_NEXT, name);
    for (size_t i = 0; !real && i < sizeof old_versions / sizeof old_versions[0]; i++)
        real = dlvsym(RTLD_NEXT, name, old_versions[i]);
    return real;
}

long call_really(Function *function, const long *arguments) {
    if (!function->real)
        function->real = find_real(function->name);
    if (!function->real) {
        errno = ENOSYS;
        return function->gives_pointer ? 0 : -1;
    }
    const long *a = arguments;
    return ((AnyFunction)function->real)(a[0], a[1], a[2], a[3], a[4], a[5], a[6]);
}

static void *memory_of(const Call *call, const Piece *piece) {
    return piece->sizing == SIZE_NONE ? NULL : (void *)call->arguments[piece->argument];
}

/* A call that would write past what the replay has made room for has another shape, and so is never played. */
static uint32_t shape_of(const Call *call) {
    const Function *function = call->function;
    const char *given = memory_of(call, &function->given);
    uint32_t shape = 0;
    if (given && function->given.sizing == SIZE_OF_TEXT)
        shape = digest_of(given, strlen(given));
    else if (given)
        shape = (uint32_t)call->arguments[function->given.counter];
    for (size_t i = 0; i < MOST_FILLED; i++) {
        const Piece *piece = &function->filled[i];
        bool is_counted = piece->sizing == SIZE_PER_RESULT || piece->sizing == SIZE_PER_ARGUMENT;
        shape = shape * 31 + (uint32_t)(is_counted ? (size_t)call->arguments[piece->counter] : call->room[i]);
    }
    return shape;
}

static uint32_t content_of(const Call *call) {
    const Piece *given = &call->function->given;
    bool has_sent = given->sizing == SIZE_PER_ARGUMENT && !call->has_failed;
    return has_sent ? digest_of(memory_of(call, given), (size_t)(int)call->result) : 0;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

void call_exchange_vectors(const struct iovec *vectors, size_t count, size_t bytes) {
    for (size_t i = 0; i < count && bytes; i++) {
        size_t size = least(bytes, vectors[i].iov_len);
        entries_exchange(vectors[i].iov_base, size);
        bytes -= size;
    }
}

static size_t filled_bytes(const Call *call, size_t index) {
    const Piece *piece = &call->function->filled[index];
    long counter = call->arguments[piece->counter];
    size_t size = 0;
    switch (piece->sizing) {
    case SIZE_PER_RESULT:
        return least((uint32_t)call->result, (uint32_t)counter) * piece->item_bytes;
    case SIZE_PER_ARGUMENT:
        return (uint32_t)counter * piece->item_bytes;
    case SIZE_POINTED_AT:
        entries_exchange((void *)counter, sizeof(socklen_t));
        return counter ? least(*(socklen_t *)counter, call->room[index]) : 0;
    case SIZE_OF_TEXT:
        size = call->is_replayed ? 0 : strlen(memory_of(call, piece)) + 1;
        entries_exchange(&size, sizeof size);
        return size;
    default:
        return piece->item_bytes;
    }
}

static void exchange_results(Call *call) {
    const Function *function = call->function;
    for (size_t i = 0; i < MOST_FILLED && !call->has_failed; i++) {
        void *memory = memory_of(call, &function->filled[i]);
        if (memory)
            entries_exchange(memory, filled_bytes(call, i));
    }
    if (function->exchange)
        function->exchange(call);
}

static void take_result(Call *call, long result) {
    call->result = result;
    call->has_failed = call->function->gives_pointer ? result == 0 : (int)result < 0;
}

static int record(Call *call) {
    Function *function = call->function;
    char *waiting_in = function->blocks && turns_is_first_thread() ? journal_recording->waiting_in : NULL;
    Entry entry = {.function = function->number, .shape = shape_of(call)};
    turns_offer(function->blocks);
    if (waiting_in)
        memcpy(waiting_in, function->name, strlen(function->name) + 1);
    take_result(call, call_really(function, call->arguments));
    entry.error = errno;
    if (journal_recording->is_closed)
        journal_stop();
    if (journal_mode != JOURNAL_RECORDING) /* as in the child of a fork */
        return entry.error;
    if (waiting_in)
        waiting_in[0] = '\0';
    turns_lock();
    entry.time = entries_now();
    entry.result = call->result;
    entry.content = content_of(call);
    entries_open(&entry);
    exchange_results(call);
    entries_close();
    turns_unlock();
    return entry.error;
}

static void check_against(const Entry *next, const Call *call) {
    char detail[DETAIL_BYTES];
    const char *name = call->function->name;
    if (!next && (entries_now() >= journal_recording->time || journal_recording->journal_filled_at))
        replay_end(REPLAY_AT_THE_END, name);
    bool is_expected = next && next->function == call->function->number && next->time == entries_now();
    if (is_expected && next->shape == shape_of(call))
        return;
    (void)snprintf(detail, sizeof detail, "it called the system's %s %s", name,
                   is_expected ? "with other arguments" : "where the original did not");
    replay_end(REPLAY_DIVERGED, detail);
}

static int replay(Call *call) {
    Entry entry;
    turns_lock();
    check_against(entries_peek(), call);
    entries_open(&entry);
    take_result(call, entry.result);
    if (entry.content != content_of(call))
        replay_doubt(DOUBT_OUTPUT);
    exchange_results(call);
    entries_close();
    turns_unlock();
    if (call->function->is_redone)
        call_really(call->function, call->arguments);
    return entry.error;
}

long call_through_journal(Function *function, const long *arguments) {
    if (function->opens && journal_mode == JOURNAL_REPLAYING && turns_is_foreign_thread())
        replay_doubt(DOUBT_FILE);
    if (!turns_is_followed() || (function->is_of_interest && !function->is_of_interest(arguments)))
        return call_really(function, arguments);
    journal_pause(true);
    if (!function->number)
        function->number = digest_of(function->name, strlen(function->name)) | 1;
    Call call = {.function = function, .arguments = arguments, .is_replayed = journal_mode == JOURNAL_REPLAYING};
    for (size_t i = 0; i < MOST_FILLED; i++)
        if (function->filled[i].sizing == SIZE_POINTED_AT && arguments[function->filled[i].counter])
            call.room[i] = *(const socklen_t *)arguments[function->filled[i].counter];
    int error = call.is_replayed ? replay(&call) : record(&call);
    journal_pause(false);
    errno = error;
    return call.result;
}
