#include "batch/hooks.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/git.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *const hook_events[HOOK_COUNT] = {"commit", "push", "receive"};
const char *const hook_files[HOOK_COUNT] = {"post-commit", "pre-push", "post-receive"};

enum { MOST_HOOK_FILES = 1000 };

extern const NamedText embedded_scripts[];
static const char OWN_MARK[] = "# Written by `darn hook install`";
static const char USER_MARK[] = "# used by: ";

static bool ask(Arena *arena, const char *const *words, const char **out, Error *err) {
    Str answer;
    if (!git_read(arena, &(GitQuery){.folder = ".", .words = words}, &answer, err))
        return false;
    answer.len -= str_ends(answer, "\n");
    *out = str_copy(arena, answer).data;
    return true;
}

bool repository_find(Arena *arena, Repository *out, Error *err) {
    const char *is_in_tree = NULL;
    if (!ask(arena, GIT_WORDS("rev-parse", "--path-format=absolute", "--git-common-dir"), &out->git_folder, err) ||
        !ask(arena, GIT_WORDS("rev-parse", "--path-format=absolute", "--git-path", "hooks"), &out->hooks, err) ||
        !ask(arena, GIT_WORDS("rev-parse", "--is-inside-work-tree"), &is_in_tree, err))
        return error_hint(err, "run it in a clone, or in a server's bare repository");
    out->is_bare = strcmp(is_in_tree, "true") != 0;
    out->top = out->git_folder;
    return out->is_bare || ask(arena, GIT_WORDS("rev-parse", "--show-toplevel"), &out->top, err);
}

static const char *settings_path(Arena *arena, const Repository *repository, HookKind kind) {
    return str_format(arena, "%s/darn-%s", repository->git_folder, hook_files[kind]);
}

bool hook_is_installed(Arena *arena, const Repository *repository, HookKind kind) {
    return path_exists(settings_path(arena, repository, kind));
}

/* A push over ssh, or from an editor, has another PATH. */
static Str settings_script(Arena *arena, const Strings *words, bool blocks) {
    Buf script = {.arena = arena};
    buf_format(&script, "%s; `darn hook remove` takes it out.\n", OWN_MARK);
    if (getenv("PATH"))
        buf_format(&script, "export PATH=%s\n", text_shell_word(arena, getenv("PATH")));
    for (size_t i = 0; i < words->count; i++)
        buf_format(&script, "%s%s", i ? " " : "", text_shell_word(arena, words->items[i]));
    buf_add_text(&script, blocks ? "\n[ $? != 1 ] || exit 1\n" : "\nexit 0\n");
    return buf_str(&script);
}

typedef struct {
    const char *path, *earlier;
    bool is_ours;
    Buf other_users; /* their lines in it */
} Hook;

static Hook read_hook(Arena *arena, const Repository *repository, HookKind kind) {
    Hook hook = {.path = path_join(arena, repository->hooks, hook_files[kind]), .other_users = {.arena = arena}};
    hook.earlier = str_format(arena, "%s.before-darn", hook.path);
    struct stat status;
    Str text = {0};
    if (lstat(hook.path, &status) == 0 && S_ISREG(status.st_mode))
        file_read(arena, hook.path, &text, &(Error){0});
    hook.is_ours = str_contains(text, str_from(OWN_MARK));
    while (hook.is_ours && text.len) {
        Str line = str_cut(&text, '\n');
        const char *user = str_starts(line, USER_MARK) ? str_copy(arena, str_skip(line, strlen(USER_MARK))).data : NULL;
        if (user && strcmp(user, repository->git_folder) != 0 &&
            hook_is_installed(arena, &(Repository){.git_folder = user}, kind))
            buf_format(&hook.other_users, "%.*s\n", STR_ARGS(line));
    }
    return hook;
}

