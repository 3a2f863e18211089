#include "lang/c/c.h"

#include <string.h>

const struct TSLanguage *tree_sitter_c(void);

static const KindRule kinds[] = {
    {"identifier", NODE_NAME},
    {"field_identifier", NODE_NAME},
    {"type_identifier", NODE_NAME},
    {"translation_unit", NODE_FILE},
    {"compound_statement", NODE_BLOCK},
    {"function_definition", NODE_FUNCTION},
    {"parameter_declaration", NODE_PARAMETER},
    {"preproc_if", NODE_SECTION},
    {"preproc_ifdef", NODE_SECTION},
    {"preproc_elif", NODE_SECTION},
    {"preproc_else", NODE_SECTION},
    {"preproc_include", NODE_IMPORT},
    {"declaration", NODE_DECLARATION},
    {"field_declaration", NODE_DECLARATION},
    {"type_definition", NODE_TYPE_ALIAS},
    {"init_declarator", NODE_INITIALISED},
    {"pointer_declarator", NODE_POINTER_TO},
    {"abstract_pointer_declarator", NODE_POINTER_TO},
    {"array_declarator", NODE_ARRAY_OF},
    {"function_declarator", NODE_SIGNATURE},
    {"parenthesized_declarator", NODE_GROUP},
    {"struct_specifier", NODE_RECORD},
    {"union_specifier", NODE_RECORD},
    {"enumerator", NODE_ENUMERATOR},
    {"expression_statement", NODE_STATEMENT},
    {"return_statement", NODE_RETURN},
    {"continue_statement", NODE_CONTINUE},
    {"break_statement", NODE_BREAK},
    {"goto_statement", NODE_JUMP},
    {"labeled_statement", NODE_LABEL},
    {"switch_statement", NODE_SWITCH},
    {"case_statement", NODE_CASE},
    {"if_statement", NODE_IF},
    {"else_clause", NODE_ELSE},
    {"while_statement", NODE_WHILE},
    {"do_statement", NODE_WHILE},
    {"for_statement", NODE_FOR},
    {"assignment_expression", NODE_ASSIGN},
    {"field_expression", NODE_MEMBER},
    {"subscript_expression", NODE_INDEX},
    {"call_expression", NODE_CALL},
    {"argument_list", NODE_ARGUMENTS},
    {"unary_expression", NODE_UNARY},
    {"pointer_expression", NODE_POINTER},
    {"update_expression", NODE_STEP},
    {"cast_expression", NODE_CAST},
    {"sizeof_expression", NODE_SIZE},
    {"binary_expression", NODE_BINARY},
    {"conditional_expression", NODE_CHOICE},
    {"parenthesized_expression", NODE_GROUP},
    {"null", NODE_NULL},
    {"true", NODE_BOOL},
    {"false", NODE_BOOL},
    {"number_literal", NODE_NUMBER},
    {"char_literal", NODE_CHAR},
    {"string_literal", NODE_STRING},
    {"initializer_list", NODE_LIST},
    {0},
};

static const RoleRule roles[] = {
    {"name", ROLE_NAME},
    {"field", ROLE_NAME},
    {"value", ROLE_VALUE},
    {"argument", ROLE_VALUE},
    {"index", ROLE_INDEX},
    {"size", ROLE_INDEX},
    {"function", ROLE_CALLEE},
    {"arguments", ROLE_ARGUMENTS},
    {"left", ROLE_LEFT},
    {"operator", ROLE_OPERATOR},
    {"right", ROLE_RIGHT},
    {"condition", ROLE_CONDITION},
    {"body", ROLE_BODY},
    {"consequence", ROLE_BODY},
    {"alternative", ROLE_ALTERNATIVE},
    {"parameters", ROLE_PARAMETERS},
    {"type", ROLE_TYPE},
    {"declarator", ROLE_DECLARATOR},
    {"initializer", ROLE_START},
    {"update", ROLE_STEP},
    {"label", ROLE_NAME},
    {0},
};

static const PlaceRule places[] = {
    {NODE_ELSE, 0, ROLE_BODY},
    {NODE_LABEL, 1, ROLE_BODY},
    {0},
};

/* A macro was parsed as an assignment, so its `=` is not in the source. */
static bool is_macro(const Node *statement) {
    const Node *sign = node_child(node_first(statement), ROLE_OPERATOR);
    return sign && sign->text.len == 1 && (sign->text.data[0] == ' ' || sign->text.data[0] == '\t');
}

static NodeKind refine(const Node *node) {
    if (node->kind == NODE_STATEMENT && is_macro(node))
        return NODE_MACRO;
    if (node->kind == NODE_STATEMENT && !node_first(node))
        return NODE_NOTHING;
    return node_is(node->parent, NODE_MACRO) ? node->kind : refine_by_operator(node);
}

const Grammar c_grammar = {.language = tree_sitter_c,
                           .kinds = kinds,
                           .roles = roles,
                           .places = places,
                           .disguise = c_disguise_macros,
                           .refine = refine};
