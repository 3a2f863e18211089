#include "batch/slurm.h"

#include "base/clock.h"
#include "base/folder.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_SHARD_FILES = 100000 };

const char *slurm_folder(Arena *arena, const char *out) {
    return str_format(arena, "%s.shards", out);
}

static bool copy_result(const ResultFile *from, const Result *result, ResultFile *to, Error *err) {
    json_t *entry = result_file_read(from, result, err);
    bool ok = entry && result_file_add(to, entry, err);
    json_decref(entry);
    return ok;
}

/* An error counts as a result only in the run that met it. */
static bool merge_file(const Batching *batching, const char *path, bool takes_errors, Error *err) {
    Arena scratch = {0};
    ResultFile shard;
    bool ok = result_file_peek(&scratch, path, &shard, err);
    for (size_t i = 0; i < shard.all.count; i++)
        shard.all.items[i]->is_new = takes_errors;
    for (size_t i = 0; ok && i < batching->roll->count; i++) {
        const Entrant *entrant = &batching->roll->items[i];
        const Result *result = entrant_result(entrant, &shard);
        if (result && !entrant_result(entrant, batching->results))
            ok = copy_result(&shard, result, batching->results, err);
    }
    result_file_close(&shard);
    arena_release(&scratch);
    return ok;
}

static bool merge(Arena *arena, const Batching *batching, const char *folder, bool takes_errors, Error *err) {
    FolderEntries entries;
    bool ok = folder_list(arena, folder, folder_never_enter, MOST_SHARD_FILES, &entries, err);
    for (size_t i = 0; ok && i < entries.count; i++)
        if (str_ends(str_from(entries.items[i].name), ".jsonl"))
            ok = merge_file(batching, path_join(arena, folder, entries.items[i].name), takes_errors, err);
    return ok;
}

/* So that no task judges what has a result. */
static bool deal_results(const Batching *batching, const char *folder, Shard shard, Error *err) {
    Arena scratch = {0};
    ResultFile own;
    bool ok = result_file_open(&scratch, str_format(&scratch, "%s/%zu.jsonl", folder, shard.index), 0, &own, err);
    for (size_t i = 0; ok && i < batching->roll->count; i++) {
        const Entrant *entrant = &batching->roll->items[i];
        const Result *result = entrant_is_in(entrant, shard) ? entrant_result(entrant, batching->results) : NULL;
        if (result && !entrant_result(entrant, &own))
            ok = copy_result(batching->results, result, &own, err);
    }
    result_file_close(&own);
    arena_release(&scratch);
    return ok;
}

static Str script_for(Arena *arena, const Array *array, const char *folder) {
    Buf script = {.arena = arena};
    const char *quoted = text_shell_word(arena, folder);
    buf_format(&script, "#!/bin/sh\nexec >%s/\"$SLURM_ARRAY_TASK_ID\".log 2>&1\nexec", quoted);
    for (size_t i = 0; i < array->before.count; i++)
        buf_format(&script, " %s", text_shell_word(arena, array->before.items[i]));
    buf_format(&script, " --shard=\"$SLURM_ARRAY_TASK_ID\"/%zu --out=%s/\"$SLURM_ARRAY_TASK_ID\".jsonl", array->shards,
               quoted);
    for (size_t i = 0; i < array->after.count; i++)
        buf_format(&script, " %s", text_shell_word(arena, array->after.items[i]));
    buf_add_char(&script, '\n');
    return buf_str(&script);
}

/* Not by proc_run, which would give up at once, since an interrupt is pending. */
static void cancel(Arena *arena, const char *job_name) {
    const char *words[] = {"scancel", str_format(arena, "--name=%s", job_name), NULL};
    pid_t pid = 0;
    if (posix_spawnp(&pid, words[0], NULL, NULL, (char *const *)words, environ) == 0)
        TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
}

static bool run_array(Arena *arena, const Array *array, const char *folder, Error *err) {
    const char *job_name = str_format(arena, "darn-%d-%" PRId64, getpid(), clock_wall_ms());
    const char *words[] = {"sbatch",
                           "--wait",
                           "--parsable",
                           "--output=/dev/null",
                           str_format(arena, "--job-name=%s", job_name),
                           str_format(arena, "--array=0-%zu", array->shards - 1),
                           str_format(arena, "--cpus-per-task=%zu", array->cores),
                           NULL};
    ProcCommand command = {
        .argv = words, .input = script_for(arena, array, folder), .timeout_ms = INT_MAX, .keeps_errors = true};
    ProcResult result;
    if (!proc_execute(arena, &command, &result, err))
        return false;
    if (result.end != PROC_EXITED)
        cancel(arena, job_name);
    if (result.end == PROC_EXITED && result.code != 0 && result.output.len == 0)
        return error_set(err, "Slurm refused the jobs: %s", text_printable(arena, str_trim(result.errors)));
    return true;
}

bool slurm_judge(Arena *arena, const Batching *batching, const Array *array, Error *err) {
    const char *folder = slurm_folder(arena, batching->results->path);
    if (mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST)
        return error_errno(err, errno, "cannot make '%s'", folder);
    bool ok = merge(arena, batching, folder, false, err);
    if (ok && batch_count_left(batching)) {
        for (size_t i = 0; ok && i < array->shards; i++)
            ok = deal_results(batching, folder, (Shard){i, array->shards}, err);
        batching->listener.tell(batching->listener.self, "waiting for Slurm", NULL);
        ok = ok && run_array(arena, array, folder, err) && merge(arena, batching, folder, true, err);
    }
    if (!ok || interrupt_is_pending())
        return ok;
    if (batch_count_left(batching)) {
        error_record(err, 0, "the tasks left %zu submissions without a result; their logs are in '%s'",
                     batch_count_left(batching), folder);
        return error_hint(err, "the same command goes on from there");
    }
    folder_remove(folder);
    return true;
}
