#include "batch/submission.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/git.h"
#include "base/json.h"
#include "base/map.h"
#include "base/path.h"
#include "base/random.h"
#include "base/text.h"
#include "source/lines.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_SUBMISSIONS = 1000000, SHORT_COMMIT_CHARS = 12 };

Submission submission_at(Arena *arena, const char *repository, const char *revision) {
    Submission submission = {.name = text_valid(arena, str_from(revision)), .path = repository};
    const char *commit = str_format(arena, "%s^{commit}", revision);
    GitQuery query = {.folder = repository, .words = GIT_WORDS("rev-parse", "--verify", "--end-of-options", commit)};
    Arena scratch = {0};
    Str output;
    Error err;
    if (git_read(&scratch, &query, &output, &err))
        submission.commit = str_copy(arena, str_trim(output)).data;
    else
        submission.trouble = str_format(arena, "there is no commit '%s' (%s)", revision, err.text);
    arena_release(&scratch);
    return submission;
}

/* A .git that is a link or a file could lead to another's work. */
static bool is_repository(Arena *arena, const char *folder) {
    struct stat status;
    if (lstat(path_join(arena, folder, ".git"), &status) == 0)
        return S_ISDIR(status.st_mode) && path_is_file(path_join(arena, folder, ".git/HEAD"));
    return path_is_file(path_join(arena, folder, "HEAD")) && path_is_folder(path_join(arena, folder, "objects")) &&
           path_is_folder(path_join(arena, folder, "refs"));
}

static bool leads_elsewhere(Arena *arena, const char *repository) {
    static const char *const pointers[] = {"commondir", "objects/info/alternates"};
    static const char *const parts[] = {"HEAD", "objects", "objects/pack", "refs"};
    const char *inner = path_join(arena, repository, ".git");
    const char *folder = path_exists(inner) ? inner : repository;
    for (size_t i = 0; i < COUNT(pointers); i++)
        if (path_exists(path_join(arena, folder, pointers[i])))
            return true;
    for (size_t i = 0; i < COUNT(parts); i++) {
        const char *part = path_resolve(arena, path_join(arena, folder, parts[i]));
        if (part && !path_within(part, folder))
            return true;
    }
    return false;
}

/* Names that differ only in bytes that are not UTF-8 must stay apart. */
static const char *name_for(Arena *arena, const char *file) {
    const char *valid = text_valid(arena, str_from(file));
    if (strcmp(valid, file) == 0)
        return valid;
    return str_format(arena, "%s#%016" PRIx64, valid, hash_more(HASH_START, str_from(file)));
}

static bool list_folder(Arena *arena, const Intake *intake, Submissions *out, Error *err) {
    FolderEntries entries;
    if (!folder_list(arena, intake->path, folder_never_enter, MOST_SUBMISSIONS, &entries, err))
        return false;
    for (const FolderEntry *entry = entries.items; entry < entries.items + entries.count; entry++) {
        const char *path = path_resolve(arena, path_join(arena, intake->path, entry->name));
        if (entry->name[0] == '.' || !path || strings_contain(&intake->others, path))
            continue;
        if (intake->file_name ? !S_ISREG(entry->status.st_mode) : !path_is_folder(path))
            continue;
        Submission submission = {.path = path, .file_name = intake->file_name};
        if (is_repository(arena, path))
            submission = intake->is_trusted || !leads_elsewhere(arena, path)
                             ? submission_at(arena, path, "HEAD")
                             : (Submission){.trouble = "its repository takes objects from another; clone it afresh"};
        submission.name = submission.place = name_for(arena, entry->name);
        LIST_PUSH(arena, out, submission);
    }
    if (out->count)
        return true;
    error_record(err, 0, "'%s' holds no %s", intake->path, intake->file_name ? "file" : "folder");
    return error_hint(err, "each folder in it is a submission; with --as=NAME, each file is");
}

