#include "batch/result_file.h"

#include "base/clock.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LOCK_RETRY_MS = 10 };
static const char LINE_START[] = "{\"name\":";

static const char *copy_of(Arena *arena, const char *text) {
    return text ? str_copy(arena, str_from(text)).data : NULL;
}

static Result *note_line(ResultFile *results, const json_t *entry, size_t length) {
    Arena *arena = results->arena;
    Result *result = map_find(&results->by_name, str_from(json_words_at(entry, "name")));
    if (!result) {
        result = ARENA_NEW(arena, Result, 1);
        result->name = copy_of(arena, json_words_at(entry, "name"));
        *map_slot(arena, &results->by_name, str_from(result->name)) = result;
        LIST_PUSH(arena, &results->all, result);
    }
    *result = (Result){.name = result->name,
                       .digest = copy_of(arena, json_words_at(entry, "digest")),
                       .status = copy_of(arena, json_words_at(entry, "status")),
                       .family = copy_of(arena, json_text_at(entry, "family")),
                       .mistake = copy_of(arena, json_text_at(entry, "mistake")),
                       .tests = json_count_at(entry, "tests"),
                       .offset = results->size,
                       .length = length};
    results->size += (off_t)length;
    return result;
}

static bool is_cut_short(Str line) {
    return !str_ends(line, "\n") && strncmp(line.data, LINE_START, MIN(line.len, strlen(LINE_START))) == 0;
}

/* `size` ends up before a last line that was cut short. */
static bool scan(ResultFile *results, Error *err) {
    char *line = NULL;
    size_t capacity = 0;
    bool ok = true;
    ssize_t length = 0;
    for (size_t number = 1; ok && (length = getline(&line, &capacity, results->file)) > 0; number++) {
        json_t *entry = json_loadb(line, (size_t)length, 0, NULL);
        if (json_text_at(entry, "name") && json_text_at(entry, "status") && json_text_at(entry, "digest"))
            note_line(results, entry, (size_t)length);
        else if (str_trim((Str){line, (size_t)length}).len == 0)
            results->size += length;
        else if (!is_cut_short((Str){line, (size_t)length}))
            ok = error_set(err, "line %zu of '%s' is not a result of 'darn batch'", number, results->path);
        json_decref(entry);
    }
    free(line);
    return ok && (!ferror(results->file) || error_errno(err, errno, "cannot read '%s'", results->path));
}

static bool open_as(Arena *arena, const char *path, const char *mode, ResultFile *out, Error *err) {
    *out = (ResultFile){.arena = arena, .path = path, .file = fopen(path, mode)};
    return out->file || error_errno(err, errno, "cannot open '%s'", path);
}

bool result_file_peek(Arena *arena, const char *path, ResultFile *out, Error *err) {
    return open_as(arena, path, "re", out, err) && scan(out, err);
}

static bool append(ResultFile *results, Str bytes, Error *err) {
    int fd = fileno(results->file);
    return (file_write_all(fd, bytes) && fdatasync(fd) == 0) ||
           error_errno(err, errno, "cannot write '%s'", results->path);
}

/* An editor may have dropped the last line's end. */
static bool end_last_line(ResultFile *results, Error *err) {
    int fd = fileno(results->file);
    char last = '\n';
    if (ftruncate(fd, results->size) != 0 || (results->size && pread(fd, &last, 1, results->size - 1) != 1))
        return error_errno(err, errno, "cannot write '%s'", results->path);
    results->size += last != '\n';
    return last == '\n' || append(results, str_from("\n"), err);
}

