#include "learn/material.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "index/listing.h"
#include "learn/history.h"
#include "learn/similar.h"

#include <string.h>
#include <sys/stat.h>

enum { LEAST_LINES = 40, MOST_OWN_LINES = 300000, MOST_SIMILAR_LINES = 40000, HELD_OUT_ONE_IN = 20 };

typedef struct {
    Arena *arena;
    const Sources *sources;
    const Grammar *grammar;
    Readings readings;
    Map seen; /* the checksums of the texts that were read */
    size_t lines;
    Material *out;
} Gathering;

/* 0 for what is not a plain file. */
static size_t size_of(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
}

/* A folder outside the project is judged as a project of its own. */
static bool list_paths(Arena *arena, const Sources *sources, const Strings *folders, Strings *out, Error *err) {
    for (size_t i = 0; i < folders->count; i++) {
        const char *folder = folders->items[i];
        Project project = *sources->project;
        project.root = path_within(folder, project.root) ? project.root : folder;
        Strings files;
        if (!listing_of(arena, folder, sources->notes, &files, err))
            return false;
        for (size_t j = 0; j < files.count; j++) {
            const char *path = path_join(arena, folder, files.items[j]);
            if (!project_shuns(arena, &project, path_relative(arena, path, project.root)))
                LIST_PUSH(arena, out, path);
        }
    }
    return true;
}

static Strings paths_in(Arena *arena, const Language *language, const Strings *paths, size_t *bytes) {
    Strings found = {0};
    for (size_t i = 0; i < paths->count; i++) {
        size_t size = language_has_file(language, paths->items[i]) ? size_of(paths->items[i]) : 0;
        if (size > 0 && size <= MOST_READ_BYTES) {
            LIST_PUSH(arena, &found, paths->items[i]);
            *bytes += size;
        }
    }
    return found;
}

static const Language *commonest_language(Arena *arena, const Sources *sources, const Strings *paths) {
    const Language *commonest = NULL;
    size_t most = 0;
    for (size_t i = 0; i < sources->languages->count; i++) {
        size_t bytes = 0;
        paths_in(arena, sources->languages->items[i], paths, &bytes);
        if (bytes > most)
            commonest = sources->languages->items[i];
        most = MAX(most, bytes);
    }
    return commonest;
}

static bool is_new(Gathering *gathering, Str text) {
    uint64_t checksum = str_checksum(text);
    Str key = str_copy(gathering->arena, (Str){(const char *)&checksum, sizeof checksum});
    void **seen = map_slot(gathering->arena, &gathering->seen, key);
    if (*seen)
        return false;
    *seen = gathering;
    gathering->out->digest = hash_more(gathering->out->digest, key);
    return true;
}

/* Whether it had any. */
static bool read_lines(Gathering *gathering, const char *path, Lines *lines) {
    Material *out = gathering->out;
    Str text;
    Error ignored;
    if (!file_read(gathering->arena, path, &text, &ignored) || !is_new(gathering, text))
        return false;
    const Reading *reading = reading_of_text(gathering->arena, out->language, gathering->grammar, text);
    LIST_PUSH(gathering->arena, &gathering->readings, reading);
    for (size_t i = 0; i < reading->lines.count; i++) {
        Lines *taker = ++gathering->lines % HELD_OUT_ONE_IN ? lines : &out->held_out;
        LIST_PUSH(gathering->arena, taker, &reading->lines.items[i]);
    }
    return reading->lines.count > 0;
}

/* How many files had lines. */
static size_t read_files(Gathering *gathering, const Strings *paths, size_t most_lines, Lines *lines) {
    size_t count = 0;
    for (size_t i = 0; i < paths->count && lines->count < most_lines && !interrupt_is_pending(); i++)
        count += read_lines(gathering, paths->items[i], lines);
    return count;
}

static void read_all(Gathering *gathering, const Strings *own, const Strings *others) {
    Arena *arena = gathering->arena;
    const Sources *sources = gathering->sources;
    Material *out = gathering->out;
    TestPlan plan = {.project = sources->project, .command = (const char *const[]){NULL}, .sources = *own};
    plan.runtimes = sources->runtimes;
    gathering->grammar = language_grammar(arena, out->language, &plan);
    out->own_files = read_files(gathering, own, MOST_OWN_LINES, &out->own);
    if (out->own.count >= MOST_OWN_LINES)
        LIST_PUSH(arena, sources->notes, str_format(arena, "only the first %d lines were read", MOST_OWN_LINES));
    Strings similar = similar_files(arena, own, others);
    out->similar_files = read_files(gathering, &similar, MOST_SIMILAR_LINES, &out->similar);
    if (sources->corpus.count && !out->similar_files)
        LIST_PUSH(arena, sources->notes, str_format(arena, "--corpus has no %s code like yours", out->language->name));
    CommitHistory history = {arena, sources->project, out->language, gathering->grammar, &out->changes, &out->digest};
    for (size_t i = 0; i < sources->folders.count; i++)
        history_read(&history, sources->folders.items[i]);
    grammar_close(gathering->grammar);
}

static bool explain_too_little(const Gathering *gathering, const Strings *own, Error *err) {
    const Language *language = gathering->out->language;
    if (own->count && !gathering->lines && !language->grammar)
        return error_set(err, "the %s sources cannot be read; 'darn doctor' says whether %s is installed",
                         language->name, language->tools.name);
    error_record(err, 0, "there is too little %s code to learn from: %zu line%s, and it takes %d", language->name,
                 gathering->lines, gathering->lines == 1 ? "" : "s", LEAST_LINES);
    return error_hint(err, "name more folders, or similar code with --corpus=DIR");
}

bool material_gather(Arena *arena, const Sources *sources, Material *out, Error *err) {
    Strings own = {0};
    Strings others = {0};
    if (!list_paths(arena, sources, &sources->folders, &own, err) ||
        !list_paths(arena, sources, &sources->corpus, &others, err))
        return false;
    *out = (Material){.language = sources->language, .digest = HASH_START};
    if (!out->language)
        out->language = commonest_language(arena, sources, &own);
    if (!out->language) {
        error_record(err, 0, "'%s' has no source to learn from", sources->folders.items[0]);
        return error_hint(err, "tests, ignored files, and whatever --exclude matches are left out");
    }
    size_t bytes = 0;
    own = paths_in(arena, out->language, &own, &bytes);
    others = paths_in(arena, out->language, &others, &bytes);
    Gathering gathering = {.arena = arena, .sources = sources, .out = out};
    read_all(&gathering, &own, &others);
    if (interrupt_is_pending())
        return error_set(err, "interrupted before the training had begun");
    if (gathering.lines < LEAST_LINES || !out->own.count)
        return explain_too_little(&gathering, &own, err);
    out->vocabulary = vocabulary_choose(arena, &gathering.readings);
    return true;
}
