/* The functions for sockets, and for waiting on descriptors. */
#include "calls.h"

#include <netdb.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/socket.h>

static void exchange_message(Call *call) {
    struct msghdr *message = (struct msghdr *)call->arguments[1];
    if (call->has_failed)
        return;
    entries_exchange(&message->msg_namelen, sizeof message->msg_namelen);
    entries_exchange(&message->msg_controllen, sizeof message->msg_controllen);
    entries_exchange(&message->msg_flags, sizeof message->msg_flags);
    entries_exchange(message->msg_name, message->msg_namelen);
    entries_exchange(message->msg_control, message->msg_controllen);
    call_exchange_vectors(message->msg_iov, message->msg_iovlen, (size_t)call->result);
}

static void exchange_sets(Call *call) {
    size_t words = ((size_t)(int)call->arguments[0] + NFDBITS - 1) / NFDBITS;
    for (int set = 1; set <= 3 && !call->has_failed; set++)
        entries_exchange((void *)call->arguments[set], words * sizeof(fd_mask));
}

static void record_addresses(struct addrinfo *address) {
    for (; address; address = address->ai_next) {
        size_t name_bytes = address->ai_canonname ? strlen(address->ai_canonname) + 1 : 0;
        entries_exchange(address, sizeof *address);
        entries_exchange(address->ai_addr, address->ai_addrlen);
        entries_exchange(&name_bytes, sizeof name_bytes);
        entries_exchange(address->ai_canonname, name_bytes);
    }
}

/* They are laid out as freeaddrinfo expects: each with its address in one block, and its name in another. */
static void replay_addresses(struct addrinfo **link) {
    do {
        struct addrinfo *address = calloc(1, sizeof *address + sizeof(struct sockaddr_storage));
        size_t name_bytes = 0;
        if (!address)
            abort();
        entries_exchange(address, sizeof *address);
        address->ai_addr = (struct sockaddr *)(address + 1);
        entries_exchange(address->ai_addr, address->ai_addrlen);
        entries_exchange(&name_bytes, sizeof name_bytes);
        address->ai_canonname = name_bytes ? malloc(name_bytes) : NULL;
        entries_exchange(address->ai_canonname, name_bytes);
        *link = address;
        link = &address->ai_next;
    } while (*link);
}

static void exchange_addresses(Call *call) {
    struct addrinfo **found = (struct addrinfo **)call->arguments[3];
    if (!call->has_failed && call->is_replayed)
        replay_addresses(found);
    else if (!call->has_failed)
        record_addresses(*found);
}

// clang-format off
JOURNALED(socket, ONLY_A_RESULT)
JOURNALED(socketpair, .filled = {ONE(3, int[2])})
JOURNALED(bind, ONLY_A_RESULT)
JOURNALED(listen, ONLY_A_RESULT)
JOURNALED(connect, .blocks = true)
JOURNALED(accept, .blocks = true, .filled = {MEASURED(1)})
JOURNALED(accept4, .blocks = true, .filled = {MEASURED(1)})
JOURNALED(shutdown, ONLY_A_RESULT)
JOURNALED(getsockname, .filled = {MEASURED(1)})
JOURNALED(getpeername, .filled = {MEASURED(1)})
JOURNALED(getsockopt, .filled = {MEASURED(3)})
JOURNALED(setsockopt, ONLY_A_RESULT)
JOURNALED(send, .blocks = true, .given = MANY(1, char))
JOURNALED(sendto, .blocks = true, .given = MANY(1, char))
JOURNALED(sendmsg, .blocks = true)
JOURNALED(recv, .blocks = true, .filled = {RESULT_MANY(1, char)})
JOURNALED(recvfrom, .blocks = true, .filled = {RESULT_MANY(1, char), MEASURED(4)})
JOURNALED(recvmsg, .blocks = true, .exchange = exchange_message)
JOURNALED(getaddrinfo, .blocks = true, .given = TEXT(0), .exchange = exchange_addresses)
JOURNALED(getnameinfo, .blocks = true, .filled = {TEXT(2), TEXT(4)})

JOURNALED(poll, .blocks = true, .filled = {MANY(0, struct pollfd)})
JOURNALED(__poll_chk, .blocks = true, .filled = {MANY(0, struct pollfd)})
JOURNALED(ppoll, .blocks = true, .filled = {MANY(0, struct pollfd)})
JOURNALED(select, .blocks = true, .exchange = exchange_sets)
JOURNALED(pselect, .blocks = true, .exchange = exchange_sets)
JOURNALED(epoll_create, ONLY_A_RESULT)
JOURNALED(epoll_create1, ONLY_A_RESULT)
JOURNALED(epoll_ctl, ONLY_A_RESULT)
JOURNALED(epoll_wait, .blocks = true, .filled = {RESULT_MANY(1, struct epoll_event)})
JOURNALED(epoll_pwait, .blocks = true, .filled = {RESULT_MANY(1, struct epoll_event)})
JOURNALED(eventfd, ONLY_A_RESULT)
JOURNALED(eventfd_read, .blocks = true, .filled = {ONE(1, uint64_t)})
JOURNALED(eventfd_write, ONLY_A_RESULT)
// clang-format on
