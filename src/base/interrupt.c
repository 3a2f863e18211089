#include "base/interrupt.h"

#include "base/list.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

static atomic_int received;
static int bell = -1;

static void ring(int number) {
    static const eventfd_t once = 1;
    int saved = errno;
    received = number;
    if (write(bell, &once, sizeof once) < 0)
        errno = saved;
}

void interrupt_catch(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    for (size_t i = 0; i < COUNT(signals); i++) {
        struct sigaction action = {0};
        sigaction(signals[i], NULL, &action);
        if (action.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(signals[i], &(struct sigaction){.sa_handler = ring, .sa_flags = SA_RESTART}, NULL);
    }
}

bool interrupt_is_pending(void) {
    return received != 0;
}

bool interrupt_forget(void) {
    eventfd_t rings;
    if (received != SIGINT)
        return false;
    received = 0;
    eventfd_read(bell, &rings);
    return true;
}

int interrupt_descriptor(void) {
    return bell;
}

void interrupt_pass_on(void) {
    if (received) {
        signal(received, SIG_DFL);
        raise(received);
    }
}