/* This kind of lock is not inherited, and holds over a network. A file system that has none goes without. */
static bool lock_by(int fd, int64_t deadline) {
    while (fcntl(fd, F_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0 && (errno == EAGAIN || errno == EACCES)) {
        if (!clock_left_ms(deadline))
            return false;
        poll(NULL, 0, LOCK_RETRY_MS);
    }
    return true;
}

bool result_file_open(Arena *arena, const char *path, int64_t patience_ms, ResultFile *out, Error *err) {
    if (!open_as(arena, path, "a+e", out, err))
        return false;
    if (!lock_by(fileno(out->file), clock_now_ms() + patience_ms)) {
        error_record(err, 0, "another darn is writing '%s'", path);
        return error_hint(err, "each shard needs an --out of its own");
    }
    return (scan(out, err) || error_hint(err, "it was left as it is; name another --out")) && end_last_line(out, err);
}

void result_file_close(ResultFile *results) {
    if (results->file)
        fclose(results->file);
    results->file = NULL;
}

const Result *result_file_find(const ResultFile *results, const char *name) {
    return map_find(&results->by_name, str_from(name));
}

void result_file_outdate(const ResultFile *results, const char *name, const char *digest) {
    Result *result = map_find(&results->by_name, str_from(name));
    if (result)
        result->is_outdated = strcmp(result->digest, digest) != 0;
}

bool result_file_add(ResultFile *results, const json_t *entry, Error *err) {
    Arena scratch = {0};
    Str line = json_line(&scratch, entry);
    bool ok = append(results, line, err);
    if (ok)
        note_line(results, entry, line.len)->is_new = true;
    arena_release(&scratch);
    return ok;
}

static bool read_line(Arena *arena, const ResultFile *results, const Result *result, Str *out, Error *err) {
    char *bytes = ARENA_NEW(arena, char, result->length);
    *out = str_trim((Str){bytes, (size_t)MAX(pread(fileno(results->file), bytes, result->length, result->offset), 0)});
    return str_ends(*out, "}") || error_set(err, "'%s' was changed while darn had it open", results->path);
}

json_t *result_file_read(const ResultFile *results, const Result *result, Error *err) {
    Arena scratch = {0};
    Str line;
    json_t *entry = NULL;
    if (read_line(&scratch, results, result, &line, err))
        entry = json_loadb(line.data, line.len, 0, NULL);
    if (!entry)
        error_record(err, 0, "cannot read '%s' again", results->path);
    arena_release(&scratch);
    return entry;
}

bool result_file_load(const char *path, json_t *entries, Error *err) {
    Arena scratch = {0};
    ResultFile results;
    bool ok = result_file_peek(&scratch, path, &results, err);
    for (size_t i = 0; ok && i < results.all.count; i++) {
        const Result *result = results.all.items[i];
        ok = json_object_set_new(entries, result->name, result_file_read(&results, result, err)) == 0;
    }
    result_file_close(&results);
    arena_release(&scratch);
    return ok;
}

typedef struct {
    const ResultFile *results;
    ResultList order;
} Tidying;

static bool write_lines(void *self, int fd) {
    const Tidying *tidying = self;
    bool ok = true;
    for (size_t i = 0; ok && i < tidying->order.count; i++) {
        Arena scratch = {0};
        Str line;
        ok = read_line(&scratch, tidying->results, tidying->order.items[i], &line, &(Error){0}) &&
             file_write_all(fd, line) && file_write_all(fd, str_from("\n"));
        arena_release(&scratch);
    }
    return ok;
}

bool result_file_tidy(ResultFile *results, const Strings *first, Error *err) {
    Arena scratch = {0};
    Tidying tidying = {.results = results};
    Map placed = {0};
    for (size_t i = 0; i < first->count + results->all.count; i++) {
        const char *name = i < first->count ? first->items[i] : results->all.items[i - first->count]->name;
        Result *result = map_find(&results->by_name, str_from(name));
        void **slot = map_slot(&scratch, &placed, str_from(name));
        if (result && !result->is_outdated && !*slot)
            LIST_PUSH(&scratch, &tidying.order, result);
        *slot = result;
    }
    bool ok = file_replace_by(&scratch, results->path, (FileWriter){&tidying, write_lines}, err);
    arena_release(&scratch);
    return ok;
}
