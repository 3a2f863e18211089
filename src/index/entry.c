#include "index/entry.h"

#include <string.h>

const char *element_name(const Entry *entry, const Element *element) {
    return entry->names.data + element->name;
}

Str name_without_owner(const char *name) {
    const char *dot = strrchr(name, '.');
    Str own = str_from(dot ? dot + 1 : name);
    return str_cut(&own, '/');
}

const Element *element_at(const Entry *entry, long line) {
    const Element *found = entry->elements;
    for (const Element *element = found; element < entry->elements + entry->element_count; element++)
        if (element->first_line <= line && line <= element->last_line)
            found = element;
    return found;
}

Str module_name(const char *file) {
    const char *slash = strrchr(file, '/');
    const char *base = slash ? slash + 1 : file;
    Str stem = {base, strcspn(base, ".")};
    if (!slash || !str_is(stem, "__init__"))
        return stem;
    const char *folder = slash;
    while (folder > file && folder[-1] != '/')
        folder--;
    return (Str){folder, (size_t)(slash - folder)};
}
