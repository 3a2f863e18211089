#include "source/tokens.h"

#include <ctype.h>
#include <limits.h>

bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte > SCHAR_MAX;
}

StrList tokens_of(Arena *arena, Str text) {
    StrList tokens = {0};
    while (text.len) {
        size_t length = 1;
        while (length < text.len && is_word_byte(text.data[0]) && is_word_byte(text.data[length]))
            length++;
        LIST_PUSH(arena, &tokens, str_slice(text, 0, length));
        text = str_skip(text, length);
    }
    return tokens;
}

bool tokens_contain(const StrList *tokens, Str token) {
    for (size_t i = 0; i < tokens->count; i++)
        if (str_equal(tokens->items[i], token))
            return true;
    return false;
}
