/* A block with a main function is built with each of the project's sources that has none. */
#include "base/path.h"
#include "base/text.h"
#include "lang/c/c.h"
#include "source/units.h"

static bool has_main(Arena *arena, Str text) {
    if (!str_contains(text, str_from("main")))
        return false;
    const Node *root = tree_parse(arena, &c_grammar, text);
    for (const Node *node = root; node < node_end(root); node++)
        if (node->kind == NODE_FUNCTION && declared_name(node) && str_is(declared_name(node)->text, "main"))
            return true;
    return false;
}

/* NULL for a source that is not to be built. */
static const char *argument_for(Arena *arena, const TestPlan *plan, const char *file) {
    if (str_ends(str_from(file), ".h"))
        return str_format(arena, "-I%s", path_folder(arena, file));
    Arena scratch = {0};
    Str text;
    Error ignored;
    bool is_library = project_read_current(&scratch, plan->project, file, &text, &ignored) && !has_main(&scratch, text);
    arena_release(&scratch);
    return is_library ? str_format(arena, "%s%s", file[0] == '-' ? "./" : "", file) : NULL;
}

static const char *build_for(Arena *arena, const TestPlan *plan) {
    Buf build = {.arena = arena};
    buf_add_text(&build, "cc -g -o " EXAMPLE_STEM " " EXAMPLE_STEM ".c -I.");
    Strings given = {0};
    for (size_t i = 0; i < plan->sources.count; i++) {
        const char *argument = argument_for(arena, plan, plan->sources.items[i]);
        if (!argument || strings_contain(&given, argument))
            continue;
        LIST_PUSH(arena, &given, argument);
        buf_format(&build, " %s", text_shell_word(arena, argument));
    }
    buf_add_text(&build, " -lm");
    return buf_str(&build).data;
}

bool c_example(Arena *arena, const TestPlan *plan, const CodeBlocks *blocks, bool is_test, Example *out) {
    (void)is_test;
    for (const CodeBlock *block = blocks->items; block < blocks->items + blocks->count; block++) {
        if (!block_may_be(block, (const char *const[]){"c", NULL}) || !has_main(arena, block->text))
            continue;
        *out = (Example){.code = block->text, .build = build_for(arena, plan)};
        LIST_PUSH(arena, &out->files, (SourceText){EXAMPLE_STEM ".c", block->text});
        LIST_PUSH(arena, &out->command, "./" EXAMPLE_STEM);
        return true;
    }
    return false;
}
