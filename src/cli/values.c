#include "cli/values.h"

#include "base/near.h"
#include "base/path.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

bool read_choice(Arena *arena, const char *const *names, size_t count, const char *value, int *out, Error *err) {
    *out = name_index(names, count, value);
    if (*out >= 0)
        return true;
    Buf choices = {.arena = arena};
    Strings known = {0};
    for (size_t i = 0; i < count; i++) {
        buf_format(&choices, "%s%s", i ? ", " : "", names[i]);
        LIST_PUSH(arena, &known, names[i]);
    }
    error_record(err, 0, "'%s' is not one of %s", value, buf_str(&choices).data);
    const char *near = near_name(value, &known);
    return near ? error_hint(err, "did you mean '%s'?", near) : false;
}

bool read_switch(const char *value, bool *out, Error *err) {
    static const char *const words[] = {"0", "1", "false", "true", "no", "yes", "off", "on"};
    int index = name_index(words, COUNT(words), value);
    *out = index % 2 == 1;
    return index >= 0 ? true : error_set(err, "'%s' is neither 1 nor 0", value);
}

bool read_time(const char *value, int64_t *out_ms, Error *err) {
    static const char *const units[] = {"ms", "s", "", "m", "h"};
    static const double unit_ms[] = {1, 1e3, 1e3, 60e3, 3600e3};
    static const double longest_ms = 24 * 3600e3;
    char *unit = NULL;
    double amount = strtod(value, &unit);
    int index = name_index(units, COUNT(units), unit);
    if (!isdigit((unsigned char)value[0]) || index < 0)
        return error_set(err, "'%s' is not a time such as 500ms, 30s, 2m or 1h", value);
    double ms = amount * unit_ms[index];
    if (ms < 1 || ms > longest_ms)
        return error_set(err, "'%s' is not between 1ms and 24h", value);
    *out_ms = (int64_t)ms;
    return true;
}

bool read_number(const char *value, long least, long most, long *out, Error *err) {
    char *end = NULL;
    *out = strtol(value, &end, 10);
    if (!isdigit((unsigned char)value[0]) || *end || *out < least || *out > most)
        return error_set(err, "'%s' is not a whole number from %ld to %ld", value, least, most);
    return true;
}

bool read_output(Arena *arena, const char *value, const char **out, Error *err) {
    if (path_exists(value) && !path_is_file(value))
        return error_set(err, "'%s' is not a regular file", value);
    return read_new_path(arena, value, out, err);
}

bool read_new_path(Arena *arena, const char *value, const char **out, Error *err) {
    Str name = str_from(value);
    while (name.len > 1 && str_ends(name, "/"))
        name.len--;
    *out = path_resolve_new(arena, str_copy(arena, name).data);
    return *out ? true : error_errno(err, errno, "cannot use the folder of '%s'", value);
}

bool read_choices(Arena *arena, const Strings *known, const char *value, Strings *out, Error *err) {
    for (Str rest = str_from(value); rest.len;) {
        const char *name = str_copy(arena, str_cut(&rest, ',')).data;
        if (!read_choice(arena, known->items, known->count, name, &(int){0}, err))
            return false;
        if (!strings_contain(out, name))
            LIST_PUSH(arena, out, name);
    }
    return true;
}

bool read_size(const char *value, int64_t *out_bytes, Error *err) {
    static const char *const units[] = {"M", "MB", "G", "GB"};
    static const double least_mib = 64;
    static const double most_mib = 1 << 24;
    char *unit = NULL;
    double amount = strtod(value, &unit);
    int index = name_index(units, COUNT(units), unit);
    double mib = unit[0] == 'G' ? amount * 1024 : amount;
    if (!isdigit((unsigned char)value[0]) || index < 0 || mib < least_mib || mib > most_mib)
        return error_set(err, "'%s' is not a size such as 500M or 4G, of at least 64M", value);
    *out_bytes = (int64_t)mib << 20;
    return true;
}

bool read_folder(Arena *arena, const char *value, const char **out, Error *err) {
    *out = path_resolve(arena, value);
    if (!*out)
        return error_errno(err, errno, "cannot find '%s'", value);
    return path_is_folder(*out) || error_set(err, "'%s' is not a folder", value);
}
