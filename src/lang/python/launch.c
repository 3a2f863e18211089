/* Getting the runtime into Python, and seeing beforehand the commands that would keep it out. */
#include "base/path.h"
#include "lang/python/python.h"
#include "probe/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SHEBANG_BYTES = 256 }; /* as much as Linux reads */

typedef struct {
    char blocking_flag; /* I, E or S, or 0 */
    const char *script; /* NULL for -c, -m and stdin */
} Invocation;

static bool is_python(const char *program) {
    const char *name = path_base(program);
    if (!str_starts(str_from(name), "python"))
        return false;
    const char *version = name + strlen("python");
    return version[strspn(version, "0123456789.dmt")] == '\0';
}

/* The command that `env` would run, if that is what this is. */
static const char *const *skip_env(const char *const *words) {
    if (!words[0] || strcmp(path_base(words[0]), "env") != 0)
        return words;
    do
        words++;
    while (*words && ((*words)[0] == '-' || strchr(*words, '=')));
    return words;
}

/* Reads one word of short options. Gives the number of words used, or 0 where Python's own options end. */
static int read_short_options(const char *word, Invocation *invocation) {
    for (const char *letter = word + 1; *letter; letter++) {
        if (strchr("IES", *letter) && !invocation->blocking_flag)
            invocation->blocking_flag = *letter;
        if (strchr("cm", *letter))
            return 0;
        if (strchr("WX", *letter))
            return letter[1] ? 1 : 2;
    }
    return word[1] ? 1 : 0;
}

static Invocation read_invocation(const char *const *arguments) {
    Invocation invocation = {0};
    while (*arguments && (*arguments)[0] == '-') {
        const char *word = *arguments;
        if (strcmp(word, "--") == 0) {
            arguments++;
            break;
        }
        int used = strcmp(word, "--check-hash-based-pycs") == 0 ? 2 : 1;
        if (word[1] != '-')
            used = read_short_options(word, &invocation);
        if (used == 0 || !arguments[used - 1])
            return invocation;
        arguments += used;
    }
    invocation.script = *arguments;
    return invocation;
}

/* The words after a script's "#!", then NULL. */
static const char *const *read_shebang(Arena *arena, const char *path) {
    char *head = ARENA_NEW(arena, char, SHEBANG_BYTES + 1);
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    bool is_script = fd >= 0 && read(fd, head, SHEBANG_BYTES) > 2 && head[0] == '#' && head[1] == '!';
    if (fd >= 0)
        close(fd);

    Strings words = {0};
    head[strcspn(head, "\r\n")] = '\0';
    for (char *rest = is_script ? head + 2 : NULL; rest;) {
        const char *word = strsep(&rest, " \t");
        if (word[0])
            LIST_PUSH(arena, &words, word);
    }
    LIST_PUSH(arena, &words, NULL);
    return words.items;
}

static const char *shebang_obstacle(Arena *arena, const char *program) {
    const char *const *words = skip_env(read_shebang(arena, path_find_program(arena, program)));
    if (!words[0] || !is_python(words[0]))
        return NULL;
    char flag = read_invocation(words + 1).blocking_flag;
    return flag ? str_format(arena, "Python's -%c, in the #! line of '%s', keeps darn out", flag, program) : NULL;
}

static const char *python_obstacle(Arena *arena, const Project *project, const char *const *command) {
    command = skip_env(command);
    if (!command[0])
        return NULL;
    if (!is_python(command[0]))
        return shebang_obstacle(arena, command[0]);

    Invocation invocation = read_invocation(command + 1);
    if (invocation.blocking_flag)
        return str_format(arena, "Python's -%c keeps darn out", invocation.blocking_flag);
    const char *script = invocation.script ? path_resolve(arena, invocation.script) : NULL;
    if (script && !project_owns(project, script))
        return str_format(arena, "'%s' is outside the project (%s) and every --include", invocation.script,
                          project->root);
    return NULL;
}

/* `search_path` without the entries of an enclosing `darn run`, each remaining one preceded by a colon. */
static const char *other_entries(Arena *arena, const char *search_path) {
    Buf kept = {.arena = arena};
    for (Str rest = str_from(str_format(arena, "%s:", search_path)); rest.len;) {
        Str entry = str_cut(&rest, ':');
        if (!str_ends(entry, "/runtime/python/boot"))
            buf_format(&kept, ":%.*s", STR_ARGS(entry));
    }
    return buf_str(&kept).data;
}

bool python_is_command(Arena *arena, const char *const *command) {
    command = skip_env(command);
    if (!command[0] || is_python(command[0]))
        return command[0] != NULL;
    const char *const *words = skip_env(read_shebang(arena, path_find_program(arena, command[0])));
    return words[0] && is_python(words[0]);
}

const char *python_search_path(Arena *arena, const char *runtimes) {
    const char *boot = path_join(arena, runtimes, "python/boot");
    /* An empty PYTHONPATH counts as unset, but an empty entry would mean the current folder. */
    const char *old = getenv("PYTHONPATH");
    return strchr(boot, ':') ? NULL : str_format(arena, "%s%s", boot, old && old[0] ? other_entries(arena, old) : "");
}

static bool python_attach(Arena *arena, const char *runtimes, Error *err) {
    const char *search_path = python_search_path(arena, runtimes);
    if (!search_path)
        return error_set(err, "PYTHONPATH cannot name '%s', which has a colon in it", runtimes);
    if (setenv("PYTHONPATH", search_path, 1) != 0)
        return error_errno(err, errno, "cannot set PYTHONPATH");
    return true;
}

static bool python_trace(Arena *arena, const char *runtimes, const char *setting, Strings *out, Error *err) {
    const char *preloaded = getenv("LD_PRELOAD");
    if (strpbrk(runtimes, ": "))
        return error_set(err, "LD_PRELOAD cannot name '%s', which has a colon or a space in it", runtimes);
    LIST_PUSH(arena, out, str_format(arena, "PYTHONPATH=%s", python_search_path(arena, runtimes)));
    LIST_PUSH(arena, out,
              str_format(arena, "LD_PRELOAD=%s %s/python/journal.so", preloaded ? preloaded : "", runtimes));
    const char *sanitizing = getenv("ASAN_OPTIONS"); /* a child that has ASan would refuse to start */
    LIST_PUSH(arena, out, str_format(arena, "ASAN_OPTIONS=verify_asan_link_order=0:%s", sanitizing ? sanitizing : ""));
    LIST_PUSH(arena, out, str_format(arena, RECORDING_VARIABLE "=%s", setting));
    return true;
}

const LiveSupport python_live = {
    .obstacle = python_obstacle,
    .attach = python_attach,
    .alarm = python_alarm,
    .trace = python_trace,
    .interpreter = "python3",
    .selftest = "python/boot/selftest.py",
};
