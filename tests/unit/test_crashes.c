#include "support.h"

#include "lang/python/python.h"
#include "propose/crashes.h"

#include <string.h>

typedef struct {
    const char *expression; /* its last occurrence in the source */
    ValueKind kind;
    const char *repr, *type;
    const char *name; /* a key or an attribute that it has */
} Seen;

typedef struct {
    const char *name, *family;
    const char *exception, *message;
    const char *source; /* with what raised between « and » */
    Seen seen[2];
    const char *want; /* a part of the family's likeliest patched text; NULL if it must propose nothing */
} Row;

#define NONE_AT(expression)                                                                                            \
    { expression, VALUE_NONE, "None", "NoneType", NULL }
#define NO_VALUES                                                                                                      \
    {                                                                                                                  \
        { 0 }                                                                                                          \
    }

static const Row rows[] = {
    {"a tested key", "lookup", "KeyError", "'k'", "if «d['k']»:\n    go()\n", NO_VALUES, "if d.get('k'):"},
    {"a summed key", "lookup", "KeyError", "'k'", "t = 1 + «d['k']»\n", NO_VALUES, "1 + d.get('k', 0)"},
    {"the use comes later", "lookup", "KeyError", "'k'", "x = «d['k']»\nfor i in x: pass\n", NO_VALUES,
     "d.get('k', [])"},
    {"the file's own default", "lookup", "KeyError", "'k'", "a = e.get('k', 7)\nb = «d['k']»\n", NO_VALUES,
     "b = d.get('k', 7)"},
    {"a tally", "lookup", "KeyError", "'k'", "«d[k]» -= a + b\n", NO_VALUES, "d[k] = d.get(k, 0) - (a + b)"},
    {"a group", "lookup", "KeyError", "'k'", "«d[k]».append(x)\n", NO_VALUES, "d.setdefault(k, []).append(x)"},
    {"a nested store", "lookup", "KeyError", "'k'", "«d[k]»[j] = x\n", NO_VALUES, "d.setdefault(k, {})[j] = x"},
    {"a deletion", "lookup", "KeyError", "'k'", "del «d[k]»\n", NO_VALUES, "d.pop(k, None)"},
    {"inside an f-string", "lookup", "KeyError", "'k'", "s = f\"{«d[k]».strip()}\"\n", NO_VALUES,
     "{d.get(k, '').strip()}"},
    {"only the statement is known",
     "lookup",
     "KeyError",
     "'k'",
     "«t = a[0] + d['k']»\n",
     {{"a[0]", VALUE_INT, "1", "int", NULL}},
     "a[0] + d.get('k', 0)"},
    {"Latin-1 before it", "lookup", "KeyError", "'k'", "s = 'caf\xE9'  # \xE9\nif «d['k']»: go()\n", NO_VALUES,
     "'caf\xE9'  # \xE9\nif d.get('k'):"},
    {"a byte order mark", "lookup", "KeyError", "'k'", "\xEF\xBB\xBFif «d['k']»: go()\n", NO_VALUES,
     "\xEF\xBB\xBFif d.get('k'):"},
    {"another exception", "lookup", "IndexError", "", "x = «d[0]»\n", NO_VALUES, NULL},

    {"the first character",
     "slice",
     "IndexError",
     "",
     "x = «s[0]» == '#'\n",
     {{"s", VALUE_STR, "''", "str", NULL}},
     "s[:1] == '#'"},
    {"the last", "slice", "IndexError", "", "x = «s[-1]»\n", {{"s", VALUE_STR, "''", "str", NULL}}, "s[-1:]"},
    {"any other", "slice", "IndexError", "", "x = «s[i]»\n", {{"s", VALUE_STR, "''", "str", NULL}}, "s[i:i + 1]"},
    {"a list's slice is no item",
     "slice",
     "IndexError",
     "",
     "x = «s[0]»\n",
     {{"s", VALUE_LIST, "[]", "list", NULL}},
     NULL},

    {"None in a test",
     "guard-condition",
     "TypeError",
     "NoneType",
     "if a or «n > 3»: go()\n",
     {NONE_AT("n")},
     "if a or n is not None and n > 3:"},
    {"a truth value stays one", "guard-condition", "IndexError", "", "x = «s[0]» == '#'\n", NO_VALUES,
     "x = len(s) > 0 and s[0] == '#'"},
    {"under not", "guard-condition", "IndexError", "", "if not «xs[0]».ok: go()\n", NO_VALUES,
     "if not (xs and xs[0].ok):"},
    {"a difference", "guard-condition", "IndexError", "", "if a and «xs[i]» != 0: go()\n", NO_VALUES,
     "a and (len(xs) <= i or xs[i] != 0)"},
    {"the other branch", "guard-condition", "KeyError", "'k'", "if a:\n    x = «d[k]»\nelse:\n    x = 0\n", NO_VALUES,
     "if a and k in d:"},
    {"no other branch", "guard-condition", "KeyError", "'k'", "if a:\n    save(«d[k]»)\n", NO_VALUES, NULL},
    {"a call is not repeated", "guard-condition", "IndexError", "", "if «read()[0]» == 1: go()\n", NO_VALUES, NULL},

    {"a mean of nothing", "guard-value", "ZeroDivisionError", "", "m = «t / len(xs)»\n", NO_VALUES,
     "m = t / len(xs) if xs else 0.0"},
    {"a whole chain",
     "guard-value",
     "AttributeError",
     "'NoneType' object",
     "x = 1 + «m.end»()\n",
     {NONE_AT("m")},
     "1 + (m.end() if m is not None else 0)"},
    {"an effect is not skipped",
     "guard-value",
     "AttributeError",
     "'NoneType' object",
     "«log.write»(x)\n",
     {NONE_AT("log")},
     NULL},

    {"as its siblings do", "guard-return", "IndexError", "", "def f(xs):\n  if a:\n    return -1\n  return «xs[0]»\n",
     NO_VALUES, "  if not xs:\n    return -1\n  return xs[0]\n"},
    {"tabs and CRLF", "guard-return", "ZeroDivisionError", "", "def f(n):\r\n\treturn «1 / n»\r\n", NO_VALUES,
     ":\r\n\tif n == 0:\r\n\t\treturn 0.0\r\n\treturn 1 / n\r\n"},
    {"nothing to do",
     "guard-return",
     "IndexError",
     "",
     "def f(xs):\n    show(«xs[0]»)\n",
     {{"xs", VALUE_LIST, "[]", "list", NULL}},
     "if not xs:\n        return\n"},
    {"a record is not dropped", "guard-return", "KeyError", "'k'", "def f(r):\n    save(«r['k']»)\n", NO_VALUES, NULL},
    {"a loop is not cut short", "guard-return", "IndexError", "",
     "def f(a):\n    for r in a:\n        t = «r[0]»\n    return 0\n", NO_VALUES, NULL},

    {"a missing list",
     "or-default",
     "TypeError",
     "NoneType",
     "«for x in xs:\n    go()»\n",
     {NONE_AT("xs")},
     "for x in xs or []:"},
    {"in a comprehension",
     "or-default",
     "TypeError",
     "NoneType",
     "y = «[a for a in xs]»\n",
     {NONE_AT("xs")},
     "[a for a in xs or []]"},
    {"a missing text",
     "or-default",
     "AttributeError",
     "'NoneType' object",
     "y = «n.strip»()\n",
     {NONE_AT("n")},
     "(n or \"\").strip()"},
    {"a write is not lost",
     "or-default",
     "AttributeError",
     "'NoneType' object",
     "«xs.append»(1)\n",
     {NONE_AT("xs")},
     NULL},

    {"max of nothing", "optional-argument", "ValueError", "empty", "w = 2 + «max(len(a) for a in b)»\n", NO_VALUES,
     "max((len(a) for a in b), default=0)"},
    {"one split", "optional-argument", "ValueError", "too many values to unpack", "«k, v» = s.split('=')\n", NO_VALUES,
     "s.split('=', 1)"},
    {"an exhausted iterator", "optional-argument", "StopIteration", "", "x = «next(it)»\n", NO_VALUES,
     "next(it, None)"},

    {"an optional attribute", "member-default", "AttributeError", "'A' object has no attribute 'tag'",
     "if «a.tag»: go()\n", NO_VALUES, "getattr(a, \"tag\", None)"},
    {"a method has no default", "member-default", "AttributeError", "'A' object has no attribute 'tag'", "«a.tag»()\n",
     NO_VALUES, NULL},

    {"one type", "widen-catch", "TypeError", "", "try:\n    x = «int(s)»\nexcept ValueError as e:\n    x = 0\n",
     NO_VALUES, "except (ValueError, TypeError) as e:"},
    {"a tuple", "widen-catch", "TypeError", "", "try:\n    x = «int(s)»\nexcept (A, B):\n    x = 0\n", NO_VALUES,
     "except (A, B, TypeError):"},
    {"a qualified name", "widen-catch", "Error", "", "e = csv.Error\ntry:\n    «f(s)»\nexcept A:\n    g()\n", NO_VALUES,
     "except (A, csv.Error):"},
    {"never a catch-all", "widen-catch", "Unnamed", "", "try:\n    «f(s)»\nexcept A:\n    g()\n", NO_VALUES, NULL},
    {"a silent skip", "widen-catch", "TypeError", "",
     "for s in a:\n    try:\n        «f(s)»\n    except A:\n        continue\n", NO_VALUES, NULL},
    {"raised in the handler", "widen-catch", "TypeError", "", "try:\n    g()\nexcept A:\n    «f(s)»\n", NO_VALUES,
     NULL},

    {"a fallback in use", "narrow-catch", "ValueError", "",
     "def f(s):\n  if not s:\n    return None\n  return «int(s)»  # why\n", NO_VALUES,
     "  try:\n    return int(s)  # why\n  except ValueError:\n    return None\n"},
    {"an earlier value", "narrow-catch", "ValueError", "", "n = 0\nn = «int(s,\n        8)»", NO_VALUES,
     "try:\n    n = int(s,\n            8)\nexcept ValueError:\n    n = 0"},
    {"an effect is not skipped", "narrow-catch", "ValueError", "", "def f(s):\n    «save(s)»\n", NO_VALUES, NULL},

    {"a number as text",
     "convert",
     "TypeError",
     "",
     "t = «1 + n»\n",
     {{"n", VALUE_STR, "'12'", "str", NULL}},
     "1 + int(n)"},
    {"a number in a text",
     "convert",
     "TypeError",
     "",
     "t = «'#' + n»\n",
     {{"n", VALUE_INT, "12", "int", NULL}},
     "'#' + str(n)"},
    {"bytes",
     "convert",
     "TypeError",
     "",
     "t = «'#' + q»\n",
     {{"q", VALUE_BYTES, "b'a'", "bytes", NULL}},
     "(q.decode() if isinstance(q, bytes) else q)"},
    {"items to join", "convert", "TypeError", "", "t = «','.join(xs)»\n", NO_VALUES, "join(map(str, xs))"},
    {"a whole float",
     "convert",
     "ValueError",
     "",
     "t = «int(s)»\n",
     {{"s", VALUE_STR, "'3.0'", "str", NULL}},
     "int(float(s))"},
    {"a word is no number",
     "convert",
     "TypeError",
     "",
     "t = «1 + n»\n",
     {{"n", VALUE_STR, "'n/a'", "str", NULL}},
     NULL},

    {"decoded already",
     "pass-through",
     "AttributeError",
     "'str' object has no attribute 'decode'",
     "t = «q.decode»()\n",
     {{"q", VALUE_STR, "'a'", "str", NULL}},
     "q if isinstance(q, str) else q.decode()"},
    {"parsed already",
     "pass-through",
     "TypeError",
     "",
     "t = «date.fromisoformat(q)»\n",
     {{"q", VALUE_OBJECT, "date(1, 1, 1)", "date", NULL}},
     "q if isinstance(q, date) else date.fromisoformat(q)"},

    {"a variable", "near-name", "NameError", "name 'totl' is not defined", "total = 1\nprint(«totl»)\n", NO_VALUES,
     "print(total)"},
    {"a method",
     "near-name",
     "AttributeError",
     "'list' object has no attribute 'apend'",
     "«xs.apend»(1)\n",
     {{"xs", VALUE_LIST, "[]", "list", NULL}},
     "xs.append(1)"},
    {"a keyword", "near-name", "TypeError", "f() got an unexpected keyword argument 'colour'",
     "def f(a, color): pass\n«f(1, colour=2)»\n", NO_VALUES, "f(1, color=2)"},
    {"nothing near", "near-name", "NameError", "name 'y' is not defined", "x = 1\nprint(«y»)\n", NO_VALUES, NULL},

    {"a shared option", "pass-keyword", "ValueError", "",
     "def g(s, base=10): pass\ndef f(s, base=10):\n    return «g(s)»\n", NO_VALUES, "g(s, base=base)"},
    {"a required argument", "pass-keyword", "TypeError", "g() missing 1 required positional argument: 'n'",
     "def f(n):\n    return «g()»\n", NO_VALUES, "g(n=n)"},
    {"passed already", "pass-keyword", "ValueError", "", "def f(s, base=10):\n    return «f(s, base)»\n", NO_VALUES,
     NULL},
    {"a test before a throw", "pass-keyword", "KeyError", "",
     "def f(o, axis=0):\n    if o.has(k):\n        go()\n    else:\n        «raise KeyError(k)»\n", NO_VALUES,
     "o.has(k, axis=axis)"},

    {"a loop ends with its data", "guard-condition", "IndexError", "", "while «s[i]» != ' ': i += 1\n", NO_VALUES,
     "while len(s) > i and s[i] != ' ':"},
    {"a search that is over",
     "guard-continue",
     "AttributeError",
     "'NoneType' object",
     "while a:\n    m = f()\n    go(«m.end»())\n",
     {NONE_AT("m")},
     "if m is None:\n        break\n"},
    {"no function to call",
     "guard-skip",
     "TypeError",
     "NoneType",
     "s = «hook(s)»\n",
     {NONE_AT("hook")},
     "if hook is not None:\n    s = hook(s)"},
    {"a field that is made on first use", "initialise", "AttributeError", "'A' object has no attribute 'n'",
     "«a.n» += 1\n", NO_VALUES, "if not hasattr(a, \"n\"):\n    a.n = 0\na.n += 1"},
    {"a field that is reset elsewhere", "member-default", "AttributeError", "'A' object has no attribute 'n'",
     "a.n = 0\ngo(«b.n»)\n", NO_VALUES, "getattr(b, \"n\", 0)"},
    {"the message asks for text",
     "convert",
     "TypeError",
     "expected string or bytes-like object",
     "m = «r.match(n)»\n",
     {{"n", VALUE_INT, "12", "int", NULL}},
     "r.match(str(n))"},
    {"a view",
     "convert",
     "TypeError",
     "",
     "k = «ks[0]»\n",
     {{"ks", VALUE_OBJECT, "dict_keys([1])", "dict_keys", NULL}},
     "list(ks)[0]"},
    {"only text can match",
     "guard-condition",
     "TypeError",
     "expected string or bytes-like object",
     "if «r.match(n)»: go()\n",
     {{"n", VALUE_INT, "12", "int", NULL}},
     "isinstance(n, str) and r.match(n)"},
    {"an endless loop", "guard-condition", "IndexError", "", "while True:\n    x = «xs[i]»\n", NO_VALUES,
     "while len(xs) > i:"},
    {"from the end", "guard-condition", "IndexError", "", "if «xs[-2]» == 1: go()\n", NO_VALUES,
     "len(xs) >= 2 and xs[-2] == 1"},
    {"an absent item", "guard-value", "ValueError", "", "n = 1 + «xs.index(x)»\n", NO_VALUES,
     "xs.index(x) if x in xs else 0"},
    {"nothing in, nothing out",
     "guard-return",
     "AssertionError",
     "",
     "def f(x):\n    «assert isinstance(x, int)»\n    return [x]\n",
     {NONE_AT("x")},
     "if x is None:\n        return []\n    assert"},
    {"nothing to apply",
     "guard-return",
     "TypeError",
     "",
     "def f(s, by):\n    if isinstance(by, str):\n        s += 1\n    else:\n        «raise TypeError()»\n    return s\n",
     {NONE_AT("by")},
     "if by is None:\n        return s\n    if isinstance"},
    {"the file's precedent",
     "guard-return",
     "AttributeError",
     "'NoneType' object",
     "def g(s):\n    if s is None:\n        return '?'\ndef f(s):\n    return «s.name»\n",
     {NONE_AT("s")},
     "return '?'\n    return s.name"},

    {"a loop that filters", "guard-continue", "KeyError", "'k'",
     "for r in a:\n    if r.old:\n        continue\n    go(«r['k']»)\n", NO_VALUES,
     "if 'k' not in r:\n        continue\n    go"},
    {"one that does not", "guard-continue", "KeyError", "'k'", "for r in a:\n    go(«r['k']»)\n", NO_VALUES, NULL},

    {"nothing to close",
     "guard-skip",
     "AttributeError",
     "'NoneType' object",
     "«log.close»()\n",
     {NONE_AT("log")},
     "if log is not None:\n    log.close()"},
    {"nothing to remove", "guard-skip", "ValueError", "", "«xs.remove(x)»\n", NO_VALUES,
     "if x in xs:\n    xs.remove(x)"},
    {"a record is not skipped", "guard-skip", "KeyError", "'k'", "save(«r['k']»)\n", NO_VALUES, NULL},
    {"nor is a write", "guard-skip", "AttributeError", "'NoneType' object", "«xs.append»(1)\n", {NONE_AT("xs")}, NULL},

    {"used twice",
     "guard-assign",
     "AttributeError",
     "'NoneType' object",
     "a = «o.get»('a')\nb = o.get('b')\n",
     {NONE_AT("o")},
     "if o is None:\n    o = {}\na ="},
    {"a first write",
     "guard-assign",
     "AttributeError",
     "'NoneType' object",
     "«s.xs.append»(1)\n",
     {NONE_AT("s.xs")},
     "if s.xs is None:\n    s.xs = []\n"},
    {"a write that nobody would see",
     "guard-assign",
     "AttributeError",
     "'NoneType' object",
     "«xs.append»(1)\n",
     {NONE_AT("xs")},
     NULL},

    {"an earlier lookup",
     "origin",
     "TypeError",
     "NoneType",
     "n = d.get(k)\nt = «1 + n»\n",
     {NONE_AT("n")},
     "d.get(k, 0)"},
    {"a function that has returned",
     "origin",
     "TypeError",
     "NoneType",
     "def g():\n    return None\nxs = g()\nn = «len(xs)»\n",
     {NONE_AT("xs")},
     "    return []\n"},
    {"a forgotten return",
     "origin",
     "TypeError",
     "NoneType",
     "def g(s):\n    s.split()\nxs = g(s)\nn = «len(xs)»\n",
     {NONE_AT("xs")},
     "    return s.split()\n"},

    {"the last return", "narrow-catch", "ValueError", "",
     "def f(s):\n    if s:\n        return «int(s)»\n    return g(s)\n", NO_VALUES,
     "except ValueError:\n            pass\n"},
    {"the default branch", "narrow-catch", "ValueError", "", "if a:\n    x = «int(s)»\nelse:\n    x = g(s)\n",
     NO_VALUES, "except ValueError:\n        x = g(s)\n"},
    {"a part of a statement", "narrow-catch", "UnicodeError", "", "go(a, «s.encode('ascii')»)\n", NO_VALUES,
     "    value = s.encode('ascii')\nexcept UnicodeError:\n    value = s\ngo(a, value)"},
    {"incomparable", "narrow-catch", "TypeError", "", "if «a != b»:\n    go()\n", NO_VALUES,
     "except TypeError:\n    outcome = True\nif outcome:"},
    {"bad bytes", "optional-argument", "UnicodeDecodeError", "", "s = «b.decode()»\n", NO_VALUES,
     "b.decode(errors=\"replace\")"},
    {"a tuple to format", "convert", "TypeError", "not all arguments converted during string formatting",
     "s = «'%s' % t»\n", NO_VALUES, "'%s' % (t,)"},

    {"not quoted",
     "near-key",
     "KeyError",
     "'x'",
     "y = «d[size]»\n",
     {{"d", VALUE_DICT, "{}", "dict", "size"}},
     "d[\"size\"]"},
    {"mistyped",
     "near-key",
     "KeyError",
     "'colur'",
     "y = «d['colur']»\n",
     {{"d", VALUE_DICT, "{}", "dict", "colour"}},
     "d[\"colour\"]"},
    {"no key is near",
     "near-key",
     "KeyError",
     "'age'",
     "y = «d['age']»\n",
     {{"d", VALUE_DICT, "{}", "dict", "colour"}},
     NULL},
    {"an attribute that it has",
     "near-name",
     "AttributeError",
     "'A' object has no attribute 'lenght'",
     "«o.lenght»\n",
     {{"o", VALUE_OBJECT, "A", "A", "length"}},
     "o.length"},
    {"a field without its object", "near-name", "NameError", "name 'n' is not defined",
     "class A:\n    def f(self):\n        self.n = 1\n        go(«n»)\n", NO_VALUES, "go(self.n)"},

    {"a flag", "initialise", "UnboundLocalError", "local variable 'seen' referenced",
     "def f(a):\n    if a:\n        seen = True\n    return «seen»\n", NO_VALUES, "    seen = False\n    if a:"},
    {"a field", "initialise", "AttributeError", "'A' object has no attribute 'xs'",
     "class A:\n    def __init__(self):\n        go()\n    def f(self):\n        «self.xs».append(1)\n", NO_VALUES,
     "go()\n        self.xs = []\n"},
    {"a module", "initialise", "NameError", "name 're' is not defined", "import os\ndef f():\n    «re».purge()\n",
     NO_VALUES, "import os\nimport re\n"},

    {"too few", "unpack", "ValueError", "not enough values to unpack", "«k, v» = s.split('=')\n", NO_VALUES,
     "(s.split('=') + [\"\"] * 2)[:2]"},
    {"too many", "unpack", "ValueError", "too many values to unpack", "«k, v» = row\n", NO_VALUES, "row[:2]"},

    {"arrays that differ", "arrays", "ValueError", "The truth value of an array",
     "import numpy as np\nif «a != b»: go()\n", NO_VALUES, "if np.any(a != b):"},
    {"no library to do it with", "arrays", "ValueError", "The truth value of an array", "if «a != b»: go()\n",
     NO_VALUES, NULL},

    {"a loose bound", "small-edit", "IndexError", "", "while i <= len(xs):\n    go(«xs[i]»)\n", NO_VALUES,
     "i < len(xs)"},
    {"a long range", "small-edit", "IndexError", "", "for i in range(len(xs) + 1):\n    go(«xs[i]»)\n", NO_VALUES,
     "range(len(xs)):"},
    {"a late test", "small-edit", "IndexError", "", "if «xs[0]» and xs: go()\n", NO_VALUES, "if xs and xs[0]:"},
    {"a connective",
     "small-edit",
     "AttributeError",
     "'NoneType' object",
     "if o is not None or «o.ok»: go()\n",
     {NONE_AT("o")},
     "o is not None and o.ok"},
    {"an unused value", "small-edit", "IndexError", "", "def f(xs):\n    x = «xs[0]»\n    go()\n", NO_VALUES,
     "    pass\n    go()"},

    {"an optional part",
     "relax-check",
     "AssertionError",
     "",
     "«assert b is not None»\ngo(b.x)\nend()\n",
     {NONE_AT("b")},
     "if b is not None:\n    go(b.x)\nend()"},
    {"a like type",
     "relax-check",
     "AssertionError",
     "",
     "«assert isinstance(x, list)»\n",
     {{"x", VALUE_TUPLE, "(1,)", "tuple", NULL}},
     "isinstance(x, (list, tuple))"},
    {"only for a refusal", "relax-check", "IndexError", "", "assert «xs[0]»\n", NO_VALUES, NULL},
};

