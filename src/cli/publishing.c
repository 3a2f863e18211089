#include "cli/publishing.h"

#include "base/file.h"
#include "base/path.h"
#include "batch/result_file.h"

#include <string.h>

bool publish_document(const Document *document, Format format, const char *path, Error *err) {
    Arena scratch = {0};
    Str text = document_write(&scratch, document, format);
    bool ok = !path || file_replace(&scratch, path, text, err);
    if (!path)
        fwrite(text.data, 1, text.len, stdout);
    arena_release(&scratch);
    return ok;
}

bool publish_results(const Strings *files, Format format, const char *path, Error *err) {
    json_t *by_name = json_object();
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++)
        ok = path && strcmp(path, files->items[i]) == 0 ? error_set(err, "'%s' holds the results themselves", path)
                                                        : result_file_load(files->items[i], by_name, err);
    json_t *entries = json_array();
    for (void *entry = json_object_iter(by_name); entry; entry = json_object_iter_next(by_name, entry))
        json_array_append(entries, json_object_iter_value(entry));
    const char *title = files->count == 1 ? path_base(files->items[0]) : "results";
    ok = ok && publish_document(&(Document){title, entries, true}, format, path, err);
    json_decref(entries);
    json_decref(by_name);
    return ok;
}
