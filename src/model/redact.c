#include "model/redact.h"

#include "base/text.h"

#include <regex.h>
#include <string.h>
#include <unistd.h>

/* A shorter secret is hidden only where it is named as one, since it may be any word. */
enum { LEAST_BYTES_IN_DATA = 4, LEAST_BYTES_IN_CODE = 8, LEAST_RANDOM_BYTES = 12, MOST_GROUPS = 8 };

#define SECRET_NAME                                                                                                    \
    "(password|passwd|passphrase|pwd|secret|credential|authorization|cookie|(api|access|private|auth|refresh)[_-]?"    \
    "(key|token))"
/* A parser has tokens too, and a table has keys. */
#define DOUBTFUL_NAME "(token|key|auth|session|signature)"
#define HOLDS "[a-z0-9_]*[]'\"\\]* *[=:]+ *"

typedef struct {
    const char *pattern; /* its last group is the secret */
    bool is_only_for_data;
    bool must_look_random;
} Rule;

static const Rule rules[] = {
    {SECRET_NAME HOLDS "[bru]?'([^]'),+ ][^']*)", false, false},
    {SECRET_NAME HOLDS "[bru]?\\\\?\"([^]\"),+ ][^\"]*)", false, false},
    {DOUBTFUL_NAME HOLDS "[bru]?\\\\?['\"]([a-z0-9_./+=-]+)", false, true},
    {"(bearer|basic) +([a-z0-9._~+/=-]+)", false, true},
    {SECRET_NAME HOLDS "([^][ '\"&,;(){}<\\\n]+)", true, false},
    {DOUBTFUL_NAME HOLDS "([a-z0-9_./+%-]+)", true, true},
    {"://[^/:@ '\"]*:([^@ '\"]+)@", false, false},
    {"\\<(sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hf_|AKIA|ASIA|AIza|eyJ)([a-z0-9_.-]{16,})", false,
     true},
    {"PRIVATE KEY-----([^'\"]+)", false, false},
    {"([a-z0-9+/]{64,}=*)", false, true},
};

typedef struct {
    regex_t rules[COUNT(rules)], secret_name, doubtful_name;
    bool is_ready;
} Patterns;

static const Patterns *patterns(void) {
    static Patterns all;
    if (all.is_ready)
        return &all;
    for (size_t i = 0; i < COUNT(rules); i++)
        regcomp(&all.rules[i], rules[i].pattern, REG_EXTENDED | REG_ICASE);
    regcomp(&all.secret_name, SECRET_NAME, REG_EXTENDED | REG_ICASE);
    regcomp(&all.doubtful_name, DOUBTFUL_NAME, REG_EXTENDED | REG_ICASE);
    all.is_ready = true;
    return &all;
}

static bool looks_random(Str text) {
    bool has_digit = false;
    for (size_t i = 0; i < text.len; i++) {
        if (text.data[i] == ' ')
            return false;
        has_digit = has_digit || (text.data[i] >= '0' && text.data[i] <= '9');
    }
    return has_digit && text.len >= LEAST_RANDOM_BYTES;
}

/* That a password is missing may be the very bug. */
static bool is_nothing(Str text) {
    static const char *const words[] = {"None", "null", "True", "False", "true", "false", "b", REDACTED};
    for (size_t i = 0; i < COUNT(words); i++)
        if (str_is(text, words[i]))
            return true;
    return text.len == 0;
}

static void remember(Redactor *redactor, Str secret) {
    const char *own = str_copy(redactor->arena, secret).data;
    if (secret.len >= LEAST_BYTES_IN_DATA && !strings_contain(&redactor->secrets, own))
        LIST_PUSH(redactor->arena, &redactor->secrets, own);
}

static const char *apply_rule(Redactor *redactor, size_t index, const char *text) {
    const regex_t *regex = &patterns()->rules[index];
    Buf out = {.arena = redactor->arena};
    regmatch_t groups[MOST_GROUPS];
    while (regexec(regex, text, COUNT(groups), groups, 0) == 0) {
        regmatch_t last = groups[regex->re_nsub];
        Str found = {text + last.rm_so, (size_t)(last.rm_eo - last.rm_so)};
        bool is_secret = !is_nothing(found) && (!rules[index].must_look_random || looks_random(found));
        buf_add(&out, (Str){text, (size_t)last.rm_so});
        buf_add(&out, is_secret ? str_from(REDACTED) : found);
        if (is_secret)
            remember(redactor, found);
        text += last.rm_eo;
    }
    buf_add_text(&out, text);
    return buf_str(&out).data;
}

