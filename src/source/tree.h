/* tree.h: one syntax tree for all languages. A language's Grammar maps tree-sitter's nodes onto common kinds and
 * roles; punctuation and comments are left out. */
#pragma once

#include "source/edit.h"

typedef enum {
    NODE_OTHER,
    NODE_ERROR,
    NODE_FILE,
    NODE_BLOCK,
    NODE_CLASS,
    NODE_FUNCTION,  /* NAME, PARAMETERS, TYPE, BODY */
    NODE_LAMBDA,    /* PARAMETERS, BODY */
    NODE_PARAMETER, /* one with a type or a default VALUE; its name is its first child, or in its DECLARATOR */
    NODE_SECTION,   /* holds statements without being a scope, as an #if does */
    NODE_MACRO,     /* LEFT stands for the text of RIGHT */

    NODE_DECLARATION, /* TYPE, then any DECLARATOR */
    NODE_TYPE_ALIAS,  /* the same, where what is declared is a type */
    NODE_INITIALISED, /* DECLARATOR, VALUE */
    NODE_POINTER_TO,  /* DECLARATOR */
    NODE_ARRAY_OF,    /* DECLARATOR */
    NODE_SIGNATURE,   /* DECLARATOR, PARAMETERS */
    NODE_RECORD,      /* a struct: NAME, and a BODY of declarations */
    NODE_ENUMERATOR,  /* NAME */
    NODE_TYPE,        /* a type, where no variable could have its name */

    NODE_STATEMENT, /* an expression or assignment on its own */
    NODE_RETURN,
    NODE_THROW,
    NODE_ASSERT, /* CONDITION */
    NODE_IMPORT,
    NODE_DELETE,
    NODE_CONTINUE,
    NODE_BREAK,
    NODE_JUMP,    /* a goto */
    NODE_LABEL,   /* a labelled statement, as its BODY */
    NODE_SWITCH,  /* CONDITION, and a BODY of cases */
    NODE_CASE,    /* any VALUE, then its statements */
    NODE_FOR,     /* any START, CONDITION and STEP; BODY */
    NODE_NOTHING, /* a statement that does nothing */
    NODE_IF,      /* CONDITION, BODY, any ALTERNATIVE */
    NODE_ELSE,    /* BODY; the last ALTERNATIVE */
    NODE_WHILE,   /* CONDITION, BODY */
    NODE_EACH,    /* LEFT takes each item of RIGHT: a loop, or a comprehension's clause */
    NODE_TRY,     /* BODY, then its catches */
    NODE_CATCH,   /* VALUE is what it catches */
    NODE_ALIAS,   /* its first child, under another name */
    NODE_ASSIGN,  /* LEFT, RIGHT */
    NODE_UPDATE,  /* LEFT, OPERATOR, RIGHT, as in `+=` */

    NODE_NAME,
    NODE_MEMBER, /* VALUE, NAME */
    NODE_INDEX,  /* VALUE, INDEX */
    NODE_SLICE,  /* a range, as an INDEX */
    NODE_CALL,   /* CALLEE, ARGUMENTS */
    NODE_ARGUMENTS,
    NODE_KEYWORD, /* an argument: NAME, VALUE */
    NODE_SPREAD,  /* its child's items, as arguments or elements */
    NODE_UNARY,   /* VALUE */
    NODE_POINTER, /* OPERATOR, VALUE: taking an address, or following one */
    NODE_STEP,    /* VALUE, OPERATOR, as in `++` */
    NODE_CAST,    /* TYPE, VALUE */
    NODE_SIZE,    /* of a TYPE or a VALUE */
    NODE_BINARY,  /* LEFT, OPERATOR, RIGHT */
    NODE_COMPARE, /* operands with an OPERATOR between each pair */
    NODE_NOT,     /* VALUE */
    NODE_LOGICAL, /* LEFT, OPERATOR, RIGHT */
    NODE_CHOICE,  /* a conditional expression, with a CONDITION */
    NODE_GROUP,   /* parentheses */
    NODE_YIELD,
    NODE_COMPREHENSION,
    NODE_FILTER, /* a comprehension's CONDITION */
    NODE_PAIR,   /* a key and its value */
    NODE_HOLE,   /* an expression inside a string */

    NODE_NULL,
    NODE_BOOL,
    NODE_NUMBER,
    NODE_CHAR,
    NODE_STRING,
    NODE_LIST,
    NODE_TUPLE,
    NODE_SET,
    NODE_DICT,
    NODE_ATOM, /* a name that stands only for itself */
} NodeKind;

