#include "parts/example.h"

#include <string.h>

static bool is_labelled(const CodeBlock *block, const char *label) {
    return block->label.len == strlen(label) && strncasecmp(block->label.data, label, block->label.len) == 0;
}

bool block_may_be(const CodeBlock *block, const char *const *labels) {
    for (; *labels; labels++)
        if (is_labelled(block, *labels))
            return true;
    return block->label.len == 0 || is_labelled(block, "text");
}
