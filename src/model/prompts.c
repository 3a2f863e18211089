#include "model/prompts.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/text.h"
#include "source/lines.h"

#include <string.h>

enum { MOST_FILES = 1000 };

/* The build makes this from prompts/. It ends with a zeroed row. */
extern const NamedText embedded_prompts[];

static const char *const holes[] = {"language", "failure",  "code",    "numbered_code", "cause", "location", "strategy",
                                    "attempts", "question", "options", "patch",         "trace", "tests",    "history"};
/* These are parts of the others, and may not hold each other. */
static const char *const fragments[] = {"brief", "edits"};

/* Takes what precedes the next hole off `rest`, and the hole. Its name is empty if there is none. */
static Str cut_at_hole(Str *rest, Str *name) {
    size_t start = str_find(*rest, str_from("{{"));
    size_t length = start == SIZE_MAX ? SIZE_MAX : str_find(str_skip(*rest, start), str_from("}}"));
    Str before = length == SIZE_MAX ? *rest : str_slice(*rest, 0, start);
    *name = length == SIZE_MAX ? str_from("") : str_slice(*rest, start + 2, start + length);
    *rest = str_skip(*rest, length == SIZE_MAX ? rest->len : start + length + 2);
    return before;
}

static bool check_holes(Arena *arena, const NamedText *prompt, Error *err) {
    bool is_fragment = name_index(fragments, COUNT(fragments), prompt->name) >= 0;
    for (Str rest = str_from(prompt->text); rest.len;) {
        Str hole;
        cut_at_hole(&rest, &hole);
        const char *name = str_copy(arena, hole).data;
        if (hole.len && name_index(holes, COUNT(holes), name) < 0 &&
            (is_fragment || name_index(fragments, COUNT(fragments), name) < 0))
            return error_set(err, "%s.txt has the hole {{%s}}, which darn does not fill there", prompt->name, name);
    }
    return true;
}

static bool override(Arena *arena, const char *folder, const char *file, Prompts *prompts, Error *err) {
    Buf known = {.arena = arena};
    for (NamedText *prompt = prompts->items; prompt < prompts->items + prompts->count; prompt++) {
        buf_format(&known, "%s%s", known.len ? ", " : "", prompt->name);
        if (strcmp(file, str_format(arena, "%s.txt", prompt->name)) != 0)
            continue;
        Str text;
        if (!file_read(arena, path_join(arena, folder, file), &text, err))
            return false;
        prompt->text = text_valid(arena, text_without_bom(text));
        return str_trim(text).len ? check_holes(arena, prompt, err) : error_set(err, "%s is empty", file);
    }
    error_record(err, 0, "'%s' is not the name of a prompt", file);
    return error_hint(err, "the prompts are %s", buf_str(&known).data);
}

bool prompts_load(Arena *arena, const char *folder, Prompts *out, Error *err) {
    *out = (Prompts){0};
    for (const NamedText *prompt = embedded_prompts; prompt->name; prompt++)
        LIST_PUSH(arena, out, *prompt);
    if (!folder)
        return true;
    FolderEntries entries;
    if (!folder_list(arena, folder, folder_never_enter, MOST_FILES, &entries, err))
        return false;
    size_t found = 0;
    for (size_t i = 0; i < entries.count; i++) {
        if (!str_ends(str_from(entries.items[i].name), ".txt"))
            continue;
        if (!override(arena, folder, entries.items[i].name, out, err))
            return false;
        found++;
    }
    return found || error_set(err, "'%s' has no prompt, such as direct.txt", folder);
}

static const char *text_named(const NamedText *texts, size_t count, Str name) {
    for (size_t i = 0; i < count; i++)
        if (str_is(name, texts[i].name))
            return texts[i].text;
    return NULL;
}

static void add_filled(Buf *out, const Prompts *prompts, const char *text, const Fillings *fillings) {
    for (Str rest = str_trim(str_from(text)); rest.len;) {
        Str hole;
        buf_add(out, cut_at_hole(&rest, &hole));
        const char *filling = text_named(fillings->items, fillings->count, hole);
        bool is_fragment = name_index(fragments, COUNT(fragments), str_copy(out->arena, hole).data) >= 0;
        if (is_fragment)
            add_filled(out, prompts, text_named(prompts->items, prompts->count, hole), fillings);
        else if (filling)
            buf_add_text(out, filling);
    }
}

const char *prompts_fill(Arena *arena, const Prompts *prompts, const char *name, const Fillings *fillings) {
    Buf out = {.arena = arena};
    add_filled(&out, prompts, text_named(prompts->items, prompts->count, str_from(name)), fillings);
    buf_add_char(&out, '\n');
    return buf_str(&out).data;
}
