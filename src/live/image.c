#include "live/image.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/home.h"
#include "base/path.h"
#include "live/pipes.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#define SLEEP_MARK "asleep"
static const char PIPES[] = "pipes.txt";

static const char *name_of(Arena *arena, const char *hold) {
    return str_format(arena, "image-%s", path_base(hold));
}

const char *image_prepare(Arena *arena, const char *hold, Error *err) {
    image_discard(arena, hold);
    const char *folder = home_make_folder(arena, name_of(arena, hold), err);
    return folder && image_set_asleep(arena, folder, true, err) ? folder : NULL;
}

const char *image_find(Arena *arena, const char *hold, Error *err) {
    const char *folder = home_folder(arena, name_of(arena, hold), err);
    if (folder && !path_is_folder(folder)) {
        error_record(err, 0, "this user has no image of it at '%s'", folder);
        return NULL;
    }
    return folder;
}

void image_discard(Arena *arena, const char *hold) {
    Error ignored;
    const char *folder = hold ? image_find(arena, hold, &ignored) : NULL;
    if (folder)
        folder_remove(folder);
}

bool image_is_asleep(const char *folder) {
    char mark[PATH_MAX];
    snprintf(mark, sizeof mark, "%s/" SLEEP_MARK, folder);
    return path_exists(mark);
}

bool image_set_asleep(Arena *arena, const char *folder, bool is_asleep, Error *err) {
    const char *mark = path_join(arena, folder, SLEEP_MARK);
    if (is_asleep)
        return file_replace(arena, mark, str_from(""), err);
    return unlink(mark) == 0 || errno == ENOENT || error_errno(err, errno, "cannot remove '%s'", mark);
}

bool image_write(Arena *arena, const Criu *criu, pid_t program, const char *folder, Error *err) {
    Strings inherited;
    if (!pipes_survey(arena, program, &inherited, err))
        return false;
    Buf lines = {.arena = arena};
    for (size_t i = 0; i < inherited.count; i++)
        buf_format(&lines, "%s\n", inherited.items[i]);
    if (!file_replace(arena, path_join(arena, folder, PIPES), buf_str(&lines), err) ||
        !criu_dump(arena, criu, program, folder, err))
        return false;
    int on_disk = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (on_disk >= 0) {
        syncfs(on_disk);
        close(on_disk);
    }
    return true;
}

bool image_restore(Arena *arena, const Criu *criu, const char *folder, pid_t *program, Error *err) {
    Str lines;
    if (!file_read(arena, path_join(arena, folder, PIPES), &lines, err))
        return false;
    Strings inherited = {0};
    while (lines.len)
        LIST_PUSH(arena, &inherited, str_copy(arena, str_cut(&lines, '\n')).data);
    return image_set_asleep(arena, folder, true, err) && criu_restore(arena, criu, folder, &inherited, program, err);
}
