#include "cli/parse.h"

#include "base/near.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const Command *command;
    const char *const *next;
    bool *given; /* for each flag of the table */
    Options *options;
} Parser;

static const Flag *find_flag(const Command *command, const char *name) {
    for (size_t i = 0; i < flag_count; i++)
        if (flag_table[i].group & command->flags && strcmp(flag_table[i].name, name) == 0)
            return &flag_table[i];
    return NULL;
}

static bool unknown_flag(const Parser *parser, Str written, const char *name, Error *err) {
    Strings known = {0};
    LIST_PUSH(parser->arena, &known, "help");
    for (size_t i = 0; i < flag_count; i++)
        if (flag_table[i].group & parser->command->flags)
            LIST_PUSH(parser->arena, &known, flag_table[i].name);
    error_record(err, 0, "unknown flag '%.*s' for 'darn %s'", STR_ARGS(written), parser->command->name);
    const char *near = near_name(name, &known);
    if (near)
        return error_hint(err, "did you mean '--%s'?", near);
    return error_hint(err, "'darn %s --help' lists its flags", parser->command->name);
}

/* What follows '=', or the next word, or "1" for a switch; NULL if there is none. */
static const char *take_value(Parser *parser, const Flag *flag, const char *word) {
    const char *equals = strchr(word, '=');
    if (equals)
        return equals + 1;
    if (!flag->placeholder)
        return "1";
    if (!*parser->next || str_starts(str_from(*parser->next), "--"))
        return NULL;
    return *parser->next++;
}

static bool set_flag(const Parser *parser, const Flag *flag, const char *value, Error *err) {
    LIST_PUSH(parser->arena, &parser->options->given, (NamedText){flag->name, value});
    return flag->set(parser->arena, parser->options, value, err);
}

static bool take_flag(Parser *parser, const char *word, Error *err) {
    Str written = {word, strcspn(word, "=")};
    const char *name = str_copy(parser->arena, str_skip(written, strspn(word, "-"))).data;
    const Flag *flag = str_starts(written, "--") ? find_flag(parser->command, name) : NULL;
    if (!flag)
        return unknown_flag(parser, written, name, err);
    const char *value = take_value(parser, flag, word);
    if (!value || !value[0])
        return error_set(err, "--%s needs a value, as in --%s=%s", name, name,
                         flag->placeholder ? flag->placeholder : "1");
    parser->given[flag - flag_table] = true;
    return set_flag(parser, flag, value, err) || error_wrap(err, "--%s", name);
}

static bool is_flag(const Parser *parser, const char *word) {
    bool is_among_words = parser->command->operands == TAKES_WORDS && parser->options->operands.count;
    return word[0] == '-' && (!is_among_words || word[1] == '-');
}

static bool has_begun_command(const Parser *parser) {
    const Strings *operands = &parser->options->operands;
    if (parser->command->operands == TAKES_WORDS)
        return operands->count > 1 && strcmp(operands->items[0], "start") == 0;
    return parser->command->operands == TAKES_COMMAND;
}

static bool take_words(Parser *parser, Error *err) {
    bool flags_ended = false;
    while (*parser->next) {
        const char *word = *parser->next++;
        if (flags_ended || !is_flag(parser, word)) {
            LIST_PUSH(parser->arena, &parser->options->operands, word);
            parser->options->operands_before_dashes += !flags_ended;
            flags_ended = flags_ended || has_begun_command(parser);
        } else if (strcmp(word, "--") == 0) {
            flags_ended = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            parser->options->help = true;
            return true;
        } else if (!take_flag(parser, word, err)) {
            return false;
        }
    }
    return true;
}

static const char *variable_for(Arena *arena, const Flag *flag) {
    Buf name = {.arena = arena};
    buf_add_text(&name, "DARN_");
    for (const char *at = flag->name; *at; at++)
        buf_add_char(&name, (char)(*at == '-' ? '_' : toupper((unsigned char)*at)));
    return buf_str(&name).data;
}

static bool take_variables(const Parser *parser, Error *err) {
    for (size_t i = 0; i < flag_count; i++) {
        const Flag *flag = &flag_table[i];
        if (parser->given[i] || !(flag->group & parser->command->flags))
            continue;
        const char *variable = variable_for(parser->arena, flag);
        const char *value = getenv(variable);
        if (value && value[0] && !set_flag(parser, flag, value, err))
            return error_wrap(err, "%s", variable);
    }
    return true;
}

static bool check_operands(const Command *command, const Strings *operands, Error *err) {
    size_t most = command->operands == TAKES_ID ? 1 : 0;
    if (command->operands > TAKES_ID || operands->count <= most)
        return true;
    return error_set(err, "unexpected argument '%s' for 'darn %s'", operands->items[most], command->name);
}

bool parse_options(Arena *arena, const Command *command, const char *const *words, Options *out, Error *err) {
    *out = flags_default_options(arena);
    out->batch.has_many_projects = command->flags & FLAGS_SUBMISSIONS;
    Parser parser = {arena, command, words, ARENA_NEW(arena, bool, flag_count), out};
    if (!take_words(&parser, err))
        return false;
    LIST_PUSH(arena, &out->operands, NULL);
    out->operands.count--;
    return out->help || (check_operands(command, &out->operands, err) && take_variables(&parser, err));
}

bool parse_more_options(Arena *arena, const Command *command, const Strings *words, Options *options, Error *err) {
    Strings ended = {0};
    strings_add_all(arena, &ended, words);
    LIST_PUSH(arena, &ended, NULL);
    Strings earlier = options->operands;
    options->operands = (Strings){0};
    if (!take_words(&(Parser){arena, command, ended.items, ARENA_NEW(arena, bool, flag_count), options}, err))
        return false;
    LIST_PUSH(arena, &options->operands, NULL);
    if (--options->operands.count == 0)
        options->operands = earlier;
    return true;
}
