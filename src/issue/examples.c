/* Code blocks as a program, in the language that fits. */
#include "harness/lane.h"
#include "issue/dossier.h"

#include <string.h>

/* One without the shell's own syntax is run directly, so that a language's runner knows it. */
static Strings words_of(Arena *arena, Str script) {
    Strings words = {0};
    if (strpbrk(script.data, "\n|&;<>()$`\\\"'*?#~=")) {
        for (const char *const *word = shell_command(arena, script.data); *word; word++)
            LIST_PUSH(arena, &words, *word);
        return words;
    }
    while (script.len) {
        Str word = str_cut(&script, ' ');
        if (word.len)
            LIST_PUSH(arena, &words, str_copy(arena, word).data);
    }
    return words;
}

static bool shell_example(Arena *arena, const TestPlan *plan, const CodeBlocks *blocks, Example *out) {
    static const char *const labels[] = {"sh", "bash", "shell", "console", NULL};
    Buf script = {.arena = arena};
    for (const CodeBlock *block = blocks->items; block < blocks->items + blocks->count; block++) {
        bool has_prompts = str_starts(block->text, "$ ") || str_contains(block->text, str_from("\n$ "));
        for (Str rest = block->text; block_may_be(block, labels) && rest.len;) {
            Str line = str_cut(&rest, '\n');
            if (has_prompts ? str_starts(line, "$ ") : str_ends(block->label, "sh"))
                buf_format(&script, "%s\n", str_copy(arena, str_skip(line, has_prompts ? strlen("$ ") : 0)).data);
        }
    }
    Str code = str_copy(arena, str_trim(buf_str(&script)));
    *out = (Example){.code = code, .build = plan->build, .command = words_of(arena, code)};
    return code.len > 0;
}

bool example_in(Dossier *dossier, const Desk *desk, const CodeBlocks *blocks, bool is_test, Reproduction *out) {
    const Language *language = desk->task.language;
    *out = (Reproduction){0};
    LIST_PUSH(dossier->arena, &out->languages, language);
    return desk->plan.sources.count && language->example(dossier->arena, &desk->plan, blocks, is_test, &out->example);
}

/* Of the languages that can make one, that with most sources: stray output often passes for a helper script's. */
bool example_of_report(Dossier *dossier, Reproduction *out) {
    const Languages *languages = &dossier->settings->parts->languages;
    size_t most_sources = 0;
    for (size_t i = 0; i < languages->count; i++) {
        const Desk *desk = dossier_desk(dossier, languages->items[i]);
        Reproduction program;
        if (desk->plan.sources.count > most_sources &&
            example_in(dossier, desk, &dossier->report.blocks, false, &program)) {
            most_sources = desk->plan.sources.count;
            *out = program;
        }
    }
    if (most_sources)
        return true;
    *out = (Reproduction){0};
    out->languages = *languages;
    return shell_example(dossier->arena, &dossier->settings->suite.plan, &dossier->report.blocks, &out->example);
}
