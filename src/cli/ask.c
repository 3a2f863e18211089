#include "cli/ask.h"

#include "base/path.h"
#include "cli/editor.h"
#include "report/held.h"
#include "report/page.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

static Buf new_page(const Dialogue *dialogue) {
    return (Buf){.arena = dialogue->hold->session->arena};
}

static void say(const Dialogue *dialogue, const char *text) {
    Buf page = new_page(dialogue);
    page_line(&page, "%s", text);
    terminal_write(dialogue->terminal, &page);
}

void ask_again(const Dialogue *dialogue) {
    Buf page = new_page(dialogue);
    size_t choices = dialogue->hold->choices.count;
    if (dialogue->is_confirming) {
        buf_add_text(&page, "Go on with it anyway? [y/N] ");
    } else {
        if (choices == 1)
            buf_add_text(&page, "[1] go on with that choice, ");
        else if (choices > 1)
            buf_format(&page, "[1-%zu] go on with that choice, ", choices);
        buf_add_text(&page, "[e] edit, [Enter] go on with your edit, [c] let it crash\ndarn> ");
    }
    terminal_take(dialogue->terminal);
    terminal_write(dialogue->terminal, &page);
}

void ask_begin(Dialogue *dialogue) {
    Buf page = new_page(dialogue);
    report_question(&page, dialogue->hold);
    terminal_take(dialogue->terminal);
    terminal_write(dialogue->terminal, &page);
    ask_again(dialogue);
}

static void try_wish(Dialogue *dialogue, Wish wish) {
    HoldAnswer answer = hold_try(dialogue->hold, wish);
    if (!dialogue->hold->session->is_waiting)
        return;
    dialogue->wish = wish;
    dialogue->is_confirming = answer.kind == ANSWER_UNACCEPTED;
    Buf page = new_page(dialogue);
    report_refusal(&page, &answer);
    terminal_write(dialogue->terminal, &page);
}

static void edit(Dialogue *dialogue) {
    const Session *session = dialogue->hold->session;
    const CrashSummary *crash = &dialogue->hold->record.crash;
    const char *path = path_join(session->arena, session->settings.project.root, crash->file ? crash->file : ".");
    Error err;
    if (editor_run(session->arena, dialogue->terminal->fd, path, crash->line, &err))
        try_wish(dialogue, (Wish){.choice = CHOICE_EDIT});
    else
        say(dialogue, str_format(session->arena, "darn: %s; edit %s elsewhere, then press Enter", err.text, path));
}

static bool means(const char *line, const char *letter, const char *word) {
    return strcasecmp(line, letter) == 0 || strcasecmp(line, word) == 0;
}

/* 0 unless the line is a number and nothing else. */
static long number_in(const char *line) {
    char *end = NULL;
    long number = strtol(line, &end, 10);
    return isdigit((unsigned char)line[0]) && !*end ? number : 0;
}

static void act_on(Dialogue *dialogue, const char *line) {
    if (means(line, "c", "crash")) {
        hold_let_crash(dialogue->hold, "you let it crash");
    } else if (dialogue->is_confirming) {
        dialogue->is_confirming = false;
        if (means(line, "y", "yes"))
            try_wish(dialogue, (Wish){.choice = dialogue->wish.choice, .accepts_changes = true});
    } else if (means(line, "e", "edit")) {
        edit(dialogue);
    } else if (!line[0]) {
        try_wish(dialogue, (Wish){.choice = CHOICE_EDIT});
    } else if (number_in(line)) {
        try_wish(dialogue, (Wish){.choice = number_in(line)});
    } else {
        say(dialogue, "darn: that is not one of the answers");
    }
}

void ask_hear(Dialogue *dialogue) {
    const Session *session = dialogue->hold->session;
    const char *line = terminal_read_line(session->arena, dialogue->terminal);
    if (!line)
        say(dialogue, "");
    act_on(dialogue, line ? line : "crash");
    if (session->is_waiting)
        ask_again(dialogue);
}
