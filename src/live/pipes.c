#include "live/pipes.h"

#include "base/file.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINK_BYTES = 64 };

typedef struct {
    long fd;
    const char *name; /* as `pipe:[1234]` */
    bool writes;
} PipeEnd;
typedef LIST(PipeEnd) PipeEnds;

static Indexes numbers_in(Arena *arena, const char *folder) {
    Indexes numbers = {0};
    DIR *listing = opendir(folder);
    if (!listing)
        return numbers;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (entry->d_name[0] >= '0' && entry->d_name[0] <= '9')
            LIST_PUSH(arena, &numbers, strtoul(entry->d_name, NULL, 10));
    closedir(listing);
    return numbers;
}

static PipeEnds ends_of(Arena *arena, long pid) {
    PipeEnds ends = {0};
    Indexes fds = numbers_in(arena, str_format(arena, "/proc/%ld/fd", pid));
    for (size_t i = 0; i < fds.count; i++) {
        const char *link = str_format(arena, "/proc/%ld/fd/%zu", pid, fds.items[i]);
        char *name = ARENA_NEW(arena, char, MOST_LINK_BYTES + 1);
        struct stat status;
        if (readlink(link, name, MOST_LINK_BYTES) > 0 && str_starts(str_from(name), "pipe:") &&
            lstat(link, &status) == 0)
            LIST_PUSH(arena, &ends, (PipeEnd){(long)fds.items[i], name, status.st_mode & S_IWUSR});
    }
    return ends;
}

static bool descends_from(Arena *arena, long pid, long ancestor) {
    while (pid > 1 && pid != ancestor) {
        Str status;
        Error ignored;
        bool is_read = file_read(arena, str_format(arena, "/proc/%ld/status", pid), &status, &ignored);
        const char *parent = is_read ? strstr(status.data, "\nPPid:") : NULL;
        pid = parent ? strtol(parent + strlen("\nPPid:"), NULL, 10) : 0;
    }
    return pid == ancestor;
}

static const PipeEnd *facing(const PipeEnds *ends, const PipeEnd *end) {
    for (size_t i = 0; i < ends->count; i++)
        if (strcmp(ends->items[i].name, end->name) == 0 && ends->items[i].writes != end->writes)
            return &ends->items[i];
    return NULL;
}

static bool check_all_inside(Arena *arena, pid_t program, const PipeEnds *own, Error *err) {
    Indexes pids = own->count ? numbers_in(arena, "/proc") : (Indexes){0};
    for (size_t i = 0; i < pids.count; i++) {
        long pid = (long)pids.items[i];
        PipeEnds ends = descends_from(arena, pid, program) ? (PipeEnds){0} : ends_of(arena, pid);
        for (size_t j = 0; j < ends.count; j++) {
            const PipeEnd *end = facing(own, &ends.items[j]);
            if (end)
                return error_set(err, "its descriptor %ld is a pipe %s process %ld, and data would be lost", end->fd,
                                 end->writes ? "to" : "from", pid);
        }
    }
    return true;
}

bool pipes_survey(Arena *arena, pid_t program, Strings *inherited, Error *err) {
    PipeEnds all = ends_of(arena, program);
    PipeEnds others = {0};
    Strings outputs = {0};
    *inherited = (Strings){0};
    for (size_t i = 0; i < all.count; i++) {
        const PipeEnd *end = &all.items[i];
        if (strings_contain(&outputs, end->name))
            continue;
        if (end->fd == STDOUT_FILENO || end->fd == STDERR_FILENO) {
            LIST_PUSH(arena, &outputs, end->name);
            LIST_PUSH(arena, inherited, str_format(arena, "fd[%ld]:%s", end->fd, end->name));
        } else {
            LIST_PUSH(arena, &others, *end);
        }
    }
    return check_all_inside(arena, program, &others, err);
}