static Span last_occurrence(const char *source, Span within, const char *text) {
    size_t start = within.end - strlen(text);
    while (strncmp(source + start, text, strlen(text)) != 0)
        start--;
    return (Span){start, start + strlen(text)};
}

/* Writes the row's source, and gives the frame that a runtime would send. */
static Frame lay_out(const Row *row) {
    const char *open = strstr(row->source, "«");
    const char *inside = open + strlen("«");
    const char *close = strstr(inside, "»");
    size_t start = (size_t)(open - row->source);
    size_t length = (size_t)(close - inside);
    const char *source =
        str_format(arena, "%.*s%.*s%s", (int)start, row->source, (int)length, inside, close + strlen("»"));
    put_file("job.py", source);

    Frame frame = {.file = "job.py", .span = {start, start + length}};
    for (const Seen *seen = row->seen; seen < row->seen + COUNT(row->seen) && seen->expression; seen++) {
        bool empty = strcmp(seen->repr, "[]") == 0 || strcmp(seen->repr, "''") == 0;
        Value value = {seen->kind, seen->type, seen->repr, empty, empty ? 0 : -1, {0}};
        if (seen->name)
            LIST_PUSH(arena, &value.names, seen->name);
        LIST_PUSH(arena, &frame.observations,
                  (Observation){last_occurrence(source, frame.span, seen->expression), NULL, value});
    }
    return frame;
}

