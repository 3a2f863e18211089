#include "cli/batch_flags.h"

#include "base/path.h"
#include "cli/values.h"

#include <errno.h>
#include <string.h>

enum { MOST_SHARDS = 100000 };

bool set_tests(Arena *arena, Options *options, const char *value, Error *err) {
    return read_folder(arena, value, &options->batch.tests, err);
}

bool set_trusted(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_switch(value, &options->batch.is_trusted, err);
}

bool add_show(Arena *arena, Options *options, const char *value, Error *err) {
    const char *path = path_resolve(arena, value);
    if (!path)
        return error_errno(err, errno, "cannot find '%s'", value);
    LIST_PUSH(arena, &options->batch.shown, path);
    return true;
}

bool set_out(Arena *arena, Options *options, const char *value, Error *err) {
    return read_output(arena, value, &options->batch.out, err);
}

bool set_csv(Arena *arena, Options *options, const char *value, Error *err) {
    return read_output(arena, value, &options->batch.documents[FORMAT_CSV], err);
}

bool set_html(Arena *arena, Options *options, const char *value, Error *err) {
    return read_output(arena, value, &options->batch.documents[FORMAT_HTML], err);
}

bool set_commits(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena, (void)err;
    options->batch.intake.commits = value;
    return true;
}

bool set_as(Arena *arena, Options *options, const char *value, Error *err) {
    options->batch.intake.file_name = value;
    bool is_plain = value[0] != '/' && !strstr(str_format(arena, "/%s/", value), "/../");
    return is_plain || error_set(err, "'%s' is not a name within a project", value);
}

/* N is taken for 0, so that shards may be counted from 0 or from 1. */
bool set_shard(Arena *arena, Options *options, const char *value, Error *err) {
    Str rest = str_from(value);
    const char *first = str_copy(arena, str_cut(&rest, '/')).data;
    long index = 0;
    long count = 0;
    if (!read_number(str_copy(arena, rest).data, 1, MOST_SHARDS, &count, err) ||
        !read_number(first, 0, count, &index, err))
        return error_set(err, "'%s' is not I/N, with I from 0 to N - 1 or from 1 to N", value);
    options->batch.shard = (Shard){(size_t)(index % count), (size_t)count};
    return true;
}

bool set_slurm(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_switch(value, &options->batch.uses_slurm, err);
}

bool set_shards(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_number(value, 1, MOST_SHARDS, &options->batch.shards, err);
}

bool set_on(Arena *arena, Options *options, const char *value, Error *err) {
    int kind = 0;
    bool ok = read_choice(arena, hook_events, HOOK_COUNT, value, &kind, err);
    options->batch.hook = (HookKind)kind;
    return ok;
}

bool set_block(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_switch(value, &options->batch.blocks, err);
}

bool set_format(Arena *arena, Options *options, const char *value, Error *err) {
    int format = 0;
    bool ok = read_choice(arena, format_names, FORMAT_COUNT, value, &format, err);
    options->batch.format = (Format)format;
    return ok;
}

Strings batch_flags_words(Arena *arena, const Options *options, const char *const *left_out) {
    static const char *const paths[] = {"tests", "cases", "corpus", "show", "store", "prompts", "candidate", "out"};
    size_t count = 0;
    while (left_out[count])
        count++;
    Strings words = {0};
    for (const NamedText *flag = options->given.items; flag < options->given.items + options->given.count; flag++) {
        if (name_index(left_out, count, flag->name) >= 0)
            continue;
        const char *path = NULL;
        if (name_index(paths, COUNT(paths), flag->name) >= 0)
            path = strcmp(flag->name, "cases") == 0 ? path_resolve(arena, flag->text)
                                                    : path_resolve_new(arena, flag->text);
        LIST_PUSH(arena, &words, str_format(arena, "--%s=%s", flag->name, path ? path : flag->text));
    }
    return words;
}
