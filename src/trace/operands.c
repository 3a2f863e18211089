#include "trace/operands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Str operands_take_word(Str *rest) {
    Str word = str_cut(rest, ' ');
    *rest = str_trim(*rest);
    return word;
}

bool operands_take_keyword(Str *rest, const char *keyword) {
    Str after = *rest;
    if (!str_is(operands_take_word(&after), keyword))
        return false;
    *rest = after;
    return true;
}

bool operands_read_number(Str word, long *out) {
    char digits[12];
    char *end = NULL;
    if (!word.len || word.len >= sizeof digits - 1)
        return false;
    snprintf(digits, sizeof digits, "%.*s", STR_ARGS(word));
    *out = strtol(digits, &end, 10);
    return !*end && labs(*out) <= INT32_MAX;
}

static Str take_last_word(Str *rest) {
    const char *space = rest->len ? memrchr(rest->data, ' ', rest->len) : NULL;
    size_t start = space ? (size_t)(space - rest->data) + 1 : 0;
    Str word = str_skip(*rest, start);
    *rest = str_trim(str_slice(*rest, 0, start));
    return word;
}

bool operands_take_option(Str *rest, const char *keyword, long *value, Error *err) {
    Str before = *rest;
    Str number = take_last_word(&before);
    if (!str_is(take_last_word(&before), keyword))
        return true;
    *rest = before;
    if (operands_read_number(number, value) && *value > 0)
        return true;
    return error_set(err, "'%s' takes a number from 1, and not '%.*s'", keyword, STR_ARGS(number));
}

bool operands_expect_end(Str rest, Error *err) {
    return !rest.len || error_set(err, "unexpected '%.*s' in the command", STR_ARGS(rest));
}
