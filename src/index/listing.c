#include "index/listing.h"

#include "base/folder.h"
#include "base/git.h"
#include "base/map.h"
#include "base/path.h"
#include "base/scratch.h"
#include "harness/workspace.h"

#include <string.h>

enum { MOST_ENTRIES = 2000000 };

typedef struct {
    Arena *arena;
    const char *root;
    Map folders; /* to whether each is the project's own */
} Listing;

/* Git may track a file in a folder that has since become a link. */
static bool is_own_folder(Listing *listing, const char *folder) {
    static bool answers[] = {false, true};
    if (strcmp(folder, ".") == 0)
        return true;
    void **known = map_slot(listing->arena, &listing->folders, str_from(folder));
    if (!*known) {
        const char *path = path_join(listing->arena, listing->root, folder);
        struct stat status;
        *known = &answers[is_own_folder(listing, path_folder(listing->arena, folder)) && lstat(path, &status) == 0 &&
                          S_ISDIR(status.st_mode) && workspace_may_enter(listing->arena, path)];
    }
    return *(const bool *)*known;
}

static bool ask_git(Listing *listing, const char *repository, Strings *out, Error *err) {
    Arena *arena = listing->arena;
    Str names;
    const char *const *words =
        GIT_WORDS(repository, "--work-tree=.", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
    if (!git_run(arena, listing->root, words, &names, err))
        return false;
    *out = (Strings){0};
    while (names.len) {
        const char *file = str_copy(arena, str_cut(&names, '\0')).data;
        bool is_repeat = out->count && strcmp(out->items[out->count - 1], file) == 0; /* as in a conflict */
        if (!is_repeat && is_own_folder(listing, path_folder(arena, file)))
            LIST_PUSH(arena, out, file);
    }
    return true;
}

/* A folder that is no repository, such as an unpacked release, is lent an empty one to have its rules read. */
static bool ask_git_from_outside(Listing *listing, Strings *out, Error *err) {
    Scratch scratch;
    Str ignored;
    if (!scratch_make(listing->arena, &scratch, err))
        return false;
    bool ok = git_run(listing->arena, scratch.path, GIT_WORDS("init", "--quiet", "--template="), &ignored, err) &&
              ask_git(listing, str_format(listing->arena, "--git-dir=%s/.git", scratch.path), out, err);
    scratch_remove(&scratch);
    return ok;
}

static bool walk(Listing *listing, Strings *out, bool *has_rules, Error *err) {
    FolderEntries entries;
    if (!folder_list(listing->arena, listing->root, workspace_may_enter, MOST_ENTRIES, &entries, err))
        return false;
    for (size_t i = 0; i < entries.count; i++) {
        LIST_PUSH(listing->arena, out, entries.items[i].name);
        *has_rules = *has_rules || strcmp(path_base(entries.items[i].name), ".gitignore") == 0;
    }
    return true;
}

static int by_name(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

bool listing_of(Arena *arena, const char *root, Strings *notes, Strings *out, Error *err) {
    Listing listing = {.arena = arena, .root = root};
    *out = (Strings){0};
    Error why_not;
    bool is_repository = path_exists(path_join(arena, root, ".git"));
    if (!is_repository || !ask_git(&listing, "--no-optional-locks", out, &why_not)) {
        bool has_rules = false;
        if (!walk(&listing, out, &has_rules, err))
            return false;
        if (has_rules && !ask_git_from_outside(&listing, out, &why_not))
            LIST_PUSH(arena, notes, str_format(arena, "the ignore rules were not read: %s", why_not.text));
    }
    LIST_SORT(out, by_name);
    return true;
}
