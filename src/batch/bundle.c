#include "batch/bundle.h"

#include "base/file.h"
#include "base/git.h"
#include "base/map.h"
#include "base/path.h"
#include "base/random.h"
#include "harness/workspace.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SUBMODULE_MODE = 0160000, MOST_NAME_BYTES = 1024 };

typedef struct {
    size_t files, mib;
} Limits;
static const Limits limits_by_trust[] = {{5000, 16}, {500000, 1024}};

typedef struct {
    Arena *arena;
    bool is_trusted;
    size_t bytes;
    Bundle *out;
} Packer;

static bool make_room(Packer *packer, const char *name, size_t bytes, Error *err) {
    if (strlen(name) > MOST_NAME_BYTES)
        return error_set(err, "it has a path of more than %d bytes", MOST_NAME_BYTES);
    const Limits *limits = &limits_by_trust[packer->is_trusted];
    packer->bytes += MIN(bytes, SIZE_MAX / 2);
    if (packer->bytes <= limits->mib << 20 && packer->out->files.count < limits->files)
        return true;
    return error_set(err, "it holds more than %zu MB or %zu files", limits->mib, limits->files);
}

static bool leaves_out(Packer *packer, mode_t kind) {
    bool is_refused_link = kind == S_IFLNK && !packer->is_trusted;
    packer->out->links_left_out += is_refused_link;
    return is_refused_link || (kind != S_IFREG && kind != S_IFDIR && kind != S_IFLNK);
}

static bool pack_file(Packer *packer, const char *path, const char *name, const struct stat *status, Error *err) {
    BundledFile file = {name, status->st_mode & S_IFMT, S_ISREG(status->st_mode) && status->st_mode & S_IXUSR, {"", 0}};
    if (leaves_out(packer, file.kind))
        return true;
    if (!make_room(packer, name, file.kind == S_IFREG ? (size_t)status->st_size : 0, err))
        return false;
    if (file.kind == S_IFREG &&
        !file_read_large(packer->arena, path, limits_by_trust[packer->is_trusted].mib, &file.bytes, err))
        return false;
    if (file.kind == S_IFLNK) {
        char *target = ARENA_NEW(packer->arena, char, PATH_MAX + 1);
        if (readlink(path, target, PATH_MAX) < 0)
            return error_errno(err, errno, "cannot read '%s'", path);
        file.bytes = str_from(target);
    }
    LIST_PUSH(packer->arena, &packer->out->files, file);
    return true;
}

static bool may_enter(Arena *arena, const char *path) {
    return workspace_may_enter(arena, path) && strcmp(path_base(path), "__pycache__") != 0;
}

static bool pack_folder(Packer *packer, const char *folder, bool follows_links, Error *err) {
    FolderEntries entries;
    if (access(folder, R_OK | X_OK) != 0)
        return error_errno(err, errno, "cannot read '%s'", folder);
    if (!folder_list(packer->arena, folder, may_enter, limits_by_trust[packer->is_trusted].files, &entries, err))
        return false;
    for (FolderEntry *entry = entries.items; entry < entries.items + entries.count; entry++) {
        const char *path = path_join(packer->arena, folder, entry->name);
        if (S_ISDIR(entry->status.st_mode) && !entry->is_closed && access(path, R_OK | X_OK) != 0)
            return error_errno(err, errno, "cannot read '%s'", path);
        if (follows_links && path_is_file(path))
            stat(path, &entry->status);
        if (!entry->is_closed && strcmp(path_base(path), ".git") != 0 &&
            !pack_file(packer, path, entry->name, &entry->status, err))
            return false;
    }
    return true;
}

/* A tree that was made by hand may name anything. */
static bool is_plain_name(Str name) {
    for (Str rest = name; rest.len;) {
        Str part = str_cut(&rest, '/');
        if (part.len == 0 || str_is(part, ".") || str_is(part, "..") || str_is(part, ".git"))
            return false;
    }
    return name.len > 0;
}

