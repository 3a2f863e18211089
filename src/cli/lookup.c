#include "cli/lookup.h"

#include "live/door.h"
#include "report/page.h"
#include "store/seals.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool lookup_open_store(Arena *arena, const Options *options, Store **out, Error *err) {
    const char *folder = settings_store_folder(arena, &options->settings);
    *out = NULL;
    if (!store_exists(arena, folder))
        return true;
    if (store_open(arena, folder, out, err))
        return door_sweep(arena, *out, err);
    struct stat status;
    if (stat(folder, &status) == 0 && status.st_uid != geteuid())
        error_advise(err, "it is another user's; only the user who runs a program may see its records or resume it");
    return false;
}

static bool read_id(const char *text, int64_t *out, Error *err) {
    char *end = NULL;
    errno = 0;
    *out = strtoll(text, &end, 10);
    if (isdigit((unsigned char)text[0]) && !*end && !errno)
        return true;
    error_record(err, 0, "'%s' is not a record's ID", text);
    return error_hint(err, "an ID is a number; 'darn log' lists them");
}

static bool find_default(Store *store, const RecordAction *action, int64_t *out, Error *err) {
    Records records;
    if (!store_find(store, (RecordFilter){action->is_default, action->several ? SIZE_MAX : 1}, &records, err))
        return false;
    if (records.count)
        *out = records.items[0].id;
    if (records.count < 2)
        return true;
    error_record(err, 0, "%zu %s", records.count, action->several);
    return error_hint(err, "name one by its ID; 'darn log' lists them");
}

static bool find_record(const Options *options, Store *store, const RecordAction *action, Record *out, Error *err) {
    int64_t id = 0;
    if (options->operands.count && !read_id(options->operands.items[0], &id, err))
        return false;
    if (!store)
        return true;
    if (!options->operands.count && !find_default(store, action, &id, err))
        return false;
    if (!store_get(store, id, out, err))
        return false;
    out->remembered = out->remembered && seal_is_whole(store, options->settings.project.root, out);
    return true;
}

static void say_not_found(const Options *options, const RecordAction *action) {
    Error err;
    if (options->operands.count) {
        error_record(&err, 0, "there is no record %s", options->operands.items[0]);
        error_advise(&err, "'darn log' lists the records");
    } else {
        error_record(&err, 0, "%s", action->none);
    }
    page_print_error(&err, NULL);
}

Status lookup_and_act(Arena *arena, const Options *options, const RecordAction *action) {
    Store *store = NULL;
    Record record = {0};
    Error err;
    Status status = STATUS_NOT_FOUND;
    if (!lookup_open_store(arena, options, &store, &err) || !find_record(options, store, action, &record, &err)) {
        page_print_error(&err, NULL);
        status = STATUS_ERROR;
    } else if (record.id) {
        status = action->act(arena, options, store, &record);
    } else {
        say_not_found(options, action);
    }
    store_close(store);
    return status;
}
