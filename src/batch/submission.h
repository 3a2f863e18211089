/* submission.h: what a batch is to judge, from a folder, a range of commits or a file of jobs. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *name;      /* valid UTF-8, and no other's */
    const char *path;      /* a folder, a repository or a single file */
    const char *place;     /* that path as a report gives it; NULL if there is only the one repository */
    const char *commit;    /* of that repository; or NULL */
    const char *file_name; /* what that single file is called in the project; or NULL */
    Strings words;         /* a job's own flags, and then perhaps "--" and its command */
    const char *trouble;   /* why it cannot be judged; or NULL */
} Submission;
typedef LIST(Submission) Submissions;

typedef struct {
    const char *path;      /* resolved: a folder, or a file of jobs */
    const char *commits;   /* a range, which makes the folder one repository; or NULL */
    const char *file_name; /* makes each file in the folder a submission; or NULL */
    Strings others;        /* paths in the folder that are no submissions */
    bool is_trusted;
} Intake;

/* By name, oldest first, or in the file's order. False if there is none. */
bool submissions_list(Arena *arena, const Intake *intake, Submissions *out, Error *err);
/* `revision` is anything that git takes. */
Submission submission_at(Arena *arena, const char *repository, const char *revision);
