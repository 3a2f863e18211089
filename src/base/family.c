#include "base/family.h"

#include "base/list.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Positions in /proc/PID/stat, counted from the field after the name. */
enum { FIELD_PARENT = 1, FIELD_RESIDENT = 21 };

typedef struct {
    pid_t pid, parent;
    int64_t resident_pages;
} Process;
typedef LIST(Process) Processes;

static bool read_process(int proc, const char *name, Process *out) {
    char text[1024] = "";
    snprintf(text, sizeof text, "%s/stat", name);
    int fd = openat(proc, text, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    ssize_t got = read(fd, text, sizeof text - 1);
    close(fd);
    text[got > 0 ? got : 0] = '\0';
    const char *field = strrchr(text, ')');
    for (int i = 0; field && (field = strchr(field + 1, ' ')) && i <= FIELD_RESIDENT; i++) {
        if (i == FIELD_PARENT)
            out->parent = (pid_t)strtol(field, NULL, 10);
        if (i == FIELD_RESIDENT)
            out->resident_pages = strtol(field, NULL, 10);
    }
    return got > 0;
}

static Processes all_processes(Arena *arena, int proc) {
    Processes all = {0};
    int fd = openat(proc, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *listing = fd < 0 ? NULL : fdopendir(fd);
    if (!listing)
        return all;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        Process process = {.pid = (pid_t)strtol(entry->d_name, NULL, 10)};
        if (process.pid > 0 && read_process(proc, entry->d_name, &process))
            LIST_PUSH(arena, &all, process);
    }
    closedir(listing);
    return all;
}

static Processes descendants(Arena *arena, int proc) {
    Processes all = all_processes(arena, proc);
    Processes found = {0};
    for (size_t next = 0; next <= found.count; next++) {
        pid_t parent = next ? found.items[next - 1].pid : getpid();
        for (size_t i = 0; i < all.count && found.count < all.count; i++)
            if (all.items[i].parent == parent)
                LIST_PUSH(arena, &found, all.items[i]);
    }
    return found;
}

FamilySize family_measure(int proc) {
    Arena scratch = {0};
    Processes family = descendants(&scratch, proc);
    FamilySize size = {.processes = family.count};
    for (size_t i = 0; i < family.count; i++)
        size.resident_bytes += family.items[i].resident_pages * sysconf(_SC_PAGESIZE);
    arena_release(&scratch);
    return size;
}

void family_end(int proc) {
    for (pid_t reaped = 0; reaped >= 0;) {
        reaped = waitpid(-1, NULL, WNOHANG);
        if (reaped != 0)
            continue;
        Arena scratch = {0};
        Processes family = descendants(&scratch, proc);
        for (size_t i = 0; i < family.count; i++)
            kill(family.items[i].pid, SIGKILL);
        arena_release(&scratch);
        reaped = waitpid(-1, NULL, 0);
    }
}