/* Each row is "MODE TYPE ID SIZE\tNAME". It leaves the id in the file's bytes. */
static bool pack_row(Packer *packer, Str row, Error *err) {
    mode_t mode = (mode_t)strtoul(str_cut(&row, ' ').data, NULL, 8);
    str_cut(&row, ' ');
    Str id = str_cut(&row, ' ');
    size_t size = strtoull(str_cut(&row, '\t').data, NULL, 10);
    packer->out->has_submodules = packer->out->has_submodules || mode == SUBMODULE_MODE;
    if (!is_plain_name(row) || leaves_out(packer, mode & S_IFMT))
        return true;
    BundledFile file = {str_copy(packer->arena, row).data, mode & S_IFMT, S_ISREG(mode) && mode & S_IXUSR, id};
    LIST_PUSH(packer->arena, &packer->out->files, file);
    return make_room(packer, file.name, size, err);
}

/* Blobs are read as they are, since `git archive` would obey the commit's own attributes. */
static bool pack_commit(Packer *packer, const Submission *submission, Error *err) {
    Arena *arena = packer->arena;
    GitQuery query = {submission->path, GIT_WORDS("ls-tree", "-r", "-z", "-l", "--full-tree", submission->commit),
                      .most_bytes = limits_by_trust[packer->is_trusted].mib << 20};
    Str rows;
    if (!git_read(arena, &query, &rows, err))
        return false;
    while (rows.len)
        if (!pack_row(packer, str_cut(&rows, '\0'), err))
            return false;
    Buf ids = {.arena = arena};
    Bundle *out = packer->out;
    for (size_t i = 0; i < out->files.count; i++)
        buf_format(&ids, "%.*s\n", STR_ARGS(out->files.items[i].bytes));
    query = (GitQuery){submission->path, GIT_WORDS("cat-file", "--batch=%(objectsize)"), buf_str(&ids),
                       2 * query.most_bytes};
    Str blobs;
    if (!git_read(arena, &query, &blobs, err))
        return false;
    for (BundledFile *file = out->files.items; file < out->files.items + out->files.count; file++) {
        Str heading = str_cut(&blobs, '\n');
        size_t size = strtoull(heading.data, NULL, 10);
        if (str_ends(heading, "missing") || size >= blobs.len)
            return error_set(err, "the repository lacks '%s'", file->name);
        file->bytes = str_slice(blobs, 0, size);
        blobs = str_skip(blobs, size + 1);
    }
    return true;
}

bool bundle_read(Arena *arena, const Submission *submission, bool is_trusted, Bundle *out, Error *err) {
    *out = (Bundle){0};
    Packer packer = {.arena = arena, .is_trusted = is_trusted, .out = out};
    struct stat status;
    if (submission->trouble)
        return error_set(err, "%s", submission->trouble);
    if (submission->commit)
        return pack_commit(&packer, submission, err);
    if (stat(submission->path, &status) != 0)
        return error_errno(err, errno, "cannot find '%s'", submission->path);
    if (S_ISDIR(status.st_mode))
        return pack_folder(&packer, submission->path, false, err);
    const char *name = submission->file_name ? submission->file_name : path_base(submission->path);
    return pack_file(&packer, submission->path, name, &status, err);
}

bool bundle_read_tests(Arena *arena, const char *folder, Bundle *out, Error *err) {
    *out = (Bundle){0};
    return pack_folder(&(Packer){.arena = arena, .is_trusted = true, .out = out}, folder, true, err);
}

/* These decide which tests pytest or unittest runs, or stand in for them. */
static bool steers_tests(const char *name) {
    static const char *const names[] = {"pytest.ini", ".pytest.ini", "pytest.toml",    ".pytest.toml",
                                        "tox.ini",    "setup.cfg",   "pyproject.toml", "pytest.py",
                                        "pytest",     "unittest.py", "unittest",       "sitecustomize.py"};
    for (Str rest = str_from(name); rest.len;) {
        Str part = str_cut(&rest, '/');
        for (size_t i = 0; i < COUNT(names); i++)
            if (str_is(part, names[i]))
                return true;
    }
    return false;
}

