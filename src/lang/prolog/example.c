/* Each query of a block becomes a test, with all the project's sources loaded. */
#include "lang/prolog/prolog.h"

#include <string.h>

/* Takes the next query off `rest`, without its prompt and its full stop; empty if there is none. */
static Str next_query(Str *rest) {
    for (*rest = str_trim(*rest); rest->len && !str_starts(*rest, "?-"); *rest = str_trim(*rest))
        str_cut(rest, '\n');
    Str text = str_skip(*rest, strlen("?-"));
    for (*rest = text; rest->len;) {
        Str line = str_trim(str_cut(rest, '\n'));
        if (str_ends(line, "."))
            return str_trim(str_slice(text, 0, (size_t)(line.data - text.data) + line.len - 1));
    }
    return str_from("");
}

bool prolog_example(Arena *arena, const TestPlan *plan, const CodeBlocks *blocks, bool is_test, Example *out) {
    Buf code = {.arena = arena};
    Buf program = {.arena = arena};
    buf_add_text(&program, ":- style_check(-singleton).\n:- begin_tests(darn_example).\n");
    size_t count = 0;
    for (const CodeBlock *block = blocks->items; block < blocks->items + blocks->count; block++) {
        Str rest =
            block_may_be(block, (const char *const[]){"prolog", "pl", "console", NULL}) ? block->text : str_from("");
        for (Str query = next_query(&rest); query.len; query = next_query(&rest)) {
            buf_format(&code, "?- %.*s.\n", STR_ARGS(query));
            /* In a report, a query that fails may be meant to. */
            buf_format(&program, "test(query_%zu) :- %s((%.*s)).\n", ++count, is_test ? "once" : "ignore",
                       STR_ARGS(query));
        }
    }
    buf_add_text(&program, ":- end_tests(darn_example).\n");
    *out = (Example){.code = buf_str(&code)};
    LIST_PUSH(arena, &out->files, (SourceText){EXAMPLE_STEM ".pl", buf_str(&program)});
    const char *words[] = {"swipl", "-q", "-g", "run_tests", "-t", "halt"};
    for (size_t i = 0; i < COUNT(words); i++)
        LIST_PUSH(arena, &out->command, words[i]);
    for (size_t i = 0; i < plan->sources.count; i++)
        LIST_PUSH(arena, &out->command, str_format(arena, "./%s", plan->sources.items[i]));
    LIST_PUSH(arena, &out->command, EXAMPLE_STEM ".pl");
    return code.len > 0;
}
