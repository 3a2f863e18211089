#include "learn/history.h"

#include "base/git.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/random.h"

enum { MOST_VERSIONS = 2000, MOST_HISTORY_BYTES = 24 << 20, MOST_LINES_IN_A_FIX = 6 };

/* The lines of one version of a file. */
typedef struct {
    const Reading *reading;
    uint64_t *hashes;
    size_t count;
} Version;

static Version version_of(Arena *arena, const CommitHistory *history, Str text) {
    const Reading *reading = reading_of_text(arena, history->language, history->grammar, text);
    Version version = {reading, ARENA_NEW(arena, uint64_t, reading->lines.count), reading->lines.count};
    for (size_t i = 0; i < version.count; i++) {
        Range range = reading->lines.items[i].range;
        version.hashes[i] = HASH_START;
        for (size_t at = range.first; at < range.end; at++)
            version.hashes[i] = hash_more(version.hashes[i], reading->tokens.items[at].word->text) + 1;
    }
    return version;
}

static bool are_alike(const Words *old, const Words *new) {
    size_t shared = 0;
    for (size_t i = 0; i < old->count; i++) {
        size_t j = 0;
        while (j < new->count && !words_equal(old->items[i], new->items[j]))
            j++;
        shared += j < new->count;
    }
    return 2 * shared >= MAX(old->count, new->count);
}

/* Only a small change that keeps the number of lines: a larger one is seldom a fix, and has no plain pairs. */
static Slips slips_between(Arena *arena, const Version *old, const Version *new) {
    Slips slips = {0};
    size_t changed = 0;
    for (size_t i = 0; old->count == new->count &&i < old->count; i++) {
        if (old->hashes[i] == new->hashes[i])
            continue;
        if (++changed > MOST_LINES_IN_A_FIX)
            return (Slips){0};
        Range hole = old->reading->lines.items[i].range;
        Slip slip = {old->reading, hole, reading_words(arena, old->reading, hole),
                     reading_words(arena, new->reading, new->reading->lines.items[i].range)};
        if (are_alike(&slip.wrong, &slip.right))
            LIST_PUSH(arena, &slips, slip);
    }
    return slips;
}

static bool read_blob(Arena *arena, const char *folder, Str name, Str *out) {
    return git_run(arena, folder, GIT_WORDS("cat-file", "blob", str_copy(arena, name).data), out, &(Error){0});
}

/* `record` is ":MODE MODE OLD NEW M". It gives the bytes that it read. */
static size_t read_change(const CommitHistory *history, const char *folder, Str record) {
    Arena own = {0};
    *history->digest = hash_more(*history->digest, record);
    str_cut(&record, ' ');
    str_cut(&record, ' ');
    Str before = {0};
    Str after = {0};
    Slips slips = {0};
    if (read_blob(&own, folder, str_cut(&record, ' '), &before) &&
        read_blob(&own, folder, str_cut(&record, ' '), &after)) {
        Version old = version_of(&own, history, before);
        Version new = version_of(&own, history, after);
        slips = slips_between(&own, &old, &new);
    }
    for (size_t i = 0; i < slips.count; i++)
        LIST_PUSH(history->arena, history->slips, slips.items[i]);
    if (slips.count)
        arena_adopt(history->arena, &own);
    arena_release(&own);
    return before.len + after.len;
}

/* A partial clone would fetch each old text from its server. */
static bool has_all_texts(Arena *arena, const char *folder) {
    Str ignored;
    const char *const *words =
        GIT_WORDS("config", "--get-regexp", "^(remote\\..*\\.promisor|extensions\\.partialclone)$");
    return !git_run(arena, folder, words, &ignored, &(Error){0});
}

void history_read(const CommitHistory *history, const char *folder) {
    Arena scratch = {0};
    const Project *project = history->project;
    const char *from_root = path_within(folder, project->root) ? path_relative(&scratch, folder, project->root) : ".";
    const char *const *words =
        GIT_WORDS("log", "--max-count=5000", "--no-merges", "--no-renames", "--no-show-signature", "--diff-filter=M",
                  "--format=", "--raw", "--no-abbrev", "--relative", "-z", "--", ".");
    Str records = {0};
    if (!has_all_texts(&scratch, folder) || !git_run(&scratch, folder, words, &records, &(Error){0}))
        records = (Str){0};
    size_t bytes = 0;
    for (size_t count = 0;
         records.len && count < MOST_VERSIONS && bytes < MOST_HISTORY_BYTES && !interrupt_is_pending();) {
        Str record = str_trim(str_cut(&records, '\0'));
        const char *file = str_copy(&scratch, str_cut(&records, '\0')).data;
        if (!str_is(str_from(from_root), "."))
            file = path_join(&scratch, from_root, file);
        if (language_has_file(history->language, file) && !project_shuns(&scratch, project, file)) {
            bytes += read_change(history, folder, record);
            count++;
        }
    }
    arena_release(&scratch);
}
