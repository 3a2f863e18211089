#include "harness/lane.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { MOST_COMPILED_COPIES = 100000, MOST_KEPT_ENTRIES = 2000000 };

static bool copy_project(const Lane *lane, Error *err) {
    const Sandbox *sandbox = &lane->sandbox;
    const FolderEntries *entries = &lane->workspace->entries;
    bool ok = true;
    for (size_t i = 0; ok && i < entries->count && !interrupt_is_pending(); i++) {
        Arena scratch = {0};
        const FolderEntry *entry = &entries->items[i];
        if (!workspace_lends(entry))
            ok = folder_copy_entry(&scratch, sandbox->root, sandbox->copy, entry, err);
        else if (sandbox->kind == SANDBOX_LANDLOCK && strings_contain(&sandbox->lent, entry->name) &&
                 symlink(path_join(&scratch, sandbox->root, entry->name),
                         path_join(&scratch, sandbox->copy, entry->name)) != 0)
            ok = error_errno(err, errno, "cannot link to '%s'", entry->name);
        arena_release(&scratch);
    }
    return ok;
}

bool lane_open(Arena *arena, Workspace *workspace, const Language *language, Lane **out, Error *err) {
    Lane *lane = ARENA_NEW(arena, Lane, 1);
    *lane = (Lane){.workspace = workspace, .sandbox = workspace->sandbox, .compiled_copies = language->compiled_copies};
    lane->folder = str_format(arena, "%s/%zu", workspace->scratch.path, ++workspace->lanes_made);
    Sandbox *sandbox = &lane->sandbox;
    sandbox->copy = path_join(arena, lane->folder, "project");
    sandbox->temporary = path_join(arena, lane->folder, "tmp");
    sandbox->post = path_join(arena, lane->folder, "post");
    lane->root = sandbox->kind == SANDBOX_NAMESPACES ? sandbox->root : sandbox->copy;
    lane->here = path_join(arena, lane->root, workspace->plan->folder);
    *out = lane;

    const char *folders[] = {lane->folder, sandbox->copy, sandbox->temporary, sandbox->post};
    for (size_t i = 0; i < COUNT(folders); i++)
        if (mkdir(folders[i], S_IRWXU) != 0)
            return error_errno(err, errno, "cannot make '%s'", folders[i]);
    if (language->furnish)
        lane->variables = language->furnish(arena, lane);
    bool ok = copy_project(lane, err);
    const SourceTexts *patched = &workspace->plan->project->patched;
    for (size_t i = 0; ok && i < patched->count; i++)
        ok = lane_put(lane, patched->items[i].file, patched->items[i].text, err);
    const SourceTexts *extras = &workspace->plan->extras;
    for (size_t i = 0; ok && i < extras->count; i++)
        ok = lane_put(lane, extras->items[i].file, extras->items[i].text, err);
    return ok;
}

void lane_close(const Lane *lane) {
    if (lane)
        folder_remove(lane->folder);
}

/* The target is made anew, so no link in it is followed. */
static bool mirror(const char *from, const char *to, Error *err) {
    Arena scratch = {0};
    FolderEntries entries;
    folder_remove(to);
    bool ok = (mkdir(to, S_IRWXU) == 0 || error_errno(err, errno, "cannot make '%s'", to)) &&
              folder_list(&scratch, from, folder_always_enter, MOST_KEPT_ENTRIES, &entries, err);
    for (size_t i = 0; ok && i < entries.count; i++)
        ok = folder_copy_entry(&scratch, from, to, &entries.items[i], err);
    arena_release(&scratch);
    return ok;
}

bool lane_keep(Arena *arena, const Lane *lane, const char **kept, Error *err) {
    *kept = str_format(arena, "%s-kept", lane->folder);
    return mirror(lane->sandbox.copy, *kept, err) &&
           mirror(lane->sandbox.temporary, str_format(arena, "%s-tmp", *kept), err);
}

bool lane_restore(const Lane *lane, const char *kept, Error *err) {
    Arena scratch = {0};
    bool ok = mirror(kept, lane->sandbox.copy, err) &&
              mirror(str_format(&scratch, "%s-tmp", kept), lane->sandbox.temporary, err);
    arena_release(&scratch);
    return ok;
}

