/* A private line from a command to a running server, on Linux. Elsewhere nothing listens, and no call connects.
 *
 * The server's socket has no name. It is reached through /proc/PID/fd, which the kernel opens only to a process that
 * may inspect the server: not to another user, nor from inside a sandbox that the server is outside. Each end also
 * requires that the other has the same user, groups, capabilities, namespaces and filters as itself.
 *
 * A server says where it is in an advert: one of LIMIT_LENDERS files, whose paths are a `board` and a number. */
#ifndef OS_CHANNEL_H
#define OS_CHANNEL_H

#include "os/file.h"

typedef struct Listener Listener;

/* NULL when there can be none. */
Listener *listener_new(void);
/* Waits for a caller that is this process's equal. FILE_NONE once it is stopped. Safe from several threads. */
File listener_accept(Listener *listener);
void listener_stop(Listener *listener);
/* Takes NULL. */
void listener_free(Listener *listener);

/* Zeroed, it is not up. */
typedef struct {
    bool is_up;
    File file;
    size_t number;
} Advert;

/* Puts the advert up, unless it is still there. It takes the first place that no live server has, if there is one. */
void advert_post(Advert *advert, Str board, const Listener *listener);
void advert_take_down(Advert *advert, Str board);

/* A line to the server of that advert. FILE_NONE at once if there is none, or it is suspended, or is no equal. */
File channel_connect(Str board, size_t number);

/* Each fails when the other end has left, or when the steady clock reaches `deadline_ns`. */
bool channel_send(File line, Str bytes, int64_t deadline_ns);
/* Appends exactly `count` bytes. */
bool channel_receive(File line, size_t count, Buf *out, int64_t deadline_ns);

#endif