static Candidates propose(const Row *row, Frame frame) {
    Exception exception = {.type = row->exception, .message = row->message};
    exception.deliberate = strstr(row->source, "«assert") || strstr(row->source, "«raise");
    if (strstr(row->exception, "Unicode"))
        LIST_PUSH(arena, &exception.bases, "UnicodeError");
    LIST_PUSH(arena, &exception.bases, "Exception");
    Evidence evidence = {.exception = &exception};
    LIST_PUSH(arena, &evidence.frames, frame);
    Suspects suspects = {0};
    LIST_PUSH(arena, &suspects,
              (Suspect){.file = frame.file, .span = frame.span, .score = 1, .frame = evidence.frames.items});

    Task task = {.project = &(Project){.root = scratch}, .language = &lang_python, .evidence = &evidence};
    Candidates candidates = {0};
    Error err;
    check_ok(row->name, crashes_propose(arena, &task, &suspects, &candidates, &err), &err);
    return candidates;
}

static const char *patched(const Candidate *candidate) {
    return patch_after(arena, &candidate->patch.items[0]).data;
}

TEST(each_family_proposes_its_patch) {
    for (const Row *row = rows; row < rows + COUNT(rows); row++) {
        Candidates candidates = propose(row, lay_out(row));
        const Candidate *best = NULL;
        for (size_t i = 0; i < candidates.count; i++) {
            const Candidate *candidate = &candidates.items[i];
            if (strcmp(candidate->family, row->family) == 0 && (!best || candidate->prior > best->prior))
                best = candidate;
        }
        if (row->want)
            check_contains(row->name, best ? patched(best) : NULL, row->want);
        else if (best)
            fail_msg("%s: it proposed\n%s", row->name, patched(best));
    }
}

