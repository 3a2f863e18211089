#include "cli/terminal.h"

#include "base/file.h"
#include "report/colour.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { CTRL_C = 3, MAX_LINE_BYTES = 4096 /* the most that Linux lets be typed on one line */ };

bool terminal_is_attended(void) {
    return isatty(STDERR_FILENO) && tcgetpgrp(STDIN_FILENO) == getpgrp();
}

Terminal terminal_open(void) {
    return (Terminal){.fd = open("/dev/tty", O_RDWR | O_CLOEXEC)};
}

bool terminal_is_ours(const Terminal *terminal) {
    return tcgetpgrp(terminal->fd) == getpgrp();
}

void terminal_close(Terminal *terminal) {
    /* If the program has died, the shell may have the terminal by now, in modes of its own. */
    if (terminal->is_taken && terminal_is_ours(terminal))
        tcsetattr(terminal->fd, TCSANOW, &terminal->program_modes);
    if (terminal->fd >= 0)
        close(terminal->fd);
    *terminal = (Terminal){.fd = -1};
}

/* /dev/tty is one file for every terminal, so each login session locks a byte of its own. */
bool terminal_claim(const Terminal *terminal) {
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = getsid(0), .l_len = 1};
    return fcntl(terminal->fd, F_SETLK, &lock) == 0 || (errno != EAGAIN && errno != EACCES);
}

const char *terminal_obstacle(const Terminal *terminal) {
    if (!terminal_is_ours(terminal))
        return "the program is in the background";
    int typed = 0;
    if (ioctl(terminal->fd, FIONREAD, &typed) == 0 && typed > 0)
        return "what has been typed ahead belongs to the program";
    return NULL;
}

void terminal_take(Terminal *terminal) {
    if (!terminal->is_taken && tcgetattr(terminal->fd, &terminal->program_modes) != 0)
        return;
    terminal->is_taken = true;
    struct termios modes = terminal->program_modes;
    modes.c_iflag |= ICRNL;
    modes.c_oflag |= OPOST | ONLCR;
    modes.c_lflag |= ICANON | ECHO | ECHOE;
    modes.c_cc[VINTR] = _POSIX_VDISABLE;
    modes.c_cc[VEOL] = CTRL_C;
    tcsetattr(terminal->fd, TCSANOW, &modes);
}

void terminal_write(const Terminal *terminal, const Buf *page) {
    file_write_all(terminal->fd, colour_page(page->arena, buf_str(page), terminal->fd));
}

const char *terminal_read_line(Arena *arena, const Terminal *terminal) {
    char bytes[MAX_LINE_BYTES];
    ssize_t got = TEMP_FAILURE_RETRY(read(terminal->fd, bytes, sizeof bytes));
    if (got <= 0 || bytes[got - 1] == CTRL_C)
        return NULL;
    return str_copy(arena, str_trim((Str){bytes, (size_t)got})).data;
}