/* A text that was shortened may hold only the start of a secret. */
static const char *without_secret(Arena *arena, const char *text, Str secret) {
    Str start = str_slice(secret, 0, MIN(secret.len, LEAST_BYTES_IN_CODE));
    Buf out = {.arena = arena};
    for (const char *found; (found = memmem(text, strlen(text), start.data, start.len));) {
        size_t length = start.len;
        while (length < secret.len && found[length] == secret.data[length])
            length++;
        const char *after = found + length;
        bool is_secret = length == secret.len || !*after || str_starts(str_from(after), "...");
        buf_add(&out, (Str){text, (size_t)(found - text)});
        buf_add(&out, is_secret ? str_from(REDACTED) : (Str){found, 1});
        text = is_secret ? after : found + 1;
    }
    buf_add_text(&out, text);
    return buf_str(&out).data;
}

static const char *redact(Redactor *redactor, const char *text, bool is_data) {
    for (size_t i = 0; i < COUNT(rules); i++)
        if (is_data || !rules[i].is_only_for_data)
            text = apply_rule(redactor, i, text);
    for (size_t i = 0; i < redactor->secrets.count; i++) {
        Str secret = str_from(redactor->secrets.items[i]);
        if ((is_data || secret.len >= LEAST_BYTES_IN_CODE) && !str_contains(str_from(REDACTED), secret))
            text = without_secret(redactor->arena, text, secret);
    }
    return text;
}

const char *redact_code(Redactor *redactor, Str line) {
    return redact(redactor, text_valid(redactor->arena, line), false);
}

const char *redact_data(Redactor *redactor, const char *text) {
    return redact(redactor, text_valid(redactor->arena, str_from(text)), true);
}

static bool is_named_as_secret(const char *name, Str value) {
    return regexec(&patterns()->secret_name, name, 0, NULL, 0) == 0 ||
           (regexec(&patterns()->doubtful_name, name, 0, NULL, 0) == 0 && looks_random(value));
}

static Str unquoted(const Value *value) {
    Str text = str_from(value->repr);
    if (value->kind != VALUE_STR && value->kind != VALUE_BYTES)
        return text;
    text = str_skip(text, MIN(strcspn(text.data, "'\"") + 1, text.len));
    text.len -= str_ends(text, "'") || str_ends(text, "\"");
    return text;
}

const char *redact_value(Redactor *redactor, const char *name, const Value *value) {
    bool says_nothing = value->falsy || value->kind == VALUE_NONE || value->kind == VALUE_BOOL;
    if (says_nothing || !is_named_as_secret(name, unquoted(value)))
        return redact_data(redactor, value->repr);
    remember(redactor, unquoted(value));
    return REDACTED;
}

static void learn_from(Redactor *redactor, const Frame *frame) {
    for (size_t i = 0; i < frame->locals.count; i++)
        redact_value(redactor, frame->locals.items[i].name, &frame->locals.items[i].value);
}

Redactor redactor_for(Arena *arena, const Evidence *evidence) {
    Redactor redactor = {.arena = arena};
    for (char **variable = environ; *variable; variable++) {
        Str value = str_from(*variable);
        const char *name = str_copy(arena, str_cut(&value, '=')).data;
        if (value.len >= LEAST_BYTES_IN_CODE && value.data[0] != '/' && is_named_as_secret(name, value))
            remember(&redactor, value);
    }
    for (size_t i = 0; i < evidence->frames.count; i++)
        learn_from(&redactor, &evidence->frames.items[i]);
    for (size_t i = 0; i < evidence->failures.count; i++) {
        learn_from(&redactor, &evidence->failures.items[i].call);
        learn_from(&redactor, &evidence->failures.items[i].stop);
    }
    return redactor;
}
