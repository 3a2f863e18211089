/* What a model's server answers, and what the model itself says. */
#include "cli/registry.h"
#include "fuzz.h"
#include "model/choices.h"
#include "model/edits.h"
#include "model/wire.h"

#include <string.h>

enum { CHOICES = 3, MOST_SCORE = 10 };

/* Prolog's reader is a process of its own, and is left out. */
static const NamedText sources[] = {
    {"shop.py",
     "class Shop:\r\n\tdef fee(self, kind):\r\n\t\t\"\"\"The fee.\"\"\"\r\n\t\t# by kind\r\n\t\treturn FEES[kind]"},
    {"shop.c",
     "#include <stdio.h>\n\n/* The fee. */\nint fee(int kind) {\n    if (kind)\n        return 1;\n    return 2;\n}\n"},
    {"Shop.java",
     "class Shop {\n    // The fee.\n    int fee(int kind) {\n        return kind > 0 ? 1 : 2;\n    }\n}\n"},
};

static void read_edits(Arena *arena, size_t which, const char *reply) {
    const Language *language = registry_parts()->languages.items[which];
    Project project = {.root = "/nonexistent"};
    LIST_PUSH(arena, &project.patched, (SourceText){sources[which].name, str_from(sources[which].text)});
    Shelf shelf = {.arena = arena, .project = &project, .grammar = language->grammar};
    Task task = {.project = &project, .language = language, .shelf = &shelf};
    const SourceFile *source = shelf_get(&shelf, sources[which].name);
    Brief brief = {0};
    LIST_PUSH(arena, &brief.excerpts, (Excerpt){source, {0, source->text.len}, 0});
    Patch patch;
    if (!edits_read(arena, &task, &brief, reply, &patch, &(Error){0}))
        return;
    require(patch.count == 1 && strcmp(patch.items[0].file, source->name) == 0, "only the source is patched");
    require_sound_edits(&patch.items[0].edits, source->text);
}

static void require_choices(const Indexes *chosen) {
    for (size_t i = 0; i < chosen->count; i++)
        require(chosen->items[i] < CHOICES, "a choice is one of those offered");
}

static void read_choices(Arena *arena, const char *reply) {
    const double *scores = choices_scores(arena, reply, CHOICES);
    for (size_t i = 0; i < CHOICES; i++)
        require(scores[i] >= -1 && scores[i] <= MOST_SCORE, "a score is in its range");
    Indexes listed = {0};
    if (choices_listed(arena, reply, "Best", CHOICES, &listed))
        require_choices(&listed);
    const char *names[CHOICES] = {"shop.py", "Shop.fee", "fee"};
    Indexes ordered = choices_ordered(arena, reply, "Order", &(Strings){names, CHOICES, CHOICES});
    require_choices(&ordered);
}

static void read_response(Arena *arena, Provider provider, Str input) {
    static const long statuses[] = {200, 400, 401, 404, 429, 500};
    Endpoint endpoint = {.provider = provider, .name = "mender", .url = "http://127.0.0.1/", .key_variable = "KEY"};
    HttpResponse response = {.status = statuses[take_choice(&input, COUNT(statuses))]};
    response.headers = str_copy(arena, take_part(&input));
    response.body = str_copy(arena, input);
    Reply reply = dialect_read(arena, &endpoint, &response);
    require(reply.text || reply.trouble, "a reply has a text or a reason");
}

void fuzz(Arena *arena, Str input) {
    size_t choice = take_choice(&input, 2 * COUNT(sources));
    if (choice >= COUNT(sources)) {
        read_response(arena, (Provider)(choice - COUNT(sources)), input);
        return;
    }
    const char *reply = str_copy(arena, input).data;
    read_edits(arena, choice, reply);
    read_choices(arena, reply);
}
