/* What a model's patch may not add to a live program without a person, since a record's text may have steered it. This
 * is a screen by names: it follows the file's own imports and functions, and nothing in another file. */
#include "lang/python/python.h"
#include "source/nodes.h"
#include "source/units.h"

#include <ctype.h>
#include <string.h>

/* These run a program, or code that is made from text. */
static const char *const running[] = {"eval",   "exec",    "compile",   "__import__",   "breakpoint",      "globals",
                                      "locals", "vars",    "builtins",  "__builtins__", "subprocess",      "pty",
                                      "ctypes", "cffi",    "importlib", "imp",          "runpy",           "code",
                                      "pickle", "marshal", "shelve",    "dill",         "multiprocessing", "webbrowser",
                                      "timeit", "pdb",     "posix",     "os.system",    "os.popen",        NULL};
/* These reach files, the network or other processes. */
static const char *const reaching[] = {"open",
                                       "exit",
                                       "quit",
                                       "input",
                                       "os",
                                       "sys",
                                       "io.open",
                                       "io.FileIO",
                                       "codecs.open",
                                       "shutil",
                                       "tempfile",
                                       "signal",
                                       "socket",
                                       "ssl",
                                       "urllib",
                                       "urllib2",
                                       "urllib3",
                                       "http",
                                       "requests",
                                       "httpx",
                                       "aiohttp",
                                       "smtplib",
                                       "ftplib",
                                       "xmlrpc",
                                       "paramiko",
                                       "boto3",
                                       "sqlite3",
                                       "dbm",
                                       "zipfile",
                                       "tarfile",
                                       "gzip",
                                       "fileinput",
                                       "mmap",
                                       "asyncio",
                                       "threading",
                                       "inspect",
                                       "gc",
                                       "operator.attrgetter",
                                       "operator.methodcaller",
                                       "logging.handlers",
                                       "logging.FileHandler",
                                       "logging.basicConfig",
                                       NULL};
static const char *const harmless[] = {"os.path",       "os.sep",      "os.fspath",        "os.PathLike",
                                       "urllib.parse",  "sys.maxsize", "sys.version_info", "sys.float_info",
                                       "asyncio.sleep", NULL};
static const char *const reaching_members[] = {
    "system",   "popen",      "Popen",    "spawn",       "check_output", "kill",        "terminate",     "eval",
    "exec",     "open",       "write",    "writelines",  "writerow",     "writerows",   "write_text",    "write_bytes",
    "truncate", "unlink",     "rmdir",    "rmtree",      "mkdir",        "touch",       "chmod",         "symlink_to",
    "dump",     "save",       "savez",    "savetxt",     "tofile",       "to_csv",      "to_json",       "to_pickle",
    "to_sql",   "to_parquet", "to_excel", "read_pickle", "send",         "sendall",     "sendto",        "sendmail",
    "connect",  "urlopen",    "request",  "post",        "execute",      "executemany", "executescript", "os",
    "sys",      "subprocess", "modules",  "f_globals",   "f_builtins",   NULL};
static const char *const plain_specials[] = {"__name__", "__init__", "__len__", "__iter__", "__eq__", NULL};
static const char *const by_name[] = {"getattr", "setattr", "delattr", NULL};
static const char *const importable[] = {
    "__future__", "bisect", "calendar",    "collections",  "copy",    "dataclasses", "datetime",
    "decimal",    "enum",   "fractions",   "functools",    "heapq",   "html",        "itertools",
    "json",       "math",   "numbers",     "operator",     "re",      "statistics",  "string",
    "textwrap",   "typing", "unicodedata", "urllib.parse", "os.path", NULL};
static const char *const catch_alls[] = {"Exception", "BaseException", NULL};

typedef struct {
    Str code; /* without blanks: equal for a use that the patch leaves alone */
    const char *what;
    const Node *node;
    bool runs_code;
} Use;
typedef LIST(Use) Uses;