/* What a node is to its parent. */
typedef enum {
    ROLE_NONE,
    ROLE_NAME,
    ROLE_VALUE,
    ROLE_INDEX,
    ROLE_CALLEE,
    ROLE_ARGUMENTS,
    ROLE_LEFT,
    ROLE_OPERATOR,
    ROLE_RIGHT,
    ROLE_CONDITION,
    ROLE_BODY,
    ROLE_ALTERNATIVE,
    ROLE_PARAMETERS,
    ROLE_TYPE,
    ROLE_DECLARATOR,
    ROLE_START,
    ROLE_STEP,
} Role;

/* A tree is one array in source order, parents first, so a node's descendants are the nodes up to node_end. */
typedef struct Node Node;
struct Node {
    NodeKind kind;
    Role role;
    Span span;
    Str text;
    Node *parent; /* NULL for the root */
    size_t size;  /* itself and its descendants */
};
typedef LIST(const Node *) Nodes;

typedef struct {
    const char *type;
    NodeKind kind;
} KindRule;

typedef struct {
    const char *field;
    Role role;
} RoleRule;

/* For a child that tree-sitter gives no field. */
typedef struct {
    NodeKind parent;
    size_t position;
    Role role;
} PlaceRule;

/* Each table ends with a zeroed row. */
typedef struct {
    const struct TSLanguage *(*language)(void);
    const KindRule *kinds;
    const RoleRule *roles;
    const PlaceRule *places;
    /* The rest may be NULL. These end with NULL: tokens that are operators though they have no field, and the types of
     * nodes to leave out with all that is in them. */
    const char *const *operators, *const *omitted;
    /* A text of the same length to parse in the source's place. */
    Str (*disguise)(Arena *arena, Str source);
    /* Tells apart what tree-sitter gives one type. */
    NodeKind (*refine)(const Node *node);
    /* The last word on the tree. */
    const Node *(*reshape)(Arena *arena, Node *root);

    /* For a language that has a reader of its own, in place of all the above. `close` may be NULL, and is harmless if
     * it is called again. */
    void *self;
    const Node *(*read)(void *self, Arena *arena, Str source);
    void (*close)(void *self);
    size_t (*count_errors)(void *self, Str source); /* quicker than reading a tree; may be NULL */
} Grammar;

/* What lies this deep is a leaf of no kind, so that code may recurse on a tree. */
enum { TREE_MOST_DEPTH = 1000 };

/* The root, which borrows `source`. It never fails: bad syntax becomes error nodes. */
const Node *tree_parse(Arena *arena, const Grammar *grammar, Str source);
size_t tree_count_errors(const Grammar *grammar, Str source);

/* Harmless for NULL, and for one that is closed. */
void grammar_close(const Grammar *grammar);

/* A `refine` for a language with C's operators. */
NodeKind refine_by_operator(const Node *node);

const Node *node_end(const Node *node);
/* These give NULL where there is no such node, and when they are given NULL. */
const Node *node_first(const Node *node);
const Node *node_next(const Node *node);
const Node *node_child(const Node *node, Role role);
const Node *node_above(const Node *node, NodeKind kind);
/* The node itself or its first descendant of that kind. */
const Node *node_find(const Node *node, NodeKind kind);

bool node_is(const Node *node, NodeKind kind);
bool node_within(const Node *node, const Node *ancestor);
/* The deepest node that covers a span, or the root. */
const Node *node_at(const Node *root, Span span);
