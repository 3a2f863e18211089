#include "learn/archive.h"

#include "base/file.h"
#include "base/path.h"

#include <inttypes.h>
#include <string.h>

enum { VERSION = 1 };

Buf archive_begin(Arena *arena, const char *kind) {
    Buf archive = {.arena = arena};
    buf_format(&archive, "darn %s\n", kind);
    archive_add_number(&archive, VERSION);
    return archive;
}

void archive_add_number(Buf *archive, uint64_t number) {
    buf_add(archive, (Str){(const char *)&number, sizeof number});
}

void archive_add_text(Buf *archive, Str text) {
    archive_add_number(archive, text.len);
    buf_add(archive, text);
}

void archive_add_floats(Buf *archive, const float *values, size_t count) {
    archive_add_text(archive, (Str){(const char *)values, count * sizeof *values});
}

bool archive_save(Buf *archive, const char *path, Error *err) {
    archive_add_number(archive, str_checksum(buf_str(archive)));
    return file_replace(archive->arena, path, buf_str(archive), err);
}

static Str take(Fields *fields, size_t length) {
    fields->is_short = fields->is_short || length > fields->rest.len;
    if (fields->is_short)
        return (Str){"", 0};
    Str taken = str_slice(fields->rest, 0, length);
    fields->rest = str_skip(fields->rest, length);
    return taken;
}

uint64_t archive_number(Fields *fields) {
    uint64_t number = 0;
    Str bytes = take(fields, sizeof number);
    memcpy(&number, bytes.data, bytes.len);
    return number;
}

Str archive_text(Fields *fields) {
    return take(fields, archive_number(fields));
}

void archive_floats(Fields *fields, float *values, size_t count) {
    Str bytes = archive_text(fields);
    fields->is_short = fields->is_short || bytes.len != count * sizeof *values;
    if (!fields->is_short)
        memcpy(values, bytes.data, bytes.len);
}

/* Takes the heading off. 0 if it has none. */
static uint64_t take_version(Arena *arena, Fields *fields, const char *kind) {
    Str heading = str_from(str_format(arena, "darn %s\n", kind));
    return str_equal(take(fields, heading.len), heading) ? archive_number(fields) : 0;
}

bool archive_is_newer(Arena *arena, const char *path, const char *kind) {
    Fields fields = {0};
    return path_is_file(path) && file_read(arena, path, &fields.rest, &(Error){0}) &&
           take_version(arena, &fields, kind) > VERSION;
}

bool archive_open(Arena *arena, const char *path, const char *kind, Fields *out, Error *err) {
    Str bytes;
    if (!path_is_file(path))
        return error_set(err, "'%s' is not a file", path);
    if (!file_read(arena, path, &bytes, err))
        return false;
    *out = (Fields){.rest = bytes};
    uint64_t version = take_version(arena, out, kind);
    if (version > VERSION)
        return error_set(err, "'%s' has format %" PRIu64 ", from a newer darn", path, version);
    if (!version && !out->is_short)
        return error_set(err, "'%s' is not a %s of darn's", path, kind);
    size_t summed = bytes.len - sizeof(uint64_t);
    if (out->rest.len < sizeof(uint64_t) || out->is_short ||
        archive_number(&(Fields){.rest = str_skip(bytes, summed)}) != str_checksum(str_slice(bytes, 0, summed)))
        return error_set(err, "'%s' is damaged or cut short: its checksum is wrong", path);
    out->rest.len -= sizeof(uint64_t);
    return true;
}
