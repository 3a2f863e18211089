#include "lang/braces.h"
#include "lang/c/c.h"

static const Pattern rewrites[] = {
    /* Conversions, and where they apply. */
    {"$1 / $2", "(double)$1 / $2", "ii", 0, 0.15, "divide without rounding"},
    {"(double)($1 / $2)", "(double)$1 / $2", "aa", 0, 0.4, "convert before dividing"},
    {"(float)($1 / $2)", "(float)$1 / $2", "aa", 0, 0.4, "convert before dividing"},
    {"$1 * $2", "(long long)$1 * $2", "ii", 0, 0.04, "multiply in a wider type"},
    {"$1 + $2", "(long long)$1 + $2", "Ii", 0, 0.008, "add in a wider type"},
    {"$1 << $2", "(unsigned long long)$1 << $2", "ii", 0, 0.05, "shift in a wider type"},
    {"$1", "(unsigned char)$1", "H", 0, 0.02, "read a byte without its sign"},
    {"$1", "(int)$1", "N", 0, 0.003, "convert to an integer"},
    {"$1", "tolower($1)", "H", 0, 0.01, "ignore case"},
    {"$1", "toupper($1)", "H", 0, 0.005, "ignore case"},
    {"$1", "$1 - '0'", "H", 0, 0.02, "use a digit's value"},
    {"$1", "$1 + '0'", "I", 0, 0.002, "use a digit's character"},
    {"$1", "abs($1)", "i", 0, 0.012, "take the magnitude"},
    {"$1", "fabs($1)", "n", 0, 0.002, "take the magnitude"},
    {"$1", "~$1", "I", 0, 0.004, "invert the bits"},

    /* Pointers, sizes and texts. */
    {"$1", "*$1", "P", 0, 0.015, "follow the pointer"},
    {"$1", "&$1", "N", 0, 0.002, "pass the address"},
    {"scanf($1, $2)", "scanf($1, &$2)", "aN", 0, 0.4, "pass the address"},
    {"*$1++", "(*$1)++", "a", 0, 0.2, "count what it points to"},
    {"*$1--", "(*$1)--", "a", 0, 0.2, "count what it points to"},
    {"sizeof($1)", "sizeof(*$1)", "P", 0, 0.25, "use the size of what it points to"},
    {"sizeof($1)", "sizeof *$2", "aP", 0, 0.3, "use the size of an item"},
    {"sizeof $1", "sizeof *$1", "P", 0, 0.25, "use the size of what it points to"},
    {"sizeof($1)", "strlen($1)", "s", 0, 0.15, "use the text's length"},
    {"sizeof($1)", "sizeof($1) / sizeof(*$1)", "l", 0, 0.15, "count the items"},
    {"malloc($1)", "calloc(1, $1)", "a", 0, 0.05, "start from zeroes"},
    {"$1 == $2", "strcmp($1, $2) == 0", "ss", 0, 0.2, "compare the texts"},
    {"$1 != $2", "strcmp($1, $2) != 0", "ss", 0, 0.2, "compare the texts"},
    {"strncmp($1, $2, $3)", "strcmp($1, $2)", "aaa", 0, 0.08, "compare the whole texts"},
    {"$1", "$1[$2]", "Qk", 0, 0.005, "use an item"},
    {"$1[$2]", "$2", "aa", 0, 0.01, "use the index"},

    /* Tests. */
    {"$1 < $2 < $3", "$1 < $2 && $2 < $3", "aaa", 0, 0.4, "make two comparisons"},
    {"$1 <= $2 <= $3", "$1 <= $2 && $2 <= $3", "aaa", 0, 0.4, "make two comparisons"},
    {"$1 <= $2 < $3", "$1 <= $2 && $2 < $3", "aaa", 0, 0.4, "make two comparisons"},
    {"$1 > $2 > $3", "$1 > $2 && $2 > $3", "aaa", 0, 0.4, "make two comparisons"},
    {"$1 >= $2 >= $3", "$1 >= $2 && $2 >= $3", "aaa", 0, 0.4, "make two comparisons"},
    {"$1 > $2 >= $3", "$1 > $2 && $2 >= $3", "aaa", 0, 0.4, "make two comparisons"},
    {"$1 == $2 == $3", "$1 == $2 && $2 == $3", "aaa", 0, 0.4, "make two comparisons"},
    {"$1 == $2 || $3", "$1 == $2 || $1 == $3", "aa=", 0, 0.1, "compare with both"},
    {0},
};