/* A compiled copy may be taken for current if the source's size and second are the same. */
static void remove_compiled_copies(Arena *arena, const Lane *lane, const char *file) {
    Str name = str_from(path_base(file));
    const char *glob =
        str_replace_all(arena, str_from(lane->compiled_copies), str_from("%s"), str_cut(&name, '.')).data;
    const char *beside = path_join(arena, lane->sandbox.copy, path_folder(arena, file));
    const char *folder = path_resolve(arena, path_join(arena, beside, path_folder(arena, glob)));
    FolderEntries entries;
    Error ignored;
    if (!folder || !path_within(folder, lane->sandbox.copy) ||
        !folder_list(arena, folder, folder_never_enter, MOST_COMPILED_COPIES, &entries, &ignored))
        return;
    for (size_t i = 0; i < entries.count; i++)
        if (fnmatch(path_base(glob), entries.items[i].name, 0) == 0)
            unlink(path_join(arena, folder, entries.items[i].name));
}

bool lane_put(const Lane *lane, const char *file, Str text, Error *err) {
    Arena scratch = {0};
    if (lane->compiled_copies)
        remove_compiled_copies(&scratch, lane, file);
    bool ok = folder_put_file(&scratch, lane->sandbox.copy, file, text, err);
    arena_release(&scratch);
    return ok;
}

Str lane_read(Arena *arena, const char *path) {
    struct stat status;
    Str text;
    Error ignored;
    bool is_fit = lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= LANE_MOST_OUTPUT_BYTES;
    return is_fit && file_read(arena, path, &text, &ignored) ? text : str_from("");
}

const char *lane_source_named(Arena *arena, const Lane *lane, const Strings *sources, Str name) {
    const char *root = str_format(arena, "%s/", lane->root);
    bool is_elsewhere = str_starts(name, root) || str_starts(name, "../");
    if (str_starts(name, root))
        name = str_skip(name, strlen(root));
    while (str_starts(name, "./") || str_starts(name, "../"))
        str_cut(&name, '/');
    const char *ending = str_format(arena, "/%.*s", STR_ARGS(name));
    const char *nearby = str_format(arena, "%s%s", lane->workspace->plan->folder, ending);
    if (strings_contain(sources, nearby) && !is_elsewhere)
        return nearby;
    const char *found = NULL;
    size_t matches = 0;
    for (size_t i = 0; i < sources->count; i++) {
        if (str_is(name, sources->items[i]) || strcmp(nearby, sources->items[i]) == 0)
            return sources->items[i];
        if (str_ends(str_from(sources->items[i]), ending) && matches++ == 0)
            found = sources->items[i];
    }
    return matches == 1 ? found : NULL;
}

/* Where the copy cannot take the project's place, it is named in the project's stead. */
static const char *redirected(Arena *arena, const Lane *lane, const char *text) {
    Str rest = str_from(text);
    Str root = str_from(lane->sandbox.root);
    Buf result = {.arena = arena};
    for (size_t at = str_find(rest, root); at != SIZE_MAX; at = str_find(rest, root)) {
        buf_add(&result, str_slice(rest, 0, at));
        rest = str_skip(rest, at + root.len);
        bool is_whole_name = rest.len == 0 || strchr("/: \"';", rest.data[0]);
        buf_add_text(&result, is_whole_name ? lane->root : lane->sandbox.root);
    }
    buf_add(&result, rest);
    return buf_str(&result).data;
}

static bool sets(const Strings *variables, const char *variable) {
    size_t name = strcspn(variable, "=") + 1;
    for (size_t i = 0; i < variables->count; i++)
        if (strncmp(variables->items[i], variable, name) == 0)
            return true;
    return false;
}

static const char *const *environment(Arena *arena, const Lane *lane, const Execution *execution, const char *folder) {
    const char *temporary = lane->sandbox.kind == SANDBOX_NAMESPACES ? "/tmp" : lane->sandbox.temporary;
    const char *ours[] = {str_format(arena, "TMPDIR=%s", temporary), str_format(arena, "PWD=%s", folder),
                          "CCACHE_DISABLE=1", "CTEST_OUTPUT_ON_FAILURE=1"};
    Strings all = {0};
    for (size_t i = 0; i < execution->variables.count; i++)
        LIST_PUSH(arena, &all, redirected(arena, lane, execution->variables.items[i]));
    for (size_t i = 0; i < COUNT(ours); i++)
        if (!sets(&all, ours[i]))
            LIST_PUSH(arena, &all, ours[i]);
    for (size_t i = 0; i < lane->variables.count; i++)
        if (!sets(&all, lane->variables.items[i]))
            LIST_PUSH(arena, &all, lane->variables.items[i]);
    for (char **variable = environ; *variable; variable++)
        if (!sets(&all, *variable) && (!lane->sandbox.seclusion || seclusion_keeps_variable(*variable)))
            LIST_PUSH(arena, &all, redirected(arena, lane, *variable));
    LIST_PUSH(arena, &all, NULL);
    return all.items;
}