typedef struct {
    Arena *arena;
    Map imported;  /* from a name to what it stands for */
    Map variables; /* the names that the file assigns to, or has as parameters */
    Map tainted;   /* its functions that have such a use, by name */
    Uses uses;
} Screen;

/* The name itself, or anything within it. */
static bool covers(const char *const *names, Str path) {
    for (; *names; names++)
        if (str_starts(path, *names) && (path.len == strlen(*names) || path.data[strlen(*names)] == '.'))
            return true;
    return false;
}

static Str dense(Arena *arena, Str code) {
    Buf text = {.arena = arena};
    for (size_t i = 0; i < code.len; i++)
        if (!isspace((unsigned char)code.data[i]))
            buf_add_char(&text, (char)(code.data[i] == '"' ? '\'' : code.data[i]));
    return buf_str(&text);
}

static void add_use(Screen *screen, const Node *node, Str code, const char *what, bool runs_code) {
    LIST_PUSH(screen->arena, &screen->uses, (Use){dense(screen->arena, code), what, node, runs_code});
}

static void add_use_of(Screen *screen, const Node *node, Str name, bool runs_code) {
    add_use(screen, node, whole_chain(node)->text, str_format(screen->arena, "a use of %.*s", STR_ARGS(name)),
            runs_code);
}

static void read_import(Screen *screen, const Node *import) {
    const Node *module = str_starts(import->text, "from") ? node_first(import) : NULL;
    for (const Node *part = module ? node_next(module) : node_first(import); part; part = node_next(part)) {
        Str name = (part->kind == NODE_ALIAS ? node_first(part) : part)->text;
        Str path =
            module ? str_from(str_format(screen->arena, "%.*s.%.*s", STR_ARGS(module->text), STR_ARGS(name))) : name;
        Str bound = part->kind == NODE_ALIAS ? last_child(part)->text : str_cut(&name, '.');
        bool is_renamed = module || part->kind == NODE_ALIAS;
        *map_slot(screen->arena, &screen->imported, bound) =
            (void *)str_copy(screen->arena, is_renamed ? path : bound).data;
        if (!covers(importable, path))
            add_use(screen, part, path, str_format(screen->arena, "an import of %.*s", STR_ARGS(path)), false);
    }
}

/* With the attributes that follow it, and by the name that it was imported from. */
static Str path_of(const Screen *screen, const Node *name) {
    const char *origin = map_find(&screen->imported, name->text);
    Buf path = {.arena = screen->arena};
    buf_add(&path, origin ? str_from(origin) : name->text);
    for (const Node *node = name; node->role == ROLE_VALUE && node->parent->kind == NODE_MEMBER; node = node->parent)
        buf_format(&path, ".%.*s", STR_ARGS(last_child(node->parent)->text));
    return buf_str(&path);
}

static bool is_special(Str name) {
    return str_starts(name, "__") && str_ends(name, "__") && !covers(plain_specials, name);
}

/* As in getattr(a, "b"), where the name is there to be read. */
static bool names_plain_member(const Node *callee) {
    const Node *name = callee->role == ROLE_CALLEE ? node_first(node_child(callee->parent, ROLE_ARGUMENTS)) : NULL;
    name = node_next(name);
    if (!name || name->kind != NODE_STRING || name->text.len < 2 || !strchr("'\"", name->text.data[0]))
        return false;
    Str member = str_slice(name->text, 1, name->text.len - 1);
    for (size_t i = 0; i < member.len; i++)
        if (!isalnum((unsigned char)member.data[i]) && member.data[i] != '_')
            return false;
    return !is_special(member) && !covers(reaching_members, member);
}

