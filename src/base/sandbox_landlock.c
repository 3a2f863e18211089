/* The sandbox where namespaces are forbidden: Landlock limits writing, and seccomp takes sockets away. */
#include "base/sandbox_walls.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __aarch64__
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#else
#define ARCHITECTURE AUDIT_ARCH_X86_64
#endif

/* From linux/landlock.h, which a machine may have in an older form than its kernel. */
enum { CALL_IO_URING_SETUP = 425, CALL_CREATE_RULESET = 444, CALL_ADD_RULE = 445, CALL_RESTRICT_SELF = 446 };
enum { ASK_VERSION = 1, RULE_PATH_BENEATH = 1, SCOPE_SIGNALS = 2, X32_CALLS = 0x40000000 };
enum { MAY_WRITE = 1 << 1, MAY_MAKE_AND_REMOVE = 0x1ff0, MAY_MOVE = 1 << 13, MAY_TRUNCATE = 1 << 14 };
enum { VERSION_WITH_MOVE = 2, VERSION_WITH_TRUNCATE = 3, VERSION_WITH_SCOPES = 6 };
typedef struct {
    uint64_t files, network, scopes;
} Ruleset;
typedef struct __attribute__((packed)) {
    uint64_t allowed;
    int32_t folder;
} PathRule;

static bool allow(int ruleset, const char *path, uint64_t rights) {
    PathRule rule = {rights, open(path, O_PATH | O_CLOEXEC)};
    bool ok = rule.folder >= 0 && syscall(CALL_ADD_RULE, ruleset, RULE_PATH_BENEATH, &rule, 0) == 0;
    if (rule.folder >= 0)
        close(rule.folder);
    return ok;
}

static bool limit_writing(const Sandbox *sandbox) {
    long version = syscall(CALL_CREATE_RULESET, NULL, 0, ASK_VERSION);
    if (version < 0)
        return false;
    Ruleset rules = {.files = MAY_WRITE | MAY_MAKE_AND_REMOVE};
    rules.files |= version >= VERSION_WITH_MOVE ? MAY_MOVE : 0;
    rules.files |= version >= VERSION_WITH_TRUNCATE ? MAY_TRUNCATE : 0;
    rules.scopes = version >= VERSION_WITH_SCOPES ? SCOPE_SIGNALS : 0;
    int ruleset = (int)syscall(CALL_CREATE_RULESET, &rules, sizeof rules, 0);
    return ruleset >= 0 && allow(ruleset, sandbox->copy, rules.files) &&
           allow(ruleset, sandbox->temporary, rules.files) && allow(ruleset, sandbox->post, rules.files) &&
           allow(ruleset, "/dev/null", rules.files & (MAY_WRITE | MAY_TRUNCATE)) &&
           syscall(CALL_RESTRICT_SELF, ruleset, 0) == 0;
}

static bool forbid_sockets(void) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, ARCHITECTURE, 0, 5),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, X32_CALLS, 3, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, CALL_IO_URING_SETUP, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
    };
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT(steps), steps}) == 0;
}

bool walls_landlock(const Sandbox *sandbox, Ending *failure) {
    if (!limit_writing(sandbox))
        return walls_fail(failure, "cannot use Landlock");
    return sandbox->has_network || forbid_sockets() || walls_fail(failure, "cannot use seccomp");
}
