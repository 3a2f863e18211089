#include "support.h"

#include "cli/parse.h"

#include <stdlib.h>

static bool parse(const char *line, Options *out, Error *err) {
    Strings words = {0};
    for (Str rest = str_from(line); rest.len;)
        LIST_PUSH(arena, &words, str_copy(arena, str_cut(&rest, ' ')).data);
    LIST_PUSH(arena, &words, NULL);
    return parse_options(arena, &cmd_run, words.items, out, err);
}

static const char *settings_of(const char *line) {
    Options options;
    Error err;
    check_ok(line, parse(line, &options, &err), &err);
    return str_format(arena, "%s\n", settings_encode(arena, &options.settings));
}

TEST(flags_become_settings) {
    static const struct {
        const char *line, *want;
    } rows[] = {
        {"",
         "budget_ms=30000\nfuzz_ms=0\nseed=0\ngenerator=given\ngenerator=templates\ngenerator=genetic\ngenerator=seqgan\ngenerator=model\nconfidence=sure\n"},
        {"", "on_crash=heal\nwait_ms=0\nloop_budget_ms=5000\ncheckpoint_ms=0\n"},
        {"", "max_heals=100\nmax_repeats=3\nmax_searches=1\n"},
        {"--include=some.package", "include=some.package\n"},
        {"--on-crash=hold --wait=2m", "on_crash=hold\nwait_ms=120000\n"},
        {"--wait=forever", "wait_ms=-1\n"},
        {"--max-heals=0", "max_heals=0\n"},
        {"--healed-status=0", "healed_status=0\n"},
        {"--budget=1.5m", "budget_ms=90000\n"},
        {"--budget 250ms", "budget_ms=250\n"},
        {"--budget=2", "budget_ms=2000\n"},
        {"--generators=none", "generator=given\nconfidence"},
        {"--exclude=a --exclude b%", "exclude=a\nexclude=b%25\n"},
        {"--heal-futures --repair-raises", "heal_futures=1\nrepair_raises=1\n"},
        {"--on-crash=suggest --confidence=any", "confidence=any\non_crash=suggest\n"},
        {"--seed=7 python3 --seed=8", "seed=7\n"},
        {"-- --seed=8", "seed=0\n"},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        check_contains(rows[i].line, settings_of(rows[i].line), rows[i].want);
}

TEST(mistakes_are_named) {
    static const struct {
        const char *line, *cause;
    } rows[] = {
        {"--bugdet=1s", "did you mean '--budget'?"},
        {"--cand=x", "did you mean '--candidate'?"},
        {"-seed=1", "did you mean '--seed'?"},
        {"--json", "unknown flag '--json' for 'darn run'"},
        {"--patch -- true", "--patch needs a value"},
        {"--patch=", "--patch needs a value"},
        {"--patch=no/folder/x", "No such file"},
        {"--budget=soon", "not a time"},
        {"--budget=0s", "not between"},
        {"--max-repeats=0", "from 1 to"},
        {"--accept", "unknown flag '--accept' for 'darn run'"},
        {"--seed=-1", "not a whole number"},
        {"--generators=template", "did you mean 'templates'?"},
        {"--confidence=high", "not one of any, likely, sure"},
        {"--heal-futures=maybe", "neither 1 nor 0"},
        {"--include=./absent", "cannot find './absent'"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        Options options;
        Error err;
        check_fails(rows[i].line, parse(rows[i].line, &options, &err), &err, rows[i].cause);
    }
}

TEST(a_flag_beats_its_variable) {
    setenv("DARN_ON_CRASH", "suggest", 1);
    check_contains("variable", settings_of(""), "on_crash=suggest");
    check_contains("flag", settings_of("--on-crash=heal"), "on_crash=heal");
    setenv("DARN_ON_CRASH", "nonsense", 1);
    Options options;
    Error err;
    check_fails("bad variable", parse("", &options, &err), &err, "DARN_ON_CRASH: 'nonsense'");
    unsetenv("DARN_ON_CRASH");
}

TEST(settings_survive_the_environment) {
    Settings settings = settings_default();
    settings.project.root = "/a=%0A\né";
    LIST_PUSH(arena, &settings.given, (GivenDiff){.name = "pipe", .folder = "/", .text = {"\xE9\r\n\0%", 5}});
    LIST_PUSH(arena, &settings.given, (GivenDiff){.name = "file", .folder = "/", .path = "/x"});
    Settings back;
    Error err;
    check_ok("decode", settings_decode(arena, str_from(settings_encode(arena, &settings)), &back, &err), &err);
    assert_string_equal(back.project.root, settings.project.root);
    assert_int_equal(back.given.count, 2);
    assert_true(str_equal(back.given.items[0].text, settings.given.items[0].text));
    assert_string_equal(back.given.items[1].path, "/x");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(flags_become_settings),
        CASE(mistakes_are_named),
        CASE(a_flag_beats_its_variable),
        CASE(settings_survive_the_environment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
