#include "cli/rewrite.h"

#include "base/file.h"
#include "report/json.h"
#include "report/page.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

static void print_text(Arena *arena, int64_t id, const Applied *applied, const Rewrite *rewrite) {
    Buf page = {.arena = arena};
    Buf files = {.arena = arena};
    for (size_t i = 0; i < applied->files.count; i++)
        buf_format(&files, "%s%s", i ? ", " : "", applied->files.items[i]);
    if (files.len) {
        for (size_t i = 0; i < applied->others.count; i++)
            page_line(&page, "%s patch %" PRId64 ", which patch %" PRId64 " builds on", rewrite->done,
                      applied->others.items[i], id);
        page_line(&page, "%s patch %" PRId64 ": %s", rewrite->done, id, files.data);
    } else {
        page_line(&page, "patch %" PRId64 " %s; nothing was changed", id, rewrite->needless);
    }
    page_print(&page, stdout);
}

bool rewrite_uninterrupted(Arena *arena, const Options *options, Store *store, const Record *record,
                           const Rewrite *rewrite, Applied *out, Error *err) {
    sigset_t all;
    sigset_t before;
    signal(SIGXFSZ, SIG_IGN);
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    bool ok = rewrite->change(arena, store, options->settings.project.root, record, out, err);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return ok;
}

void rewrite_print_error(const Error *err) {
    page_print_error(err, strstr(err->text, FILE_LEFT_CHANGED) ? NULL : "no files were changed");
}

Status rewrite_source(Arena *arena, const Options *options, Store *store, const Record *record,
                      const Rewrite *rewrite) {
    Error err;
    if (!record_has_patch(record)) {
        error_record(&err, 0, "record %" PRId64 " is of a crash with no patch of its own", record->id);
        if (record->choices.count)
            error_advise(&err, "its best suggestion is record %" PRId64, record->choices.items[0]);
        page_print_error(&err, NULL);
        return STATUS_NOT_FOUND;
    }
    Applied applied;
    if (!rewrite_uninterrupted(arena, options, store, record, rewrite, &applied, &err)) {
        error_prefix(&err, "cannot %s patch %" PRId64, rewrite->verb, record->id);
        if (!err.hint[0])
            error_advise(&err, "'darn show %" PRId64 "' has the diff, to make the change by hand", record->id);
        rewrite_print_error(&err);
        return STATUS_ERROR;
    }
    if (options->json)
        report_json_print(report_json_applied(arena, record->id, &applied));
    else
        print_text(arena, record->id, &applied, rewrite);
    if (applied.note) {
        error_record(&err, 0, "%s", applied.note);
        page_print_error(&err, NULL);
    }
    return STATUS_FOUND;
}
