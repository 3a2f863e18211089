#include "base/seclusion.h"

#include "base/path.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The last four are replaced by the sandbox. */
static const char *const system_folders[] = {"usr", "bin", "sbin", "lib", "lib32", "lib64", "libx32", "etc",
                                             "nix", "gnu", "snap", "sys", "proc",  "dev",   "run",    "tmp"};
static const char *const plain_variables[] = {"HOME=*", "USER=*", "LOGNAME=*", "LANG=*", "LANGUAGE=*", "LC_*", "TZ=*"};
static const char *const tool_variables[] = {"PATH=*",         "LD_LIBRARY_PATH=*", "CC=*",        "CFLAGS=*",
                                             "LDFLAGS=*",      "CLASSPATH=*",       "JAVA_HOME=*", "SWI_HOME_DIR=*",
                                             "VIRTUAL_ENV=*",  "CONDA_PREFIX=*",    "PYTHON*",     "PYENV_ROOT=*",
                                             "PYENV_VERSION=*"};

static bool matches_any(const char *const *globs, size_t count, const char *text) {
    for (size_t i = 0; i < count; i++)
        if (fnmatch(globs[i], text, 0) == 0)
            return true;
    return false;
}

bool seclusion_keeps_folder(const char *name) {
    return name_index(system_folders, COUNT(system_folders), name) >= 0;
}

bool seclusion_keeps_variable(const char *variable) {
    return matches_any(plain_variables, COUNT(plain_variables), variable) ||
           matches_any(tool_variables, COUNT(tool_variables), variable);
}

static bool is_visible_anyway(Arena *arena, const char *path) {
    Str rest = str_skip(str_from(path), 1);
    const char *top = str_copy(arena, str_cut(&rest, '/')).data;
    bool is_replaced = strcmp(top, "tmp") == 0 || strcmp(top, "run") == 0;
    return seclusion_keeps_folder(top) && !(is_replaced && rest.len);
}

/* A whole home is never a tool. */
static void show(Arena *arena, Seclusion *seclusion, const char *path) {
    const char *resolved = path[0] == '/' ? path_resolve(arena, path) : NULL;
    const char *home = getenv("HOME") ? path_resolve(arena, getenv("HOME")) : NULL;
    if (!resolved || (home && path_within(home, resolved)) || strcmp(resolved, "/") == 0)
        return;
    if (!is_visible_anyway(arena, path) || !is_visible_anyway(arena, resolved))
        strings_add_once(arena, &seclusion->shown, path);
}

void seclusion_show_named(Arena *arena, Seclusion *seclusion, const char *text) {
    static const char separators[] = ":=,; \t\n\"'()[]*";
    show(arena, seclusion, text);
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        Str word = {text, strcspn(text, separators)};
        text += word.len;
        bool is_after_a_flag = word.len > 2 && word.data[0] == '-' && word.data[2] == '/';
        show(arena, seclusion, str_copy(arena, str_skip(word, is_after_a_flag ? 2 : 0)).data);
    }
}

/* An environment, a JDK or a manager of versions is shown whole. Any other prefix may hold more than tools. */
static void show_installation(Arena *arena, Seclusion *seclusion, const char *programs) {
    static const char *const marks[] = {"pyvenv.cfg", "conda-meta", "shims", "lib/jrt-fs.jar", "bin/m2.conf"};
    static const char *const parts[] = {"lib", "lib64", "libexec", "include"};
    const char *prefix = path_folder(arena, programs);
    show(arena, seclusion, programs);
    for (size_t i = 0; i < COUNT(marks); i++)
        if (path_exists(path_join(arena, prefix, marks[i])))
            show(arena, seclusion, prefix);
    for (size_t i = 0; i < COUNT(parts); i++)
        show(arena, seclusion, path_join(arena, prefix, parts[i]));
}

/* A script's own folder may be the teacher's, so only a folder of programs counts. */
static void show_program(Arena *arena, Seclusion *seclusion, const char *path) {
    show(arena, seclusion, path);
    if (strcmp(path_base(path_folder(arena, path)), "bin") == 0)
        show_installation(arena, seclusion, path_folder(arena, path));
}

void seclusion_show_tools(Arena *arena, Seclusion *seclusion, const char *program) {
    for (char **variable = environ; *variable; variable++)
        if (matches_any(tool_variables, COUNT(tool_variables), *variable))
            seclusion_show_named(arena, seclusion, *variable);
    for (Str rest = str_from(getenv("PATH") ? getenv("PATH") : ""); rest.len;)
        show_installation(arena, seclusion, str_copy(arena, str_cut(&rest, ':')).data);
    /* An environment's programs are links to, or scripts for, an interpreter that lies elsewhere. */
    const char *found = program ? path_find_program(arena, program) : NULL;
    const char *beside = found ? path_join(arena, path_folder(arena, found), "python3") : NULL;
    const char *programs[] = {found,
                              beside,
                              path_find_program(arena, "python3"),
                              path_find_program(arena, "cc"),
                              path_find_program(arena, "java"),
                              path_find_program(arena, "swipl")};
    for (size_t i = 0; i < COUNT(programs); i++) {
        const char *resolved = programs[i] && programs[i][0] == '/' ? path_resolve(arena, programs[i]) : NULL;
        if (resolved) {
            show_program(arena, seclusion, programs[i]);
            show_program(arena, seclusion, resolved);
        }
    }
}
