#include "filter.h"

#include "gate.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#if defined(__x86_64__)
#define ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined(__aarch64__)
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#else
#error "darn's sandbox knows x86-64 and arm64"
#endif

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { MAX_INSTRUCTIONS = 512, PASS_ARGUMENT = 5 };
enum { NEW_NAMESPACES = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS };

// clang-format off
/* These ask about the world, or change only this process. */
static const int harmless[] = {
    SYS_futex, SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise,
    SYS_rt_sigreturn, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_sigaltstack, SYS_restart_syscall,
    SYS_exit, SYS_exit_group, SYS_wait4, SYS_timer_create, SYS_timer_settime, SYS_setitimer, SYS_getitimer,
    SYS_gettid, SYS_getppid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getgroups,
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times, SYS_getrusage, SYS_getrandom,
    SYS_uname, SYS_sysinfo, SYS_sched_getaffinity, SYS_sched_yield, SYS_getrlimit,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getcwd, SYS_getdents64,
#ifdef __x86_64__
    SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_time, SYS_alarm,
#endif
};

/* These need the pass. Every descriptor that they can reach is private to the fork, but for its channel. */
static const int gated[] = {
    SYS_read, SYS_write, SYS_pread64, SYS_pwrite64, SYS_readv, SYS_lseek, SYS_close, SYS_ftruncate,
    SYS_dup, SYS_dup3, SYS_memfd_create, SYS_ppoll, SYS_chdir, SYS_fchdir,
};

/* A replay's journal stands in for the world. What is left is the C library's own work, and threads. */
static const int for_replays[] = {
    SYS_writev, SYS_getpid, SYS_nanosleep, SYS_clock_nanosleep, SYS_set_robust_list, SYS_rseq, SYS_mbind,
};
// clang-format on

/* A call that is allowed only if `argument & mask == value`. */
typedef struct {
    int number, argument;
    uint32_t mask, value;
    bool needs_pass;
} Condition;

static const Condition conditions[] = {
    {SYS_openat, 2, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY, true},
    {SYS_socketpair, 1, 0xF, SOCK_STREAM, true},
    {SYS_clone, 0, UINT32_MAX, 0, false},
    {SYS_prlimit64, 0, UINT32_MAX, 0, true},
    {SYS_fcntl, 1, UINT32_MAX, F_GETFD, false},
    {SYS_fcntl, 1, UINT32_MAX, F_SETFD, false},
    {SYS_fcntl, 1, UINT32_MAX, F_GETFL, false},
    {SYS_fcntl, 1, UINT32_MAX, F_SETFL, true},
    {SYS_fcntl, 1, UINT32_MAX, F_DUPFD_CLOEXEC, true},
};

static struct sock_filter program[MAX_INSTRUCTIONS];
static unsigned short length;

static void emit(unsigned short operation, uint32_t value) {
    program[length++] = (struct sock_filter){operation, 0, 0, value};
}

static void load(size_t offset) {
    emit(BPF_LD | BPF_W | BPF_ABS, (uint32_t)offset);
}

static void load_argument(int index) {
    load(offsetof(struct seccomp_data, args) + sizeof(uint64_t) * (size_t)index);
}

static void skip_unless_equal(uint32_t value, int instructions) {
    program[length++] = (struct sock_filter){BPF_JMP | BPF_JEQ | BPF_K, 0, (unsigned char)instructions, value};
}

static void allow_if(const Condition *condition) {
    int pass_check = condition->needs_pass ? 2 : 0;
    load(offsetof(struct seccomp_data, nr));
    skip_unless_equal((uint32_t)condition->number, 4 + pass_check);
    load_argument(condition->argument);
    emit(BPF_ALU | BPF_AND | BPF_K, condition->mask);
    skip_unless_equal(condition->value, 1 + pass_check);
    if (condition->needs_pass) {
        load_argument(PASS_ARGUMENT);
        skip_unless_equal(GATE_PASS, 1);
    }
    emit(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
}

static void allow_all(const int *numbers, size_t count) {
    load(offsetof(struct seccomp_data, nr));
    for (size_t i = 0; i < count; i++) {
        skip_unless_equal((uint32_t)numbers[i], 1);
        emit(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    }
}

static void begin(void) {
    load(offsetof(struct seccomp_data, arch));
    program[length++] = (struct sock_filter){BPF_JMP | BPF_JEQ | BPF_K, 1, 0, ARCHITECTURE};
    emit(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS);
    allow_all(harmless, COUNT(harmless));
}

static bool install(uint32_t otherwise) {
    emit(BPF_RET | BPF_K, otherwise);
    struct sock_fprog filter = {.len = length, .filter = program};
    /* Without SPEC_ALLOW, older kernels slow the whole process down with mitigations. */
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter) == 0;
}

bool filter_install(void) {
    begin();
    for (size_t i = 0; i < COUNT(gated); i++)
        allow_if(&(Condition){.number = gated[i], .argument = PASS_ARGUMENT, .mask = UINT32_MAX, .value = GATE_PASS});
    for (size_t i = 0; i < COUNT(conditions); i++)
        allow_if(&conditions[i]);
    return install(SECCOMP_RET_TRAP);
}

bool filter_install_for_replay(void) {
    begin();
    allow_all(gated, COUNT(gated));
    allow_all(for_replays, COUNT(for_replays));
    for (size_t i = 0; i < COUNT(conditions); i++) {
        Condition condition = conditions[i];
        condition.needs_pass = false;
        if (condition.number == SYS_clone)
            condition.mask = NEW_NAMESPACES;
        allow_if(&condition);
    }
    load(offsetof(struct seccomp_data, nr));
    skip_unless_equal(SYS_clone3, 1);
    emit(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS); /* the C library then falls back on clone */
    return install(SECCOMP_RET_ERRNO | EPERM);
}
