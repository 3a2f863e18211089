/* A block with a main method is compiled with all the project's sources, against $CLASSPATH. */
#include "base/path.h"
#include "lang/java/java.h"
#include "source/units.h"

#include <stdlib.h>
#include <string.h>

/* The class of the main method, or NULL. */
static const Node *main_class(const Node *root) {
    for (const Node *node = root; node < node_end(root); node++)
        if (node->kind == NODE_FUNCTION && declared_name(node) && str_is(declared_name(node)->text, "main"))
            return node_above(node, NODE_CLASS);
    return NULL;
}

/* With its dot; empty if there is none. */
static const char *package_of(Arena *arena, Str text) {
    while (text.len) {
        Str line = str_trim(str_cut(&text, '\n'));
        Str name = str_trim(str_skip(line, strlen("package")));
        if (str_starts(line, "package "))
            return str_format(arena, "%.*s.", (int)MIN(str_find(name, str_from(";")), name.len), name.data);
    }
    return "";
}

static Str list_of_sources(Arena *arena, const TestPlan *plan) {
    Buf list = {.arena = arena};
    for (size_t i = 0; i < plan->sources.count; i++)
        if (strcmp(path_base(plan->sources.items[i]), "module-info.java") != 0 &&
            !strpbrk(plan->sources.items[i], "\"\\\n"))
            buf_format(&list, "\"./%s\"\n", plan->sources.items[i]);
    return buf_str(&list);
}

static Example example_of(Arena *arena, const TestPlan *plan, Str text, Str class) {
    const char *libraries = getenv("CLASSPATH");
    Example example = {.code = text,
                       .build = "javac -g -d " EXAMPLE_STEM " " EXAMPLE_STEM ".java @" EXAMPLE_STEM ".list"};
    /* A public class would have to be in a file of its name. */
    Str hidden = str_replace_all(arena, text, str_from("public final class "), str_from("final class "));
    hidden = str_replace_all(arena, hidden, str_from("public class "), str_from("class "));
    LIST_PUSH(arena, &example.files, (SourceText){EXAMPLE_STEM ".java", hidden});
    LIST_PUSH(arena, &example.files, (SourceText){EXAMPLE_STEM ".list", list_of_sources(arena, plan)});
    const char *words[] = {"java", "-ea", "-cp",
                           libraries ? str_format(arena, EXAMPLE_STEM ":%s", libraries) : EXAMPLE_STEM,
                           str_format(arena, "%s%.*s", package_of(arena, text), STR_ARGS(class))};
    for (size_t i = 0; i < COUNT(words); i++)
        LIST_PUSH(arena, &example.command, words[i]);
    return example;
}

bool java_example(Arena *arena, const TestPlan *plan, const CodeBlocks *blocks, bool is_test, Example *out) {
    (void)is_test;
    for (const CodeBlock *block = blocks->items; block < blocks->items + blocks->count; block++) {
        if (!block_may_be(block, (const char *const[]){"java", NULL}))
            continue;
        const Node *name = declared_name(main_class(tree_parse(arena, &java_grammar, block->text)));
        if (name) {
            *out = example_of(arena, plan, block->text, name->text);
            return true;
        }
    }
    return false;
}
