#include "base/mounts.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <unistd.h>

static bool write_text(const char *path, const char *text) {
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    bool ok = fd >= 0 && write(fd, text, strlen(text)) == (ssize_t)strlen(text);
    if (fd >= 0)
        close(fd);
    return ok;
}

bool mounts_unshare(int others, const char **stage) {
    char users[64];
    char groups[64];
    snprintf(users, sizeof users, "%u %u 1", geteuid(), geteuid());
    snprintf(groups, sizeof groups, "%u %u 1", getegid(), getegid());
    *stage = "cannot make namespaces";
    if (unshare(CLONE_NEWUSER | CLONE_NEWNS | others) != 0)
        return false;
    *stage = "cannot map the user into a namespace";
    if (!write_text("/proc/self/setgroups", "deny") || !write_text("/proc/self/uid_map", users) ||
        !write_text("/proc/self/gid_map", groups))
        return false;
    *stage = "cannot mount in a namespace";
    return mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0;
}

bool mounts_add_disk(const char *folder, size_t mib, size_t files, Error *err) {
    char limits[64];
    snprintf(limits, sizeof limits, "size=%zum,nr_inodes=%zu,mode=0700", mib, files);
    return mount("tmpfs", folder, "tmpfs", MS_NOSUID | MS_NODEV, limits) == 0 ||
           error_errno(err, errno, "cannot mount a disk at '%s'", folder);
}

bool mounts_bind(const char *source, const char *target, Error *err) {
    return mount(source, target, NULL, MS_BIND | MS_REC, NULL) == 0 ||
           error_errno(err, errno, "cannot mount '%s' at '%s'", source, target);
}