bool lane_start(const Lane *lane, const Execution *execution, SandboxCommand descriptors, Confined *out, Error *err) {
    Arena scratch = {0};
    Strings words = {0};
    for (const char *const *word = execution->argv; *word; word++)
        LIST_PUSH(&scratch, &words, redirected(&scratch, lane, *word));
    LIST_PUSH(&scratch, &words, NULL);
    descriptors.argv = words.items;
    descriptors.folder = execution->folder ? execution->folder : lane->here;
    descriptors.env = environment(&scratch, lane, execution, descriptors.folder);
    bool ok = sandbox_start(&lane->sandbox, &descriptors, out, err);
    arena_release(&scratch);
    return ok;
}

/* Reads both pipes until they close, which the keeper sees to. False if they say too much. */
static bool collect(Buf texts[2], const int pipes[2], int64_t deadline) {
    struct pollfd watched[2] = {{.fd = pipes[0], .events = POLLIN}, {.fd = pipes[1], .events = POLLIN}};
    while ((watched[0].fd >= 0 || watched[1].fd >= 0) && clock_left_ms(deadline) &&
           TEMP_FAILURE_RETRY(poll(watched, 2, clock_left_ms(deadline))) > 0) {
        for (size_t i = 0; i < 2; i++) {
            char chunk[1 << 16];
            ssize_t got = watched[i].revents ? TEMP_FAILURE_RETRY(read(watched[i].fd, chunk, sizeof chunk)) : 0;
            if (got > 0 && texts[0].len + texts[1].len + (size_t)got >= LANE_MOST_OUTPUT_BYTES)
                return false;
            if (got > 0)
                buf_add(&texts[i], (Str){chunk, (size_t)got});
            else if (watched[i].revents)
                watched[i].fd = -1;
        }
    }
    return true;
}

static void close_all(const int *descriptors, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
}

static Str last_part(Arena *arena, const Buf *text, bool is_flood) {
    enum { KEPT_OF_A_FLOOD = 1 << 16 };
    return str_copy(arena,
                    str_skip(buf_str(text), is_flood && text->len > KEPT_OF_A_FLOOD ? text->len - KEPT_OF_A_FLOOD : 0));
}

static void await(Arena *arena, Confined *confined, const int pipes[2], int64_t limit_ms, Executed *out) {
    double start = clock_precise_ms();
    int64_t deadline = clock_now_ms() + limit_ms;
    Arena scratch = {0};
    Buf texts[2] = {{.arena = &scratch}, {.arena = &scratch}};
    bool is_flood = !collect(texts, pipes, deadline);
    out->ending = sandbox_finish(confined, is_flood ? 0 : deadline);
    if (is_flood)
        out->ending.kind = ENDED_BY_OUTPUT;
    out->ms = clock_precise_ms() - start;
    out->output = last_part(arena, &texts[0], is_flood);
    out->errors = last_part(arena, &texts[1], is_flood);
    arena_release(&scratch);
}

bool lane_execute(Arena *arena, const Lane *lane, const Execution *execution, Executed *out, Error *err) {
    int output[2] = {-1, -1};
    int errors[2] = {-1, -1};
    int input = file_in_memory(execution->input);
    bool ok = input >= 0 && pipe2(output, O_CLOEXEC) == 0 && pipe2(errors, O_CLOEXEC) == 0;
    if (!ok)
        error_record(err, errno, "cannot prepare to run '%s'", execution->argv[0]);
    SandboxCommand descriptors = {.input = input,
                                  .output = output[1],
                                  .errors = execution->keeps_errors_apart ? errors[1] : output[1],
                                  .channel = -1};
    Confined confined;
    ok = ok && lane_start(lane, execution, descriptors, &confined, err);
    close_all((int[]){input, output[1], errors[1]}, 3);
    if (ok)
        await(arena, &confined, (int[]){output[0], errors[0]}, execution->limit_ms, out);
    close_all((int[]){output[0], errors[0]}, 2);
    return ok && (!interrupt_is_pending() || error_set(err, "interrupted"));
}
