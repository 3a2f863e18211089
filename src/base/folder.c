#include "base/folder.h"

#include "base/file.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <time.h>
#include <unistd.h>

enum { COPY_CHUNK_BYTES = 1 << 24, USUAL_MODE = 0644, MOST_OPEN_LEVELS = 100 };

typedef struct {
    Arena *arena;
    const char *top;
    bool (*may_enter)(Arena *arena, const char *path);
    size_t most;
    FolderEntries *out;
} Listing;

static int is_not_dots(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

/* What cannot be read counts as empty. */
static Strings names_in(Arena *arena, int base, const char *folder) {
    Strings names = {0};
    struct dirent **found = NULL;
    int count = scandirat(base, folder, &found, is_not_dots, alphasort);
    for (int i = 0; i < count; i++) {
        LIST_PUSH(arena, &names, str_format(arena, "%s", found[i]->d_name));
        free(found[i]);
    }
    free(found);
    return names;
}

static bool list_below(const Listing *listing, const char *below, Error *err) {
    Arena *arena = listing->arena;
    Strings names = names_in(arena, AT_FDCWD, below ? path_join(arena, listing->top, below) : listing->top);
    for (size_t i = 0; i < names.count; i++) {
        FolderEntry entry = {.name = below ? path_join(arena, below, names.items[i]) : names.items[i]};
        const char *path = path_join(arena, listing->top, entry.name);
        if (lstat(path, &entry.status) != 0) {
            if (errno == ENOENT || errno == EACCES || errno == ENAMETOOLONG)
                continue;
            return error_errno(err, errno, "cannot look at '%s'", path);
        }
        if (listing->out->count == listing->most)
            return error_set(err, "'%s' holds more than %zu files", listing->top, listing->most);
        entry.is_closed = S_ISDIR(entry.status.st_mode) && !listing->may_enter(arena, path);
        LIST_PUSH(arena, listing->out, entry);
        if (S_ISDIR(entry.status.st_mode) && !entry.is_closed && !list_below(listing, entry.name, err))
            return false;
    }
    return true;
}

Strings folder_names(Arena *arena, const char *folder) {
    return names_in(arena, AT_FDCWD, folder);
}

bool folder_always_enter(Arena *arena, const char *path) {
    (void)arena, (void)path;
    return true;
}

bool folder_never_enter(Arena *arena, const char *path) {
    (void)arena, (void)path;
    return false;
}

bool folder_list(Arena *arena, const char *folder, bool (*may_enter)(Arena *arena, const char *path), size_t most,
                 FolderEntries *out, Error *err) {
    *out = (FolderEntries){0};
    return list_below(&(Listing){arena, folder, may_enter, most, out}, NULL, err);
}

static bool copy_bytes(int source, int target, const struct stat *status) {
    ssize_t sent = 0;
    do
        sent = TEMP_FAILURE_RETRY(sendfile(target, source, NULL, COPY_CHUNK_BYTES));
    while (sent > 0);
    return sent == 0 && futimens(target, (struct timespec[]){status->st_atim, status->st_mtim}) == 0;
}

static bool copy_file(const char *from, const char *to, const struct stat *status) {
    int source = open(from, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (source < 0)
        return errno == EACCES || errno == ENOENT; /* the tests could not have read it either */
    int target = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, (status->st_mode & ACCESSPERMS) | S_IWUSR);
    bool ok = target >= 0 && copy_bytes(source, target, status);
    int cause = errno;
    close(source);
    if (target >= 0)
        close(target);
    errno = cause;
    return ok;
}

static bool copy_link(Arena *arena, const char *from, const char *to) {
    char *target = ARENA_NEW(arena, char, PATH_MAX + 1);
    return readlink(from, target, PATH_MAX) >= 0 && symlink(target, to) == 0;
}

bool folder_copy_entry(Arena *arena, const char *from, const char *to, const FolderEntry *entry, Error *err) {
    const char *source = path_join(arena, from, entry->name);
    const char *target = path_join(arena, to, entry->name);
    mode_t mode = entry->status.st_mode;
    bool ok = true;
    if (S_ISDIR(mode))
        ok = mkdir(target, (mode & ACCESSPERMS) | S_IRWXU) == 0;
    else if (S_ISLNK(mode))
        ok = copy_link(arena, source, target);
    else if (S_ISREG(mode))
        ok = copy_file(source, target, &entry->status);
    return ok ? true : error_errno(err, errno, "cannot copy '%s' to '%s'", entry->name, to);
}

/* Takes the folders off `name`, and gives the innermost. */
static int open_parent(Arena *arena, const char *folder, Str *name) {
    int parent = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    while (parent >= 0 && memchr(name->data, '/', name->len)) {
        const char *part = str_copy(arena, str_cut(name, '/')).data;
        errno = EACCES;
        int inner = strcmp(part, "..") == 0 ? -1 : openat(parent, part, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        close(parent);
        parent = inner;
    }
    return parent;
}

static bool write_new(int parent, const char *name, Str bytes) {
    struct stat old;
    bool was_file = fstatat(parent, name, &old, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(old.st_mode);
    unlinkat(parent, name, 0);
    int fd = openat(parent, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                    was_file ? old.st_mode & ACCESSPERMS : USUAL_MODE);
    if (fd < 0)
        return false;
    bool is_written = file_write_all(fd, bytes);
    /* The kernel's own stamp is coarse, and could make the file seem no newer than what was just built from it. */
    struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}};
    clock_gettime(CLOCK_REALTIME, &times[1]);
    bool ok = is_written && futimens(fd, times) == 0;
    close(fd);
    return ok;
}

bool folder_put_file(Arena *arena, const char *folder, const char *name, Str bytes, Error *err) {
    Str base = str_from(name);
    int parent = open_parent(arena, folder, &base);
    bool ok = parent >= 0 && write_new(parent, base.data, bytes);
    if (!ok)
        error_record(err, errno, "cannot write '%s' in '%s'", name, folder);
    if (parent >= 0)
        close(parent);
    return ok;
}

/* What lies too deep to hold every level open is moved to the top, as `lifted`, for a later turn. */
typedef struct {
    int top;
    size_t lifted;
} Removal;

static const char *lifted_name(Arena *arena, size_t number) {
    return str_format(arena, ".darn-lifted-%zu", number);
}

static void remove_at(Removal *removal, int parent, const char *name, size_t depth);

static void empty(Removal *removal, int folder, size_t depth) {
    Arena scratch = {0};
    Strings names = names_in(&scratch, folder, ".");
    for (size_t i = 0; i < names.count; i++)
        remove_at(removal, folder, names.items[i], depth + 1);
    for (size_t i = 0; depth == 0 && i < removal->lifted; i++)
        remove_at(removal, folder, lifted_name(&scratch, i), 1);
    arena_release(&scratch);
}

static void remove_at(Removal *removal, int parent, const char *name, size_t depth) {
    if (unlinkat(parent, name, 0) == 0 || errno != EISDIR)
        return;
    fchmodat(parent, name, S_IRWXU, 0);
    if (depth == MOST_OPEN_LEVELS) {
        Arena scratch = {0};
        renameat(parent, name, removal->top, lifted_name(&scratch, removal->lifted++));
        arena_release(&scratch);
        return;
    }
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder >= 0) {
        removal->top = depth ? removal->top : folder;
        empty(removal, folder, depth);
        close(folder);
    }
    unlinkat(parent, name, AT_REMOVEDIR);
}

void folder_remove(const char *folder) {
    remove_at(&(Removal){0}, AT_FDCWD, folder, 0);
}
