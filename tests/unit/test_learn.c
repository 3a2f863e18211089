#include "support.h"

#include "lang/c/c.h"
#include "lang/java/java.h"
#include "lang/python/python.h"
#include "learn/restoring.h"
#include "nn/beam.h"

#include <math.h>
#include <string.h>

static const Vocabulary *vocabulary_with(const char *words) {
    StrList list = {0};
    for (Str rest = str_from(words); rest.len;)
        LIST_PUSH(arena, &list, str_cut(&rest, ' '));
    Vocabulary *vocabulary = ARENA_NEW(arena, Vocabulary, 1);
    *vocabulary = vocabulary_of(arena, list);
    return vocabulary;
}

static const Reading *read_text(const Language *language, const char *text) {
    return reading_of_text(arena, language, language->grammar, str_from(text));
}

static const Line *last_line(const Reading *reading) {
    return &reading->lines.items[reading->lines.count - 1];
}

static Slip slip_at(const Line *line) {
    return (Slip){line->reading, line->range, reading_words(arena, line->reading, line->range), {0}};
}

/* The text after the script from its last line to the other's; NULL if there is none. */
static const char *rewritten(const Language *language, const char *before, const char *after) {
    const Line *line = last_line(read_text(language, before));
    Slip slip = slip_at(line);
    slip.right = slip_at(last_line(read_text(language, after))).wrong;
    Subject subject;
    subject_set(&subject, vocabulary_with("+ - ! ( ) [ ] , . 1 && not and max Math <= ++ :"), &slip);
    Symbol script[MOST_SCRIPT_SYMBOLS];
    SequenceDraft draft = {&subject, script, script_for(&subject, &slip, script)};
    Edit edit;
    if (!draft.count || !restoring_edit(arena, language->idioms, str_from(before), line, draft, &edit))
        return NULL;
    return edits_apply(arena, str_from(before), &(Edits){&edit, 1, 1}).data;
}

TEST(a_script_gives_the_line_back_with_its_names_and_its_spacing) {
    static const struct {
        const Language *language;
        const char *frame, *wrong, *right;
    } rows[] = {
        {&lang_python, "def f(größe, b):\n    %s  # why\n", "return  b", "return größe[b - 1]"},
        {&lang_python, "def f(a, b):\n    %s\n", "return a%b, 'x # y'", "return a%b, max(a, -b), 'x # y'"},
        {&lang_python, "def f(a, b):\r\n    %s\r\n", "return (a,  # first\r\n  b)", "return (a,  # first\r\n  b + 1)"},
        {&lang_python, "def f(a, b):\n    %s\n", "return a", "return not a and b"},
        {&lang_c, "int f(int a, int *b) { %s }", "return b[a]/*x*/+2;", "return !b[a++]/*x*/+2;"},
        {&lang_c, "int f(int a, int b) { %s }", "return ( a<b );", "return ( a<=b );"},
        {&lang_java, "class A { int f(int a, int b) { %s } }", "return a;", "return Math.max(a, b);"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        Str frame = str_from(rows[i].frame);
        const char *before = str_replace_all(arena, frame, str_from("%s"), str_from(rows[i].wrong)).data;
        const char *after = str_replace_all(arena, frame, str_from("%s"), str_from(rows[i].right)).data;
        const char *got = rewritten(rows[i].language, before, after);
        check_text(rows[i].wrong, str_from(got ? got : "no script"), after);
    }
}

TEST(a_name_that_is_out_of_reach_cannot_be_written) {
    const char *frame = "int f(int a) { { int inner = 1; } return %s; }";
    const char *before = str_replace_all(arena, str_from(frame), str_from("%s"), str_from("1")).data;
    assert_non_null(
        rewritten(&lang_c, before, str_replace_all(arena, str_from(frame), str_from("%s"), str_from("a")).data));
    assert_null(
        rewritten(&lang_c, before, str_replace_all(arena, str_from(frame), str_from("%s"), str_from("inner")).data));
}

static Subject subject_of(const char *text) {
    Subject subject;
    Slip slip = slip_at(last_line(read_text(&lang_python, text)));
    subject_set(&subject, vocabulary_with("return len ( ) [ ] -"), &slip);
    return subject;
}

TEST(the_user_s_names_make_no_difference_and_the_library_s_do) {
    Subject first = subject_of("def f(a, i):\n    return a[len(a) - i]\n");
    Subject renamed = subject_of("def pick(items, at):\n    return items[len(items) - at]\n");
    Subject shadowed = subject_of("def f(a, i, len):\n    return a[len(a) - i]\n");
    assert_memory_equal(first.line, renamed.line, sizeof first.line);
    assert_memory_equal(first.before, renamed.before, sizeof first.before);
    assert_memory_not_equal(first.line, shadowed.line, sizeof first.line);
}

static Lstm small_writer(const Subject *subject) {
    Error err;
    check_ok("OpenBLAS", matrix_load(&err), &err);
    LstmShape shape = {vocabulary_symbols(subject->vocabulary), 4, 5, &script_conditioning};
    Lstm writer = lstm_new(arena, shape, &(Random){1});
    weights_randomise(&writer.weights, writer.embeddings, 0.7, &(Random){2});
    writer.weights.values[writer.logit_bias.offset + SYMBOL_KEEP] = 5;
    return writer;
}

TEST(the_beam_gives_each_script_its_likelihood) {
    Subject subject = subject_of("def f(a):\n    return a\n");
    Lstm writer = small_writer(&subject);
    Completions all = beam_search(arena, &writer, &subject, (BeamLimits){1e-5, 1000, 8});
    assert_true(all.count > 10);
    Room room = {0};
    for (size_t i = 0; i < all.count; i++) {
        Symbol padded[8] = {0};
        memcpy(padded, all.items[i].draft.symbols, all.items[i].draft.count * sizeof(Symbol));
        Sequences one = {1, COUNT(padded), padded, (const void *[]){&subject}};
        double loss = lstm_loss(&writer, &room, one, (float[]){1, 1, 1, 1, 1, 1, 1, 1}, NULL);
        assert_true(fabs(loss + log(all.items[i].chance)) < 1e-3);
        assert_true(i == 0 || all.items[i].chance <= all.items[i - 1].chance);
    }
    arena_release(&room.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_script_gives_the_line_back_with_its_names_and_its_spacing),
        CASE(a_name_that_is_out_of_reach_cannot_be_written),
        CASE(the_user_s_names_make_no_difference_and_the_library_s_do),
        CASE(the_beam_gives_each_script_its_likelihood),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
