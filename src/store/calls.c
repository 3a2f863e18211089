#include "store/calls.h"

#include "base/file.h"
#include "base/path.h"
#include "store/state.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_PREFIX "calls-"

enum { MAX_SAMPLES = 20, MAX_BYTES_CARRIED_OVER = 1 << 20 };

static const char *path_of(const Store *store, int64_t id) {
    return path_join(store->arena, store->folder, str_format(store->arena, NAME_PREFIX "%" PRId64, id));
}

const char *calls_prepare(Store *store, int64_t id) {
    const char *path = path_of(store, id);
    struct stat status;
    bool is_full = stat(path, &status) == 0 && status.st_size > MAX_BYTES_CARRIED_OVER;
    int fd = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC | (is_full ? O_TRUNC : 0), 0600);
    if (fd < 0)
        return NULL;
    close(fd);
    return path;
}

typedef struct {
    Arena *arena;
    Calls calls;
    Str sampled_run;
} Reading;

static void take_sample(Reading *reading, Str run, const char *text) {
    if (!str_equal(run, reading->sampled_run))
        reading->calls.samples.count = 0;
    reading->sampled_run = run;
    if (reading->calls.samples.count < MAX_SAMPLES)
        LIST_PUSH(reading->arena, &reading->calls.samples, text);
}

static void take_entry(Reading *reading, Str run, Str entry) {
    Calls *calls = &reading->calls;
    Str kind = str_cut(&entry, ' ');
    const char *text = str_copy(reading->arena, entry).data;
    if (str_is(kind, "line") && !strings_contain(&calls->lines, text))
        LIST_PUSH(reading->arena, &calls->lines, text);
    else if (str_is(kind, "count"))
        calls->count += (int32_t)strtol(text, NULL, 10);
    else if (str_is(kind, "sample"))
        take_sample(reading, run, text);
    else if (str_is(kind, "stopped"))
        calls->is_partial = true;
    calls->is_counted = true;
}

Calls calls_read(Store *store, int64_t id, const char *run, long pid) {
    Reading reading = {.arena = store->arena};
    Str text;
    Error ignored;
    if (!file_read(store->arena, path_of(store, id), &text, &ignored))
        return reading.calls;
    const char *process = str_format(store->arena, "%ld", pid);
    while (text.len) {
        Str entry = str_cut(&text, '\n');
        Str entry_run = str_cut(&entry, ' ');
        Str entry_process = str_cut(&entry, ' ');
        if ((!run || str_is(entry_run, run)) && (!pid || str_is(entry_process, process)))
            take_entry(&reading, entry_run, entry);
    }
    return reading.calls;
}

/* The folder may be the user's own, so only a name that a past record could have had is touched. */
static bool is_left_over(Store *store, const char *name) {
    if (!str_starts(str_from(name), NAME_PREFIX))
        return false;
    int64_t id = strtoll(name + strlen(NAME_PREFIX), NULL, 10);
    if (id <= 0 || strcmp(name, path_base(path_of(store, id))) != 0)
        return false;
    SqlQuery query = query_start(&store->database, "SELECT :id <= seq AND :id NOT IN (SELECT id FROM records)"
                                                   " FROM sqlite_sequence WHERE name = 'records'");
    query_bind_number(&query, ":id", id);
    return query_single(&query) != 0;
}

void calls_sweep(Store *store) {
    DIR *folder = opendir(store->folder);
    if (!folder)
        return;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        if (is_left_over(store, entry->d_name))
            unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
}
