#include "cli/editor.h"

#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* The shell command in $VISUAL or $EDITOR, or NULL. */
static const char *editor_command(void) {
    static const char *const variables[] = {"VISUAL", "EDITOR"};
    for (size_t i = 0; i < COUNT(variables); i++) {
        const char *command = getenv(variables[i]);
        if (command && command[0])
            return command;
    }
    return NULL;
}

/* Any other editor might take +12 for the name of a file. */
static bool takes_line_number(Arena *arena, const char *command) {
    static const char *const names[] = {"vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "kak", "joe"};
    Str words = str_from(command);
    const char *program = str_copy(arena, str_cut(&words, ' ')).data;
    return name_index(names, COUNT(names), path_base(program)) >= 0;
}

static _Noreturn void become_editor(int terminal, const char *script) {
    proc_reset_signals();
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        dup2(terminal, fd);
    execl("/bin/sh", "sh", "-c", script, (char *)NULL);
    _exit(EXIT_FAILURE);
}

bool editor_run(Arena *arena, int terminal, const char *path, long line, Error *err) {
    const char *command = editor_command();
    if (!command)
        return error_set(err, "neither $VISUAL nor $EDITOR is set");
    const char *place = takes_line_number(arena, command) ? str_format(arena, " +%ld", line) : "";
    const char *script = str_format(arena, "%s%s %s", command, place, text_shell_word(arena, path));
    pid_t child = fork();
    if (child < 0)
        return error_errno(err, errno, "cannot start the editor");
    if (child == 0)
        become_editor(terminal, script);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return status == 0 || error_set(err, "the editor (%s) failed", command);
}