static const Pattern expressions[] = {
    BRACED_NEIGHBOURS,
    {NULL, "strlen($1)", "S", 'i', 0.04, NULL},
    {NULL, "sizeof($1)", "L", 'i', 0.01, NULL},
    BRACED_ARITHMETIC,
    {NULL, "$1[$2]", "Qk", '[', 0.08, NULL},
    {NULL, "*$1", "P", '[', 0.04, NULL},

    {NULL, "$1 == NULL", "P", 't', 0.12, NULL},
    {NULL, "$1 != NULL", "P", 't', 0.1, NULL},
    BRACED_TESTS_OF_SIGN,
    {NULL, "$1 == $2", "A=", 't', 0.06, NULL},
    {NULL, "$1 != $2", "A=", 't', 0.05, NULL},
    BRACED_TESTS_OF_ORDER,
    {0},
};

static const Pattern statements[] = {
    BRACED_ASSIGNING_AND_COUNTING,
    {NULL, "$1++;", "P", 0, 0.03, "go on to the next item"},
    BRACED_TOTALLING,
    {NULL, "if ($1 > $2)\n\t$1 = $2;", "N=", 0, 0.06, "keep it below a bound"},
    {NULL, "if ($1 < $2)\n\t$1 = $2;", "N=", 0, 0.06, "keep it above a bound"},
    {NULL, "$1 = -$1;", "N", 0, 0.02, "change the sign"},
    {NULL, "$1[$2] = '\\0';", "Sk", 0, 0.3, "end a text"},
    {NULL, "*$1 = '\\0';", "S", 0, 0.1, "end a text"},
    {NULL, "$1[$2] = $3;", "Qk[", 0, 0.08, "store an item"},
    {NULL, "*$1 = $2;", "P[", 0, 0.08, "store through a pointer"},
    {NULL, "memset($1, 0, sizeof $1);", "L", 0, 0.03, "start from zeroes"},
    {0},
};

static const char *const kin[] = {"int,long long,double",
                                  "long,long long,double",
                                  "float,double,int",
                                  "char,int,unsigned char",
                                  "short,int",
                                  "unsigned,int,unsigned long long",
                                  "unsigned int,int,unsigned long long",
                                  "size_t,long",
                                  "uint8_t,uint16_t,uint32_t,uint64_t",
                                  "int8_t,int16_t,int32_t,int64_t",
                                  "int32_t,uint32_t",
                                  "memcpy,memmove",
                                  "strcpy,strcat",
                                  "strchr,strrchr",
                                  "strcmp,strcasecmp",
                                  "strspn,strcspn",
                                  "abs,fabs,labs",
                                  "floor,ceil,round",
                                  "fmin,fmax",
                                  "sin,cos",
                                  "atoi,atol,atof",
                                  "toupper,tolower",
                                  "isupper,islower,isalpha",
                                  "isdigit,isalpha,isalnum,isspace,isxdigit",
                                  NULL};

static const char *const tokens[] = {";", ")", "}", ",", "(", "{", "\"", "]", "'", ":", "=", NULL};

static const char *const keywords[] = {"break",   "case",     "char",  "const",  "continue", "default", "do",
                                       "double",  "else",     "enum",  "float",  "for",      "if",      "int",
                                       "long",    "return",   "short", "sizeof", "static",   "struct",  "switch",
                                       "typedef", "unsigned", "void",  "while",  "printf",   "scanf",   NULL};

static const char *const text_slips[] = {"%d", "%ld",     "%d",  "%c",   "%c",  "%d",   "%d", "%f",   "%f", "%d",
                                         "%f", "%lf",     "%lf", "%f",   "%d",  "%u",   "%u", "%d",   "%i", "%d",
                                         "%c", " %c",     "%x",  "%X",   "%x",  "%02x", "%d", "%02d", "%f", "%.2f",
                                         "%s", "%[^\\n]", "%d",  "%lld", "%ld", "%d",   NULL};

static const NamedKind type_words[] = {
    {"double", VALUE_FLOAT}, {"float", VALUE_FLOAT}, {"char", VALUE_CHAR},  {"bool", VALUE_BOOL},
    {"_Bool", VALUE_BOOL},   {"void", VALUE_NONE},   {"int", VALUE_INT},    {"long", VALUE_INT},
    {"short", VALUE_INT},    {"signed", VALUE_INT},  {"size_t", VALUE_INT}, {"ptrdiff_t", VALUE_INT},
    {"enum", VALUE_INT},     {NULL, VALUE_OBJECT},
};

const Idioms c_idioms = {
    .signs = braced_signs,
    .rewrites = rewrites,
    .family_rewrites = braced_rewrites,
    .expressions = expressions,
    .statements = statements,
    .hiding_word = "static ",
    .kin = kin,
    .tokens = tokens,
    .keywords = keywords,
    .text_slips = text_slips,
    .regex_calls = (const char *const[]){"regcomp", NULL},
    .line_printers = (const char *const[]){"puts", NULL},
    .type_words = type_words,
};