static bool is_in_the_way(const Map *tests, const char *name) {
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/')) {
        const BundledFile *test = map_find(tests, (Str){name, (size_t)(slash - name)});
        if (test && test->kind != S_IFDIR)
            return true;
    }
    return map_find(tests, str_from(name));
}

Bundle bundle_make_way(Arena *arena, const Bundle *bundle, const Bundle *tests) {
    Map names = {0};
    for (size_t i = 0; i < tests->files.count; i++)
        *map_slot(arena, &names, str_from(tests->files.items[i].name)) = &tests->files.items[i];
    Bundle rest = {.links_left_out = bundle->links_left_out, .has_submodules = bundle->has_submodules};
    for (const BundledFile *file = bundle->files.items; file < bundle->files.items + bundle->files.count; file++)
        if (!project_file_is_test(arena, file->name) && !steers_tests(file->name) && !is_in_the_way(&names, file->name))
            LIST_PUSH(arena, &rest.files, *file);
    return rest;
}

static bool make_folders(Arena *arena, const char *path) {
    struct stat status;
    if (lstat(path, &status) == 0)
        return S_ISDIR(status.st_mode);
    return errno == ENOENT && make_folders(arena, path_folder(arena, path)) && mkdir(path, ACCESSPERMS) == 0;
}

static bool lay_file(Arena *arena, const BundledFile *file, const char *folder, Error *err) {
    const char *path = path_join(arena, folder, file->name);
    const char *parent = path_folder(arena, path);
    bool ok = make_folders(arena, file->kind == S_IFDIR ? path : parent);
    if (ok && file->kind == S_IFREG && !folder_put_file(arena, folder, file->name, file->bytes, err))
        return false;
    if (ok && file->is_executable)
        ok = chmod(path, S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH) == 0;
    if (ok && file->kind == S_IFLNK) {
        const char *resolved = path_resolve(arena, parent);
        ok = resolved && strcmp(resolved, parent) == 0 && symlink(str_copy(arena, file->bytes).data, path) == 0;
    }
    return ok || error_errno(err, errno, "cannot make '%s'", file->name);
}

bool bundle_lay(const Bundle *bundle, const char *folder, Error *err) {
    Arena scratch = {0};
    bool ok = make_folders(&scratch, folder) || error_errno(err, errno, "cannot make '%s'", folder);
    for (int are_links = 0; are_links <= 1; are_links++)
        for (size_t i = 0; ok && i < bundle->files.count; i++)
            if ((bundle->files.items[i].kind == S_IFLNK) == are_links)
                ok = lay_file(&scratch, &bundle->files.items[i], folder, err);
    arena_release(&scratch);
    return ok;
}

uint64_t bundle_hash(uint64_t hash, const Bundle *bundle) {
    for (const BundledFile *file = bundle->files.items; file < bundle->files.items + bundle->files.count; file++) {
        const size_t facts[] = {file->kind, file->is_executable, file->bytes.len, strlen(file->name)};
        hash = hash_more(hash, (Str){(const char *)facts, sizeof facts});
        hash = hash_more(hash_more(hash, str_from(file->name)), file->bytes);
    }
    return hash;
}

bool bundles_equal(const Bundle *a, const Bundle *b) {
    bool are_equal = a->files.count == b->files.count;
    for (size_t i = 0; are_equal && i < a->files.count; i++) {
        const BundledFile *one = &a->files.items[i];
        const BundledFile *other = &b->files.items[i];
        are_equal = strcmp(one->name, other->name) == 0 && one->kind == other->kind &&
                    one->is_executable == other->is_executable && str_equal(one->bytes, other->bytes);
    }
    return are_equal;
}
