#include "mcp/tool_run.h"

#include "base/file.h"
#include "base/proc.h"
#include "base/text.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_OF_AN_ERROR = 2, NOTICE_BYTES = 100 };

/* Its replies are read as text, whatever the user's variables say. */
static _Noreturn void become_darn(const ToolCall *call, int input, const ToolRun *run) {
    proc_reset_signals();
    unsetenv("DARN_JSON");
    unsetenv("DARN_APPLY");
    if (dup2(input, STDIN_FILENO) >= 0 && dup2(run->output, STDOUT_FILENO) >= 0 &&
        dup2(run->errors, STDERR_FILENO) >= 0 && chdir(call->folder) == 0)
        execv(call->words.items[0], (char *const *)call->words.items);
    perror("darn: cannot run the tool");
    _exit(STATUS_OF_AN_ERROR);
}

static void release(ToolRun *run) {
    close(run->output);
    close(run->errors);
    *run = (ToolRun){0};
}

/* A signal that came before the child has let go of the server's handlers would be lost. */
static pid_t fork_with_signals_blocked(void) {
    sigset_t all, usual;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &usual);
    pid_t pid = fork();
    if (pid != 0)
        sigprocmask(SIG_SETMASK, &usual, NULL);
    return pid;
}

bool tool_run_start(const ToolCall *call, ToolRun *out, Error *err) {
    int input = file_in_memory(call->input);
    *out = (ToolRun){
        .pid = -1, .output = memfd_create("output", MFD_CLOEXEC), .errors = memfd_create("errors", MFD_CLOEXEC)};
    if (input >= 0 && out->output >= 0 && out->errors >= 0)
        out->pid = fork_with_signals_blocked();
    if (out->pid == 0)
        become_darn(call, input, out);
    int cause = errno;
    if (input >= 0)
        close(input);
    if (out->pid > 0)
        return true;
    release(out);
    return error_errno(err, cause, "cannot run the tool");
}

static void add_file(Buf *text, int descriptor) {
    Str bytes;
    Error ignored;
    if (file_read(text->arena, str_format(text->arena, "/proc/self/fd/%d", descriptor), &bytes, &ignored))
        buf_add(text, bytes);
}

static const char *capped(Arena *arena, Str text, size_t most_bytes) {
    if (text.len <= most_bytes)
        return text_valid(arena, text);
    size_t half = (most_bytes - NOTICE_BYTES) / 2;
    return str_format(arena, "%s\n[%zu bytes are left out here; 'darn mcp --max-bytes' allows more]\n%s",
                      text_valid(arena, str_slice(text, 0, half)), text.len - 2 * half,
                      text_valid(arena, str_skip(text, text.len - half)));
}

bool tool_run_finish(Arena *arena, ToolRun *run, bool waits, size_t most_bytes, const char **text, bool *has_failed) {
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(run->pid, &status, waits ? 0 : WNOHANG)) == 0)
        return false;
    Buf printed = {.arena = arena};
    add_file(&printed, run->output);
    add_file(&printed, run->errors);
    if (WIFSIGNALED(status))
        buf_format(&printed, "darn was killed by signal %d\n", WTERMSIG(status));
    *text = capped(arena, buf_str(&printed), most_bytes);
    *has_failed = !WIFEXITED(status) || WEXITSTATUS(status) >= STATUS_OF_AN_ERROR;
    release(run);
    return true;
}
