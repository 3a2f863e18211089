/* The machine's files, read-only, with the scratch copy in the project's place and private folders for the rest. */
#include "base/folder.h"
#include "base/mounts.h"
#include "base/path.h"
#include "base/sandbox_walls.h"

#include <errno.h>
#include <fcntl.h>
#include <net/if.h>
#include <sched.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* From linux/mount.h, which clashes with the C library's header in some releases and is missing from it in others. */
enum { CALL_OPEN_TREE = 428, CALL_MOVE_MOUNT = 429, CALL_MOUNT_SETATTR = 442 };
enum { TREE_CLONE = 1, TREE_RECURSIVE = 0x8000, FROM_EMPTY_PATH = 4, ATTRIBUTE_READ_ONLY = 1 };
typedef struct {
    uint64_t set, clear, propagation, user_namespace;
} MountAttributes;

static const char *const devices[] = {"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"};
static const char *const device_links[][2] = {
    {"/proc/self/fd", "/dev/fd"},       {"/proc/self/fd/0", "/dev/stdin"}, {"/proc/self/fd/1", "/dev/stdout"},
    {"/proc/self/fd/2", "/dev/stderr"}, {"pts/ptmx", "/dev/ptmx"},
};
static const char *const private_folders[] = {"/tmp/", "/var/tmp/", "/run/", "/dev/shm/"};

enum { MOST_TOP_FOLDERS = 10000 };

/* A tree that is taken before anything is hidden, and mounted afterwards. */
typedef struct {
    int tree; /* -1 to hide the target */
    const char *target;
    bool is_folder;
} Graft;

typedef struct {
    Arena *arena;
    LIST(Graft) grafts;
    Ending *failure;
    const char *limits; /* of each empty folder */
} Layout;

bool walls_unshare(const Sandbox *sandbox, Ending *failure) {
    const char *stage = NULL;
    return mounts_unshare(CLONE_NEWPID | CLONE_NEWIPC | (sandbox->has_network ? 0 : CLONE_NEWNET), &stage) ||
           walls_fail(failure, "%s", stage);
}

static bool make_read_only(int base, const char *path) {
    MountAttributes attributes = {.set = ATTRIBUTE_READ_ONLY};
    return syscall(CALL_MOUNT_SETATTR, base, path, AT_EMPTY_PATH | TREE_RECURSIVE, &attributes, sizeof attributes) == 0;
}

static bool take(Layout *layout, const char *source, const char *target, bool is_writable) {
    int tree = (int)syscall(CALL_OPEN_TREE, AT_FDCWD, source, TREE_CLONE | TREE_RECURSIVE | O_CLOEXEC);
    if (tree < 0 || (!is_writable && !make_read_only(tree, "")))
        return walls_fail(layout->failure, "cannot take '%s' into the sandbox", source);
    LIST_PUSH(layout->arena, &layout->grafts, (Graft){tree, target, path_is_folder(source)});
    return true;
}

static bool is_taken(const Layout *layout, const char *target) {
    for (size_t i = 0; i < layout->grafts.count; i++)
        if (strcmp(layout->grafts.items[i].target, target) == 0)
            return true;
    return false;
}

/* A name's end is not marked within a longer text, so both the likeliest end and the last possible one are tried. */
static bool take_mentioned(Layout *layout, const char *text, const char *folder) {
    static const char *const ends[] = {"/: \t\n\"';", "/:"};
    for (const char *at = strstr(text, folder); at; at = strstr(at + 1, folder)) {
        for (size_t i = 0; i < COUNT(ends); i++) {
            size_t name = strcspn(at + strlen(folder), ends[i]);
            const char *path = str_copy(layout->arena, (Str){at, strlen(folder) + name}).data;
            bool is_plain = path_is_folder(path) || path_is_file(path);
            if (name && path_base(path)[0] != '.' && is_plain && !is_taken(layout, path) &&
                !take(layout, path, path, false))
                return false;
        }
    }
    return true;
}

static bool is_hidden(const Sandbox *sandbox, const char *folder) {
    return !sandbox->has_network || strcmp(folder, "/run/") != 0; /* name servers and local services live there */
}

static int outermost_first(const void *left, const void *right) {
    const Graft *a = left;
    const Graft *b = right;
    return strlen(a->target) != strlen(b->target) ? ORDER(strlen(a->target), strlen(b->target))
                                                  : ORDER(a->tree, b->tree);
}

static bool take_secluded(Layout *layout, const Seclusion *seclusion) {
    size_t first = layout->grafts.count;
    for (size_t i = 0; i < seclusion->shown.count; i++) {
        const char *path = path_resolve(layout->arena, seclusion->shown.items[i]);
        if (path && !is_taken(layout, path) && !take(layout, path, path, false))
            return false;
    }
    for (size_t i = 0; i < seclusion->hidden.count; i++)
        LIST_PUSH(layout->arena, &layout->grafts, (Graft){.tree = -1, .target = seclusion->hidden.items[i]});
    list_sort(layout->grafts.items + first, layout->grafts.count - first, sizeof(Graft), outermost_first);
    return true;
}

