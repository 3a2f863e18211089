/* flags.h: the one table of flags, which feeds the parser, the help and the DARN_* variables. */
#pragma once

#include "batch/hooks.h"
#include "batch/roll.h"
#include "issue/issue.h"
#include "live/settings.h"
#include "report/documents.h"
#include "report/hint.h"
#include "suite/mending.h"

/* A command takes the flags of the groups that it names. */
typedef enum {
    FLAGS_RUN = 1 << 0,
    FLAGS_STORE = 1 << 1,
    FLAGS_JSON = 1 << 2,
    FLAGS_RESUME = 1 << 3,
    FLAGS_SHOW = 1 << 4,
    FLAGS_TESTS = 1 << 5,
    FLAGS_FIX = 1 << 6,
    FLAGS_DOCTOR = 1 << 7,
    FLAGS_TRACE = 1 << 8,
    FLAGS_MCP = 1 << 9,
    FLAGS_TRAIN = 1 << 10,
    FLAGS_SUBMISSIONS = 1 << 11,
    FLAGS_BATCH = 1 << 12,
    FLAGS_HOOK = 1 << 13,
    FLAGS_REPORT = 1 << 14,
    FLAGS_MODEL = FLAGS_RUN | FLAGS_TESTS,
} FlagGroup;

typedef struct {
    const char *session, *input; /* either may be NULL */
    int64_t timeout_ms, idle_ms; /* the first is 0 unless it is given */
    long most_calls, most_bytes;
} TraceOptions;

typedef struct {
    const char *file;          /* "-" for stdin; NULL unless there is a report */
    const char *tasks, *repos; /* in its place, a file of many; and where their repositories are, or NULL */
    Strings places;            /* each --at, as written */
    IssueSettings settings;    /* only what its own flags say */
} IssueOptions;

typedef struct {
    const Language *language; /* or NULL */
    float rate;               /* 0 unless it is given */
    bool is_only_likelihood;
} TrainOptions;

/* Each text may be NULL, and each path is resolved. */
typedef struct {
    bool has_many_projects;   /* the command is one that takes submissions */
    const char *cases_within; /* a --cases that is not here, and so is each submission's own */
    Intake intake;
    const char *tests;
    bool is_trusted;
    Strings shown;
    const char *out, *documents[FORMAT_COUNT];
    Format format;
    Shard shard;
    bool uses_slurm;
    long shards; /* 0 unless it is given */
    HookKind hook;
    bool blocks;
} BatchOptions;

typedef struct {
    Settings settings;       /* with its paths resolved, but no root, engine or candidates yet */
    const char *here;        /* the current folder, resolved, once the root is known */
    Strings candidates;      /* as written */
    MendingSettings tests;   /* only what its own flags say */
    const char *needs_model; /* a flag that named a part which asks one; or NULL */
    IssueOptions issue;
    TraceOptions trace;
    TrainOptions train;
    BatchOptions batch;
    bool is_off;
    bool apply;
    HintLevel hint;
    long choice; /* 0 for none */
    bool accept, crash, test, transcript;
    bool json, help;
    Strings operands; /* followed by a NULL that is not counted */
    size_t operands_before_dashes;
    NamedTexts given; /* each flag and its value, as written or from a variable */
} Options;

typedef bool FlagSetter(Arena *arena, Options *options, const char *value, Error *err);

typedef struct {
    const char *name;
    const char *placeholder; /* NULL for a switch */
    unsigned group;          /* a set of FlagGroup */
    FlagSetter *set;
    const char *help;
} Flag;

extern const Flag flag_table[];
extern const size_t flag_count;

Options flags_default_options(Arena *arena);
bool flags_has(const Options *options, const char *name);
/* The --budget, or else the default for a search with a model, or else `usual_ms`. */
int64_t flags_budget_ms(const Options *options, int64_t usual_ms);
/* Moves each --candidate into the settings, once the root is known. */
bool flags_read_candidates(Arena *arena, Options *options, Error *err);
