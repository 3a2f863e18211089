#include "base/path.h"
#include "cli/lookup.h"
#include "cli/publishing.h"
#include "report/entry.h"
#include "report/page.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char USUAL_PAGE[] = "darn-report.html";

static Format format_of(const Options *options) {
    if (flags_has(options, "format") || !options->batch.out)
        return options->batch.format;
    return format_of_file(options->batch.out);
}

static Status conclude(Arena *arena, const Options *options, bool is_written, const Error *err) {
    if (!is_written) {
        page_print_error(err, NULL);
        return STATUS_ERROR;
    }
    Buf page = {.arena = arena};
    if (options->batch.out)
        page_line(&page, "darn: wrote %s", options->batch.out);
    page_print(&page, stderr);
    return STATUS_FOUND;
}

static Status report_one(Arena *arena, const Options *options, Store *store, const Record *record) {
    Details details = details_of(arena, store, record);
    json_t *entries = json_pack("[o]", entry_of_record(arena, record, &details));
    Document document = {json_words_at(json_array_get(entries, 0), "name"), entries, false};
    Error err;
    bool is_written = publish_document(&document, format_of(options), options->batch.out, &err);
    json_decref(entries);
    return conclude(arena, options, is_written, &err);
}

static bool report_files(Arena *arena, const Options *options, Error *err) {
    Strings files = {0};
    for (size_t i = 0; i < options->operands.count; i++) {
        const char *path = path_resolve(arena, options->operands.items[i]);
        if (!path)
            return error_errno(err, errno, "cannot find '%s'", options->operands.items[i]);
        LIST_PUSH(arena, &files, path);
    }
    return publish_results(&files, format_of(options), options->batch.out, err);
}

static Status run(Arena *arena, Options *options) {
    static const RecordAction action = {.none = "nothing has been recorded", .act = report_one};
    if (!options->batch.out && format_of(options) == FORMAT_HTML && isatty(STDOUT_FILENO))
        options->batch.out = USUAL_PAGE;
    const char *first = options->operands.count ? options->operands.items[0] : "";
    if (options->operands.count <= 1 && first[strspn(first, "0123456789")] == '\0')
        return lookup_and_act(arena, options, &action);
    Error err;
    return conclude(arena, options, report_files(arena, options, &err), &err);
}

const Command cmd_report = {
    .name = "report",
    .usage = "[ID | FILE...]",
    .summary = "make a page, SARIF, Markdown or CSV of a record or of a batch's results",
    .flags = FLAGS_REPORT | FLAGS_STORE,
    .operands = TAKES_PATHS,
    .failure = STATUS_ERROR,
    .run = run,
};