TEST(every_proposal_parses) {
    for (const Row *row = rows; row < rows + COUNT(rows); row++) {
        Candidates candidates = propose(row, lay_out(row));
        for (size_t i = 0; i < candidates.count; i++) {
            const char *text = patched(&candidates.items[i]);
            if (node_find(tree_parse(arena, &python_grammar, str_from(text)), NODE_ERROR))
                fail_msg("%s: it proposed\n%s", row->name, text);
        }
    }
}

/* Such a patch is taken with no comparison, so a guard that may catch working values must never claim it. */
TEST(only_an_exact_guard_is_confined) {
    static const Row exact = {
        "null", "guard-skip", "AttributeError", "'NoneType' object", "«a.close»()\n", {NONE_AT("a")}, ""};
    static const Row loose = {
        "type", "guard-skip", "TypeError", "list", "t[0] = «a - 1»\n", {{"a", VALUE_LIST, "[1]", "list", NULL}}, NULL};
    const Row *const both[] = {&exact, &loose};
    for (size_t i = 0; i < COUNT(both); i++) {
        Candidates candidates = propose(both[i], lay_out(both[i]));
        size_t found = 0;
        while (found < candidates.count && strcmp(candidates.items[found].family, both[i]->family) != 0)
            found++;
        assert_true(found < candidates.count);
        assert_int_equal(candidates.items[found].confined, both[i] == &exact);
    }
}

/* A source may have been edited, or use syntax that the grammar lacks, so a span can point anywhere. */
TEST(any_span_of_a_broken_source_gives_edits_within_it) {
    for (const Row *row = rows; row < rows + COUNT(rows); row++) {
        Frame frame = lay_out(row);
        Str source = get_file("job.py");
        source = str_copy(arena, str_slice(source, 0, frame.span.end - 1));
        put_file("job.py", source.data);
        for (size_t start = 0; start < source.len + 2; start++) {
            frame.span = (Span){start, start + start % 7};
            Candidates candidates = propose(row, frame);
            for (size_t i = 0; i < candidates.count; i++)
                assert_true(
                    span_contains((Span){0, source.len}, candidates.items[i].patch.items[0].edits.items[0].span));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(each_family_proposes_its_patch),
        CASE(every_proposal_parses),
        CASE(only_an_exact_guard_is_confined),
        CASE(any_span_of_a_broken_source_gives_edits_within_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
