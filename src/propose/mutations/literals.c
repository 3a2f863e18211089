/* The wrong number, truth value or character. */
#include "propose/mutations/families.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const double PRIOR_NEXT_NUMBER = 0.1;
static const double PRIOR_PLAIN_NUMBER = 0.025; /* 0, 1 and -1 */
static const double PRIOR_SCALED_NUMBER = 0.015;
static const double PRIOR_FRACTION = 0.05;
static const double PRIOR_MISTYPED_DIGIT = 0.002;
static const double PRIOR_USUAL_CONSTANT = 0.004;
static const double PRIOR_FLIPPED = 0.25;
static const double PRIOR_NEAR_CHARACTER = 0.03;

/* The sizes, units and bases that programs are full of. */
static const long usual_constants[] = {2,  3,  4,  5,   7,   8,   9,   10,  12,  16,  24,  26,   30,   31,  32,
                                       48, 60, 64, 100, 127, 128, 255, 256, 360, 365, 400, 1000, 1024, 3600};

typedef struct {
    const Spot *spot;
    const Node *node;
    long value;
    bool is_hexadecimal;
    const char *suffix;
} Number;

static void offer_number(const Number *number, long value, double prior) {
    const Spot *spot = number->spot;
    bool is_negated = number->node->parent->kind == NODE_UNARY || number->node->parent->kind == NODE_BINARY;
    if (value == number->value || (value < 0 && is_negated))
        return;
    const char *text =
        str_format(spot->arena, number->is_hexadecimal && value >= 0 ? "0x%lx%s" : "%ld%s", value, number->suffix);
    offer_everywhere(spot, number->node, str_from(text), prior, "change a number");
}

static void mistype_digits(const Number *number) {
    long base = number->is_hexadecimal ? 16 : 10;
    for (long place = 1; place <= MAX(number->value, 1); place *= base) {
        long digit = number->value / place % base;
        for (long other = 0; other < base; other++)
            offer_number(number, number->value + (other - digit) * place,
                         labs(other - digit) == 1 ? PRIOR_SCALED_NUMBER : PRIOR_MISTYPED_DIGIT);
        long higher = number->value / place / base % base;
        if (place * base <= number->value)
            offer_number(number, number->value + (higher - digit) * place + (digit - higher) * place * base,
                         PRIOR_SCALED_NUMBER);
    }
}

static void change_integer(const Number *number) {
    long value = number->value;
    const long near[] = {value + 1, value - 1};
    const long plain[] = {0, 1, -1};
    const long scaled[] = {value * 2, value / 2, value * 10, value / 10, value + 2, value - 2, -value};
    for (size_t i = 0; i < COUNT(near); i++)
        offer_number(number, near[i], near[i] < 0 ? PRIOR_PLAIN_NUMBER : PRIOR_NEXT_NUMBER);
    for (size_t i = 0; i < COUNT(plain); i++)
        offer_number(number, plain[i], PRIOR_PLAIN_NUMBER);
    for (size_t i = 0; i < COUNT(scaled); i++)
        offer_number(number, scaled[i], scaled[i] < 0 ? PRIOR_MISTYPED_DIGIT : PRIOR_SCALED_NUMBER);
    for (size_t i = 0; i < COUNT(usual_constants) && value > 1; i++)
        offer_number(number, usual_constants[i], PRIOR_USUAL_CONSTANT);
    mistype_digits(number);
    if (number->is_hexadecimal)
        offer_number(number, value * 16 + 15, PRIOR_NEXT_NUMBER);
    const Spot *spot = number->spot;
    if (spot->idioms->type_words && has_operator(number->node->parent, "/") && !number->is_hexadecimal)
        offer_text(spot, number->node->span, str_from(str_format(spot->arena, "%ld.0", value)), PRIOR_FRACTION,
                   "divide without rounding");
}

static void change_fraction(const Spot *spot, const Node *node, double value) {
    const double others[] = {value * 10, value / 10, value * 2, value / 2, value + 1, value - 1, 1 - value, 0, 1};
    for (size_t i = 0; i < COUNT(others); i++) {
        const char *text = str_format(spot->arena, "%.12g", others[i]);
        const char *suffix = str_ends(node->text, "f") || str_ends(node->text, "F") ? "f" : "";
        if (others[i] >= 0 && others[i] != value)
            offer_text(spot, node->span,
                       str_from(str_format(spot->arena, "%s%s%s", text, strpbrk(text, ".e") ? "" : ".0", suffix)),
                       PRIOR_PLAIN_NUMBER, "change a number");
    }
}

static void change_number(const Spot *spot, const Node *node) {
    enum { MOST_DIGITS = 12 };
    const char *text = str_replace_all(spot->arena, node->text, str_from("_"), str_from("")).data;
    if (type_of(spot, node).kind == VALUE_FLOAT) {
        change_fraction(spot, node, strtod(text, NULL));
    } else if (strlen(text) <= MOST_DIGITS) {
        char *suffix = NULL;
        long value = strtol(text, &suffix, 0);
        if (strspn(suffix, "uUlL") == strlen(suffix))
            change_integer(&(Number){spot, node, value, strpbrk(text, "xX") != NULL, suffix});
    }
}

static void change_truth(const Spot *spot, const Node *node) {
    static const char *const pairs[] = {"True", "False", "true", "false", "TRUE", "FALSE"};
    int index = name_index(pairs, COUNT(pairs), str_copy(spot->arena, node->text).data);
    if (index >= 0)
        offer_text(spot, node->span, str_from(pairs[index ^ 1]), PRIOR_FLIPPED, "flip a truth value");
}

static void change_character(const Spot *spot, const Node *node) {
    static const char *const usual[] = {"'\\0'", "'\\n'", "' '", "'0'", "'9'", "'a'", "'z'", "'A'", "'Z'", "'\\t'"};
    for (size_t i = 0; i < COUNT(usual); i++)
        offer_text(spot, node->span, str_from(usual[i]), PRIOR_NEAR_CHARACTER / 2, "change a character");
    int own = node->text.len == 3 ? (unsigned char)node->text.data[1] : 0;
    const int others[] = {own + 1, own - 1, toupper(own), tolower(own)};
    for (size_t i = 0; own && i < COUNT(others); i++)
        if (isprint(others[i]) && !strchr("'\\", others[i]))
            offer_text(spot, node->span, str_from(str_format(spot->arena, "'%c'", others[i])), PRIOR_NEAR_CHARACTER,
                       "change a character");
}

void mutate_literals(const Spot *spot) {
    for (size_t i = 0; i < spot->values.count; i++) {
        const Node *node = spot->values.items[i];
        if (node->kind == NODE_NUMBER)
            change_number(spot, node);
        else if (node->kind == NODE_BOOL)
            change_truth(spot, node);
        else if (node->kind == NODE_CHAR)
            change_character(spot, node);
    }
}
