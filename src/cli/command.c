#include "cli/command.h"

const Command *const all_commands[] = {
    &cmd_run,    &cmd_resume, &cmd_suspend, &cmd_fix,    &cmd_locate,     &cmd_batch,  &cmd_hook,
    &cmd_train,  &cmd_trace,  &cmd_mcp,     &cmd_log,    &cmd_show,       &cmd_report, &cmd_apply,
    &cmd_revert, &cmd_forget, &cmd_doctor,  &cmd_manual, &cmd_completion, &cmd_engine, NULL};
