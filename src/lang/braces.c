#include "lang/braces.h"

/* Java's own two are of a class that no other sign is changed to. */
const Sign braced_signs[] = {
    {"*", 3, SIGN_ARITHMETIC, true, NULL, "/,+"},
    {"/", 3, SIGN_ARITHMETIC, false, NULL, "*,%"},
    {"%", 3, SIGN_ARITHMETIC, false, NULL, "/"},
    {"+", 4, SIGN_ARITHMETIC, true, NULL, "-,*"},
    {"-", 4, SIGN_ARITHMETIC, false, NULL, "+"},
    {"<<", 5, SIGN_BITS, false, NULL, ">>"},
    {">>", 5, SIGN_BITS, false, NULL, "<<"},
    {">>>", 5, SIGN_RELATION, false, NULL, ">>,<<"},
    {"instanceof", 6, SIGN_RELATION, true, NULL, ""},
    {"<", 6, SIGN_ORDER, false, ">=", "<=,>"},
    {"<=", 6, SIGN_ORDER, false, ">", "<,>="},
    {">", 6, SIGN_ORDER, false, "<=", ">=,<"},
    {">=", 6, SIGN_ORDER, false, "<", ">,<="},
    {"==", 7, SIGN_ORDER, true, "!=", "!=,<=,>="},
    {"!=", 7, SIGN_ORDER, true, "==", "=="},
    {"&", 8, SIGN_BITS, true, NULL, "|,&&,^"},
    {"^", 9, SIGN_BITS, true, NULL, "|,&"},
    {"|", 10, SIGN_BITS, true, NULL, "&,^,||"},
    {"&&", 11, SIGN_LOGIC, false, NULL, "||,&"},
    {"||", 12, SIGN_LOGIC, false, NULL, "&&,|"},
    {"?", GRIP_CHOICE, SIGN_OTHER, false, NULL, ""},
    {":", GRIP_CHOICE, SIGN_OTHER, false, NULL, ""},
    {0},
};

const Pattern braced_rewrites[] = {
    {"$1 / $2", "($1 + $2 - 1) / $2", "ii", 0, 0.03, "round up"},
    {"($1 + $2) / 2", "$1 + ($2 - $1) / 2", "aa", 0, 0.02, "avoid an overflow"},
    {"$1 % $2", "($1 % $2 + $2) % $2", "ii", 0, 0.02, "keep the remainder positive"},
    {"$1 ? $2 : $3", "$1 ? $3 : $2", "aaa", 0, 0.06, "swap the branches"},
    {"$1++", "++$1", "a", 0, 0.06, "count before using it"},
    {"++$1", "$1++", "a", 0, 0.06, "count after using it"},
    {"$1--", "--$1", "a", 0, 0.06, "count before using it"},
    {"--$1", "$1--", "a", 0, 0.06, "count after using it"},
    {"$1++", "$1 += $2", "Ii", 0, 0.01, "take another step"},
    {"$1 = $1++", "$1++", "a", 0, 0.4, "keep the count"},
    {"$1 = +$2", "$1 += $2", "aa", 0, 0.4, "add to it"},
    {0},
};