static bool is_there(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

/* It is made aside, so that at no moment does a push find no hook, and a link in its place is not written through. */
static bool write_hook(Arena *arena, const Hook *hook, Error *err) {
    const char *text = str_format(arena, "%s%s", embedded_scripts[0].text, buf_str(&hook->other_users).data);
    const char *aside = str_format(arena, "%s.darn-%d", hook->path, getpid());
    if (!file_replace(arena, aside, str_from(text), err))
        return false;
    bool ok = chmod(aside, S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH) == 0 &&
              (hook->is_ours || !is_there(hook->path) || link(hook->path, hook->earlier) == 0 ||
               rename(hook->path, hook->earlier) == 0) &&
              rename(aside, hook->path) == 0;
    if (!ok)
        error_record(err, errno, "cannot write '%s'", hook->path);
    unlink(aside);
    return ok;
}

static const char *mirror_path(Arena *arena, const Repository *repository, HookKind kind) {
    const char *hooks = path_resolve(arena, repository->hooks);
    return str_format(arena, "%s.before-darn-%s", hooks ? hooks : repository->hooks, hook_files[kind]);
}

/* A folder of links, beside the hooks and like them, but that the earlier hook has its own name in it. Without one,
 * that runs under its new name. */
static void make_mirror(Arena *arena, const Repository *repository, HookKind kind, const Hook *hook) {
    const char *mirror = mirror_path(arena, repository, kind);
    const char *hooks = path_resolve(arena, repository->hooks);
    FolderEntries entries;
    Error ignored;
    folder_remove(mirror);
    if (!hooks || !is_there(hook->earlier) || mkdir(mirror, ACCESSPERMS) != 0 ||
        !folder_put_file(arena, mirror, ".gitignore", str_from("*\n"), &ignored) ||
        !folder_list(arena, hooks, folder_never_enter, MOST_HOOK_FILES, &entries, &ignored))
        return;
    for (size_t i = 0; i < entries.count; i++) {
        const char *name = entries.items[i].name;
        const char *target = strcmp(name, hook_files[kind]) == 0 ? path_base(hook->earlier) : name;
        if (symlink(str_format(arena, "../%s/%s", path_base(hooks), target), path_join(arena, mirror, name)) != 0)
            continue;
    }
}

bool hook_install(Arena *arena, const Repository *repository, HookKind kind, const Strings *words, bool blocks,
                  Error *err) {
    if (mkdir(repository->hooks, ACCESSPERMS) != 0 && !path_is_folder(repository->hooks))
        return error_errno(err, errno, "cannot keep a hook in '%s'", repository->hooks);
    Hook hook = read_hook(arena, repository, kind);
    if (!hook.is_ours && is_there(hook.path) && is_there(hook.earlier)) {
        error_record(err, 0, "'%s' is not darn's, and '%s' is there too", hook.path, hook.earlier);
        return error_hint(err, "darn keeps one earlier hook; move the other away");
    }
    buf_format(&hook.other_users, "%s%s\n", USER_MARK, text_printable(arena, str_from(repository->git_folder)));
    if (!write_hook(arena, &hook, err))
        return false;
    make_mirror(arena, repository, kind, &hook);
    return file_replace(arena, settings_path(arena, repository, kind), settings_script(arena, words, blocks), err);
}

bool hook_remove(Arena *arena, const Repository *repository, HookKind kind, Error *err) {
    Hook hook = read_hook(arena, repository, kind);
    const char *settings = settings_path(arena, repository, kind);
    if (unlink(settings) != 0)
        return error_errno(err, errno, "cannot remove '%s'", settings);
    if (!hook.is_ours)
        return true;
    if (hook.other_users.len)
        return write_hook(arena, &hook, err);
    folder_remove(mirror_path(arena, repository, kind));
    return (is_there(hook.earlier) ? rename(hook.earlier, hook.path) : unlink(hook.path)) == 0 ||
           error_errno(err, errno, "cannot remove '%s'", hook.path);
}

/* Before a push a line is "LOCAL-REF NEW REMOTE-REF OLD", and after one "OLD NEW REF". */
Tips hook_read_tips(Arena *arena, HookKind kind, Str input) {
    static const char BRANCHES[] = "refs/heads/";
    Tips tips = {0};
    while (kind != HOOK_COMMIT && input.len) {
        Str line = str_cut(&input, '\n');
        str_cut(&line, ' ');
        const char *commit = str_copy(arena, str_cut(&line, ' ')).data;
        Str ref = str_cut(&line, ' ');
        bool is_deleted = commit[strspn(commit, "0")] == '\0';
        if (!is_deleted && str_starts(ref, BRANCHES))
            LIST_PUSH(arena, &tips, (Tip){text_valid(arena, str_skip(ref, strlen(BRANCHES))), commit});
    }
    return tips;
}
