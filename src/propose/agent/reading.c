/* The agent reads only the project's sources and tests, in the language that is being repaired. */
#include "base/path.h"
#include "propose/agent/work.h"
#include "source/lines.h"

#include <regex.h>
#include <stdlib.h>

enum { MOST_ENTRIES = 200000, MOST_MATCHES = 30, MOST_LINE_BYTES = 200, USUAL_LINES = 100, MOST_LINES = 200 };

static const char *shown_line(Agent *agent, Str line) {
    line = line_without_end(line);
    return redact_code(&agent->brief.redactor, str_slice(line, 0, MIN(line.len, 2 * MOST_LINE_BYTES)));
}

static size_t add_matches(Agent *agent, const char *file, const regex_t *regex, Str text, size_t found, Buf *out) {
    Arena scratch = {0};
    Str source = {0};
    Error ignored;
    project_read_current(&scratch, &agent->project, file, &source, &ignored);
    for (long number = 1; source.len; number++) {
        Str line = str_copy(&scratch, str_cut(&source, '\n'));
        bool matches = str_contains(line, text) || (regex && regexec(regex, line.data, 0, NULL, 0) == 0);
        if (matches && found++ < MOST_MATCHES)
            buf_format(out, "%s:%ld: %.*s\n", file, number, MOST_LINE_BYTES, shown_line(agent, str_trim(line)));
    }
    arena_release(&scratch);
    return found;
}

const char *action_search(Agent *agent, Str operands) {
    FolderEntries entries;
    Error err;
    if (!operands.len)
        return "Say what to search for.";
    if (!folder_list(agent->arena, agent->project.root, workspace_may_enter, MOST_ENTRIES, &entries, &err))
        return str_format(agent->arena, "%s", err.text);
    regex_t regex;
    bool is_regex = regcomp(&regex, str_copy(agent->arena, operands).data, REG_EXTENDED | REG_NOSUB) == 0;
    Buf out = {.arena = agent->arena};
    size_t found = 0;
    for (const FolderEntry *entry = entries.items; entry < entries.items + entries.count; entry++)
        if (S_ISREG(entry->status.st_mode) && language_has_file(agent->task->language, entry->name))
            found = add_matches(agent, entry->name, is_regex ? &regex : NULL, operands, found, &out);
    if (is_regex)
        regfree(&regex);
    if (found > MOST_MATCHES)
        buf_format(&out, "... and %zu more\n", found - MOST_MATCHES);
    return found ? buf_str(&out).data : "Nothing matches.";
}

static const SourceFile *source_named(Agent *agent, Str name) {
    const char *root = agent->project.root;
    const char *path = path_resolve(agent->arena, path_join(agent->arena, root, str_copy(agent->arena, name).data));
    if (!path || !project_owns(&agent->project, path) || !language_has_file(agent->task->language, path))
        return NULL;
    return shelf_get(&agent->shelf, path_relative(agent->arena, path, root));
}

const char *action_read(Agent *agent, Str operands) {
    Str name = str_cut(&operands, ' ');
    const SourceFile *source = source_named(agent, name);
    if (!source)
        return str_format(agent->arena, "'%.*s' is not a source file of this project.", STR_ARGS(name));
    char *rest = (char *)str_copy(agent->arena, operands).data;
    long first = labs(strtol(rest, &rest, 10));
    long last = labs(strtol(rest, &rest, 10));
    StrList lines = lines_split(agent->arena, text_without_bom(source->text));
    first = MIN(MAX(first, 1), (long)lines.count + 1);
    last = MIN(MIN(last >= first ? last : first + USUAL_LINES - 1, first + MOST_LINES - 1), (long)lines.count);
    Buf code = {.arena = agent->arena};
    for (long line = first; line <= last; line++)
        buf_format(&code, "%s\n", shown_line(agent, lines.items[line - 1]));
    LIST_PUSH(agent->arena, &agent->seen, (Place){source->name, first});
    Buf out = {.arena = agent->arena};
    buf_format(&out, "%s, lines %ld to %ld of %zu:\n", source->name, first, last, lines.count);
    add_fenced(&out, agent->task->language->name, buf_str(&code));
    return buf_str(&out).data;
}