static bool take_all(Layout *layout, const Sandbox *sandbox) {
    bool ok = take(layout, sandbox->temporary, "/tmp", true);
    for (size_t i = 0; ok && i < COUNT(devices); i++)
        ok = !path_exists(devices[i]) || take(layout, devices[i], devices[i], false);
    for (size_t i = 0; i < sandbox->mentions.count; i++)
        for (size_t j = 0; ok && j < COUNT(private_folders); j++)
            ok = !is_hidden(sandbox, private_folders[j]) ||
                 take_mentioned(layout, sandbox->mentions.items[i], private_folders[j]);
    ok = ok && (!sandbox->seclusion || take_secluded(layout, sandbox->seclusion));
    ok = ok && take(layout, sandbox->copy, sandbox->root, true) && take(layout, sandbox->post, sandbox->post, true);
    for (size_t i = 0; ok && i < sandbox->lent.count; i++) {
        const char *path = path_join(layout->arena, sandbox->root, sandbox->lent.items[i]);
        ok = !path_exists(path) || take(layout, path, path, false);
    }
    return ok;
}

static void make_mount_point(Arena *arena, const char *path, bool is_folder) {
    if (path_exists(path))
        return;
    make_mount_point(arena, path_folder(arena, path), true);
    if (is_folder)
        mkdir(path, S_IRWXU);
    else
        mknod(path, S_IFREG | S_IRUSR, 0);
}

static bool mount_empty(const Layout *layout, const char *folder) {
    if (!path_is_folder(folder) || mount("tmpfs", folder, "tmpfs", MS_NOSUID, layout->limits) == 0)
        return true;
    return walls_fail(layout->failure, "cannot mount an empty '%s'", folder);
}

static bool hide_all_but_the_system(const Layout *layout) {
    FolderEntries top;
    if (!folder_list(layout->arena, "/", folder_never_enter, MOST_TOP_FOLDERS, &top, &(Error){0}))
        return walls_fail(layout->failure, "cannot list '/'");
    for (const FolderEntry *entry = top.items; entry < top.items + top.count; entry++)
        if (S_ISDIR(entry->status.st_mode) && !seclusion_keeps_folder(entry->name) &&
            !mount_empty(layout, str_format(layout->arena, "/%s", entry->name)))
            return false;
    make_mount_point(layout->arena, "/var/tmp", true);
    return true;
}

static bool mount_private_folders(const Layout *layout, const Sandbox *sandbox) {
    if (sandbox->seclusion && !hide_all_but_the_system(layout))
        return false;
    if (!mount_empty(layout, "/dev") || !mount_empty(layout, "/var/tmp") ||
        (is_hidden(sandbox, "/run/") && !mount_empty(layout, "/run")))
        return false;
    /* In a sticky folder, Linux lets none but its owner open a device as `>/dev/null` does. */
    if (chmod("/dev", S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH) != 0)
        return walls_fail(layout->failure, "cannot set the mode of '/dev'");
    mkdir("/dev/shm", ACCESSPERMS);
    mkdir("/dev/pts", ACCESSPERMS);
    for (size_t i = 0; i < COUNT(device_links); i++)
        if (symlink(device_links[i][0], device_links[i][1]) != 0)
            return walls_fail(layout->failure, "cannot make '%s'", device_links[i][1]);
    /* A container may refuse these two. Tests that need neither still run. */
    mount("devpts", "/dev/pts", "devpts", MS_NOSUID, "newinstance,ptmxmode=0666");
    mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC | MS_RDONLY, NULL);
    return true;
}

static bool raise_loopback(Ending *failure) {
    struct ifreq request = {.ifr_name = "lo", .ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING};
    int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    bool ok = (fd >= 0 && ioctl(fd, SIOCSIFFLAGS, &request) == 0) || walls_fail(failure, "cannot start the loopback");
    if (fd >= 0)
        close(fd);
    return ok;
}

static bool hide(const Layout *layout, const char *path) {
    if (path_is_file(path) && mount("/dev/null", path, NULL, MS_BIND, NULL) != 0)
        return walls_fail(layout->failure, "cannot hide '%s'", path);
    return mount_empty(layout, path);
}

static bool mount_graft(const Layout *layout, const Graft *graft) {
    if (graft->tree < 0)
        return hide(layout, graft->target);
    make_mount_point(layout->arena, graft->target, graft->is_folder);
    if (syscall(CALL_MOVE_MOUNT, graft->tree, "", AT_FDCWD, graft->target, FROM_EMPTY_PATH) != 0)
        return walls_fail(layout->failure, "cannot mount '%s'", graft->target);
    close(graft->tree);
    return true;
}

/* A path that is shown may have been named through a link that is hidden. */
static void link_shown(Arena *arena, const Strings *shown, const char *const *resolved) {
    for (size_t i = 0; i < shown->count; i++) {
        if (!resolved[i] || path_exists(shown->items[i]))
            continue;
        make_mount_point(arena, path_folder(arena, shown->items[i]), true);
        if (symlink(resolved[i], shown->items[i]) != 0)
            continue; /* the command will name what it lacks */
    }
}

bool walls_mount(Arena *arena, const Sandbox *sandbox, Ending *failure) {
    Layout layout = {.arena = arena, .failure = failure};
    layout.limits = sandbox->seclusion ? "size=16m,nr_inodes=4096" : "size=1g";
    const Strings *shown = sandbox->seclusion ? &sandbox->seclusion->shown : &(Strings){0};
    const char **resolved = ARENA_NEW(arena, const char *, shown->count);
    for (size_t i = 0; i < shown->count; i++)
        resolved[i] = path_resolve(arena, shown->items[i]);
    if (!take_all(&layout, sandbox))
        return false;
    if (!make_read_only(AT_FDCWD, "/"))
        return walls_fail(failure, "cannot make the machine's files read-only");
    if (!mount_private_folders(&layout, sandbox))
        return false;
    for (size_t i = 0; i < layout.grafts.count; i++)
        if (!mount_graft(&layout, &layout.grafts.items[i]))
            return false;
    link_shown(arena, shown, resolved);
    return sandbox->has_network || raise_loopback(failure);
}