static bool list_commits(Arena *arena, const Intake *intake, Submissions *out, Error *err) {
    Str output;
    if (!git_run(arena, intake->path, GIT_WORDS("rev-list", "--reverse", "--end-of-options", intake->commits, "--"),
                 &output, err))
        return error_wrap(err, "--commits");
    while (output.len) {
        const char *commit = str_copy(arena, str_cut(&output, '\n')).data;
        const char *name = str_format(arena, "%.*s", SHORT_COMMIT_CHARS, commit);
        LIST_PUSH(arena, out, (Submission){.name = name, .path = intake->path, .commit = commit});
    }
    return out->count || error_set(err, "'%s' has no commit in '%s'", intake->path, intake->commits);
}

static bool add_words(Arena *arena, const json_t *job, const char *key, Strings *words, Error *err) {
    const json_t *list = json_object_get(job, key);
    bool ok = !list || json_is_array(list);
    for (size_t i = 0; ok && i < json_array_size(list); i++) {
        const char *word = json_string_value(json_array_get(list, i));
        ok = word != NULL;
        LIST_PUSH(arena, words, str_format(arena, "%s", ok ? word : ""));
    }
    return ok || error_set(err, "'%s' is not a list of strings", key);
}

static bool check_fields(json_t *job, Error *err) {
    static const char *const texts[] = {"path", "name", "commit"};
    static const char *const lists[] = {"flags", "command"};
    for (void *field = json_object_iter(job); field; field = json_object_iter_next(job, field)) {
        const char *key = json_object_iter_key(field);
        bool is_text = name_index(texts, COUNT(texts), key) >= 0;
        if (is_text && !json_words_at(job, key)[0])
            return error_set(err, "'%s' is empty, or not a string", key);
        if (!is_text && name_index(lists, COUNT(lists), key) < 0)
            return error_set(err, "a job has 'path', 'name', 'commit', 'flags' and 'command', but no '%s'", key);
    }
    return json_text_at(job, "path") || error_set(err, "a job is an object with a 'path'");
}

static bool read_job(Arena *arena, const Intake *intake, json_t *job, Submission *out, Error *err) {
    if (!check_fields(job, err))
        return false;
    const char *written = json_text_at(job, "path");
    const char *commit = json_text_at(job, "commit");
    const char *path = path_resolve(arena, path_join(arena, path_folder(arena, intake->path), written));
    if (!path)
        *out = (Submission){.trouble = str_format(arena, "'%s' does not exist", written)};
    else if (commit || is_repository(arena, path))
        *out = submission_at(arena, path, commit ? commit : "HEAD");
    else
        *out = (Submission){.path = path, .file_name = path_is_file(path) ? intake->file_name : NULL};
    out->place = str_format(arena, "%s", written);
    const char *name = json_text_at(job, "name");
    out->name = str_format(arena, "%s", name ? name : written);
    if (commit && !name)
        out->name = str_format(arena, "%s@%s", written, commit);
    if (!add_words(arena, job, "flags", &out->words, err))
        return false;
    if (json_object_get(job, "command"))
        LIST_PUSH(arena, &out->words, "--");
    return add_words(arena, job, "command", &out->words, err);
}

static bool list_jobs(Arena *arena, const Intake *intake, Submissions *out, Error *err) {
    Str text;
    if (!file_read(arena, intake->path, &text, err))
        return false;
    Map names = {0};
    text = text_without_bom(text);
    for (size_t number = 1; text.len; number++) {
        Str line = str_trim(str_cut(&text, '\n'));
        if (line.len == 0)
            continue;
        json_error_t why;
        json_t *job = json_loadb(line.data, line.len, 0, &why);
        Submission submission;
        bool ok = job ? read_job(arena, intake, job, &submission, err) : error_set(err, "%s", why.text);
        json_decref(job);
        if (ok && map_find(&names, str_from(submission.name)))
            ok = error_set(err, "another job is named '%s'", submission.name);
        if (!ok)
            return error_wrap(err, "%s:%zu", intake->path, number);
        *map_slot(arena, &names, str_from(submission.name)) = out;
        LIST_PUSH(arena, out, submission);
    }
    return out->count || error_set(err, "'%s' has no job", intake->path);
}

bool submissions_list(Arena *arena, const Intake *intake, Submissions *out, Error *err) {
    *out = (Submissions){0};
    if (intake->commits)
        return list_commits(arena, intake, out, err);
    return path_is_folder(intake->path) ? list_folder(arena, intake, out, err) : list_jobs(arena, intake, out, err);
}
