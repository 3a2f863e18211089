#include "cli/progress.h"

#include "base/clock.h"
#include "report/colour.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { REDRAW_MS = 100, PLAIN_REPEAT_MS = 10000, USUAL_COLUMNS = 80 };
static const char ERASE_LINE[] = "\r\033[K";

static int columns(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_COLUMNS;
}

static void tell(void *self, const char *stage, const char *detail) {
    ProgressLine *line = self;
    int64_t now = clock_now_ms();
    bool is_new = !line->stage || strcmp(stage, line->stage) != 0;
    if (!is_new && now < line->drawn_ms + (line->is_terminal ? REDRAW_MS : PLAIN_REPEAT_MS))
        return;
    line->stage = stage;
    line->drawn_ms = now;
    char text[256];
    char budget[32] = "";
    if (line->budget_ms)
        snprintf(budget, sizeof budget, " of %gs", (double)line->budget_ms / 1000);
    snprintf(text, sizeof text, "darn: %s  %s%s%" PRId64 "s%s", stage, detail ? detail : "", detail ? "  " : "",
             (now - line->start_ms) / 1000, budget);
    if (line->is_terminal)
        fprintf(stderr, "%s%.*s", ERASE_LINE, columns() - 1, text);
    else
        fprintf(stderr, "%s\n", text);
}

Listener progress_begin(ProgressLine *line, int64_t budget_ms) {
    *line = (ProgressLine){.start_ms = clock_now_ms(), .budget_ms = budget_ms};
    line->is_terminal = colour_can_steer(STDERR_FILENO);
    return (Listener){line, tell};
}

void progress_end(const ProgressLine *line) {
    if (line->is_terminal && line->stage)
        fputs(ERASE_LINE, stderr);
}
