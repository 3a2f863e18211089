#include "base/text.h"

#include <string.h>

enum { REPLACEMENT = 0xFFFD };

static size_t sequence_length(unsigned char lead) {
    if (lead >= 0xF0)
        return lead < 0xF8 ? 4 : 0;
    if (lead >= 0xE0)
        return 3;
    return lead >= 0xC0 ? 2 : 0;
}

uint32_t text_next_char(Str *rest) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)rest->data;
    size_t available = rest->len;
    *rest = str_skip(*rest, 1);
    if (bytes[0] < 0x80)
        return bytes[0];

    size_t length = sequence_length(bytes[0]);
    if (length == 0 || length > available)
        return REPLACEMENT;
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return REPLACEMENT;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    if (code < smallest[length] || code > 0x10FFFF || surrogate)
        return REPLACEMENT;
    *rest = str_skip(*rest, length - 1);
    return code;
}

void text_add_char(Buf *buf, uint32_t code) {
    static const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    buf_add_char(buf, (char)(leads[following] | code >> (6 * following)));
    while (following--)
        buf_add_char(buf, (char)(0x80 | (code >> (6 * following) & 0x3F)));
}

const char *text_valid(Arena *arena, Str text) {
    Buf valid = {.arena = arena};
    while (text.len) {
        uint32_t code = text_next_char(&text);
        text_add_char(&valid, code ? code : REPLACEMENT);
    }
    return buf_str(&valid).data;
}

static bool is_control(uint32_t code) {
    bool reorders_text = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return (code < 0x20 && code != '\t') || (code >= 0x7F && code < 0xA0) || reorders_text;
}

const char *text_printable(Arena *arena, Str text) {
    Buf printable = {.arena = arena};
    while (text.len) {
        uint32_t code = text_next_char(&text);
        if (code == '\n')
            buf_add_char(&printable, ' ');
        else if (!is_control(code))
            text_add_char(&printable, code);
    }
    return buf_str(&printable).data;
}

const char *text_shell_word(Arena *arena, const char *text) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:@";
    if (text[0] && text[strspn(text, plain)] == '\0')
        return text;
    Buf quoted = {.arena = arena};
    for (; *text; text++)
        buf_add(&quoted, *text == '\'' ? str_from("'\\''") : (Str){text, 1});
    return str_format(arena, "'%s'", buf_str(&quoted).data);
}
