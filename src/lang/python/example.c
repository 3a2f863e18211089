/* All the blocks that are Python make one script. Of a session, only what was typed counts. */
#include "base/path.h"
#include "lang/python/python.h"
#include "source/lines.h"
#include "source/nodes.h"

#include <string.h>

/* What follows the prompt; zeroed if the line has none. */
static Str typed_in(Str line) {
    line = str_skip(line, line_indent(line, 0).len);
    size_t prompt = 0;
    if (str_starts(line, "In [") && str_contains(line, str_from("]:")))
        prompt = str_find(line, str_from("]:")) + strlen("]:");
    else if (str_starts(line, "...:"))
        prompt = strlen("...:");
    else if (str_starts(line, ">>>") || str_starts(line, "... ") || str_is(line, "..."))
        prompt = strlen(">>>");
    line = str_skip(line, prompt);
    return prompt ? str_skip(line, str_starts(line, " ")) : (Str){0};
}

static bool is_session(Str text) {
    while (text.len) {
        Str line = str_trim(str_cut(&text, '\n'));
        if (str_starts(line, ">>>") || str_starts(line, "In ["))
            return true;
    }
    return false;
}

static Str code_of_session(Arena *arena, Str text) {
    Buf code = {.arena = arena};
    while (text.len) {
        Str typed = typed_in(str_cut(&text, '\n'));
        if (typed.data && !str_starts(typed, "%") && !str_starts(typed, "!"))
            buf_format(&code, "%.*s\n", STR_ARGS(typed));
    }
    return buf_str(&code);
}

/* A session shows each result, and that may be what crashes. */
static Str with_results_shown(Arena *arena, Str code, const Node *root) {
    Edits edits = {0};
    for (const Node *node = node_first(root); node; node = node_next(node)) {
        if (node->kind != NODE_STATEMENT || assignment_in(node) || node_is(node_first(node), NODE_UPDATE))
            continue;
        LIST_PUSH(arena, &edits, (Edit){{node->span.start, node->span.start}, str_from("repr((")});
        LIST_PUSH(arena, &edits, (Edit){{node->span.end, node->span.end}, str_from("))")});
    }
    return edits_apply(arena, code, &edits);
}

/* Output can pass for Python too, but it imports and assigns nothing. */
static Str code_of(Arena *arena, const CodeBlock *block, bool is_first) {
    bool was_typed = is_session(block->text);
    Str code = was_typed ? code_of_session(arena, block->text) : block->text;
    const Node *root = tree_parse(arena, &python_grammar, code);
    if (node_find(root, NODE_ERROR)) { /* its traceback may have been pasted below it */
        code = str_slice(code, 0, MIN(str_find(code, str_from("Traceback (most recent")), code.len));
        root = tree_parse(arena, &python_grammar, code);
    }
    bool does_something = node_find(root, NODE_IMPORT) || node_find(root, NODE_ASSIGN) ||
                          (node_find(root, NODE_CALL) && (is_first || block->label.len));
    if (node_find(root, NODE_ERROR) || !(was_typed || does_something))
        return str_from("");
    return was_typed ? with_results_shown(arena, code, root) : code;
}

/* The one that runs the tests, if there are any. */
static const char *interpreter_for(Arena *arena, const TestPlan *plan) {
    const char *program = plan->command[0] ? path_find_program(arena, plan->command[0]) : NULL;
    if (!program)
        return "python3";
    const char *folder = path_resolve(arena, path_folder(arena, program));
    if (str_starts(str_from(path_base(program)), "python"))
        return path_join(arena, folder, path_base(program));
    const char *sibling = path_join(arena, folder, "python3");
    return python_is_command(arena, plan->command) && path_exists(sibling) ? sibling : "python3";
}

bool python_example(Arena *arena, const TestPlan *plan, const CodeBlocks *blocks, bool is_test, Example *out) {
    (void)is_test;
    static const char *const labels[] = {"python", "python3", "py", "pycon", "ipython", "console", NULL};
    Buf code = {.arena = arena};
    for (size_t i = 0; i < blocks->count; i++)
        if (block_may_be(&blocks->items[i], labels))
            buf_add(&code, code_of(arena, &blocks->items[i], code.len == 0));
    *out = (Example){.code = buf_str(&code)};
    bool has_src = path_is_folder(path_join(arena, plan->project->root, "src"));
    bool must_be_first = str_contains(out->code, str_from("from __future__"));
    const char *preamble = has_src && !must_be_first ? "__import__('sys').path.insert(1, 'src')\n" : "";
    const char *script = str_format(arena, "%s%s", preamble, out->code.data);
    LIST_PUSH(arena, &out->files, (SourceText){EXAMPLE_STEM ".py", str_from(script)});
    LIST_PUSH(arena, &out->command, interpreter_for(arena, plan));
    LIST_PUSH(arena, &out->command, EXAMPLE_STEM ".py");
    return str_trim(out->code).len > 0;
}
