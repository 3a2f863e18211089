#include "support.h"

#include "base/file.h"
#include "base/path.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static Arena test_arena;
Arena *arena = &test_arena;
const char *scratch;

int support_set_up(void **state) {
    (void)state;
    char name[] = "/tmp/darn-unit-XXXXXX";
    if (!mkdtemp(name))
        return -1;
    scratch = path_resolve(arena, name);
    return chdir(scratch);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status;
    (void)type;
    (void)place;
    return remove(path);
}

int support_tear_down(void **state) {
    (void)state;
    int failure = chdir("/") || nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    arena_release(arena);
    return failure;
}

void check_text(const char *row, Str got, const char *want) {
    if (!str_is(got, want))
        fail_msg("%s: got\n%.*s\nwanted\n%s", row, STR_ARGS(got), want);
}

void check_contains(const char *row, const char *got, const char *part) {
    if (!got || !strstr(got, part))
        fail_msg("%s: '%s' lacks '%s'", row, got ? got : "(nothing)", part);
}

void check_ok(const char *row, bool ok, const Error *err) {
    if (!ok)
        fail_msg("%s: %s", row, err->text);
}

void check_fails(const char *row, bool ok, const Error *err, const char *cause) {
    if (ok)
        fail_msg("%s: it did not fail", row);
    check_contains(row, str_format(arena, "%s; %s", err->text, err->hint), cause);
}

void put_file(const char *path, const char *text) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        mkdir(str_copy(arena, (Str){path, (size_t)(slash - path)}).data, 0777);
    Error err;
    check_ok(path, file_replace(arena, path, str_from(text), &err), &err);
}

Str get_file(const char *path) {
    Str text = {0};
    Error err;
    check_ok(path, file_read(arena, path, &text, &err), &err);
    return text;
}