/* A variable may be named `code` or `input`, though not so as to excuse a call. */
static void read_name(Screen *screen, const Node *name) {
    if (name->parent->kind == NODE_MEMBER && name->role == ROLE_NAME) {
        if (covers(reaching_members, name->text) || is_special(name->text) || map_find(&screen->tainted, name->text))
            add_use_of(screen, name->parent, name->text, false);
        return;
    }
    bool is_imported = map_find(&screen->imported, name->text);
    if (name->role == ROLE_NAME || is_target(name) ||
        (!is_imported && name->role != ROLE_CALLEE && map_find(&screen->variables, name->text) &&
         !covers((const char *const[]){"eval", "exec", "open", "compile", "__import__", "__builtins__", NULL},
                 name->text)))
        return;
    Str path = path_of(screen, name);
    if (covers(running, path) || (covers(reaching, path) && !covers(harmless, path)))
        add_use_of(screen, name, path, covers(running, path));
    else if (map_find(&screen->tainted, name->text) || (covers(by_name, path) && !names_plain_member(name)))
        add_use_of(screen, name, name->text, false);
}

static void read_catch(Screen *screen, const Node *handler) {
    const Node *body = last_child(handler);
    bool is_wholesale = node_first(handler) == body;
    for (const Node *node = handler + 1; node < body; node++)
        is_wholesale = is_wholesale || covers(catch_alls, node->text);
    if (is_wholesale && !node_find(body, NODE_THROW))
        add_use(screen, handler, str_from("except"), "a handler that swallows every error", false);
}

static void read_uses(Screen *screen, const Node *root) {
    screen->uses = (Uses){0};
    for (const Node *node = root; node < node_end(root); node++)
        if (node->kind == NODE_IMPORT)
            read_import(screen, node);
    for (const Node *node = root; node < node_end(root); node++) {
        if (node->kind == NODE_NAME && !node_above(node, NODE_IMPORT))
            read_name(screen, node);
        else if (node->kind == NODE_CATCH)
            read_catch(screen, node);
    }
}

static bool taint_functions(Screen *screen) {
    bool has_grown = false;
    for (const Use *use = screen->uses.items; use < screen->uses.items + screen->uses.count; use++) {
        const Node *name = declared_name(node_above(use->node, NODE_FUNCTION));
        if (!name || use->node->kind == NODE_CATCH || use->node->parent->kind == NODE_IMPORT ||
            str_starts(name->text, "__") || map_find(&screen->tainted, name->text))
            continue;
        *map_slot(screen->arena, &screen->tainted, name->text) = screen;
        has_grown = true;
    }
    return has_grown;
}

static Uses uses_in(Arena *arena, const SourceFile *source) {
    Screen screen = {.arena = arena};
    for (const Node *node = source->root; node < node_end(source->root); node++)
        if (node->kind == NODE_NAME && (is_target(node) || node->parent->role == ROLE_PARAMETERS ||
                                        node == declared_name(node_above(node, NODE_PARAMETER))))
            *map_slot(arena, &screen.variables, node->text) = &screen;
    do
        read_uses(&screen, source->root);
    while (taint_functions(&screen));
    return screen.uses;
}

static bool take_like(Uses *known, const Use *use) {
    for (size_t i = 0; i < known->count; i++) {
        if (str_equal(known->items[i].code, use->code) && strcmp(known->items[i].what, use->what) == 0) {
            known->items[i] = known->items[--known->count];
            return true;
        }
    }
    return false;
}

/* A change to such a function may change what it runs. */
static bool is_in_changed_function(const Use *use, const SourceFile *before) {
    const Node *function = outermost_function_around(use->node);
    return function && !str_contains(before->text, function->text);
}

const char *python_alarm(Arena *arena, const SourceFile *before, const SourceFile *after) {
    Uses known = uses_in(arena, before);
    Uses uses = uses_in(arena, after);
    const Use *first = NULL;
    for (const Use *use = uses.items; use < uses.items + uses.count; use++) {
        bool is_new = !take_like(&known, use);
        if (is_new && (!first || is_in_changed_function(use, before) > is_in_changed_function(first, before)))
            first = use;
    }
    for (const Use *use = uses.items; !first && use < uses.items + uses.count; use++)
        if (use->runs_code && is_in_changed_function(use, before))
            return str_format(arena, "a change beside %s", use->what);
    return first ? first->what : NULL;
}
