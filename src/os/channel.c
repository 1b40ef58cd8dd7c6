/* Not libuv's pipes: they need a loop on each thread and a name that stays, and do not say who the peer is. */
#include "os/channel.h"

#include <stdlib.h>

#include "os/native.h"

#ifdef USES_LINUX_CALLS
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/text/path.h"
#include "os/advert_text.h"
#include "os/clock.h"
#include "os/lock.h"
#include "os/peer.h"

enum { ADVERT_BYTES_MAX = 128, BACKLOG = 64, RECEIVE_STEP = 64 << 10, RETRY_MS = 50 };

struct Listener {
    File socket;
    File handle; /* of the socket's file, which has been deleted */
    uint64_t inode;
    atomic_bool is_stopped;
};

static File new_socket(int flags) { return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0); }

/* It is bound by way of the folder's descriptor, since an address holds only 107 bytes. */
static File bind_without_name(File socket, Str folder) {
    File parent = native_open(folder, O_PATH | O_DIRECTORY, 0);
    if (parent == FILE_NONE) return FILE_NONE;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/socket", parent);
    File handle = FILE_NONE;
    if (bind(socket, (const struct sockaddr *)&address, sizeof address) == 0) {
        (void)chmod(address.sun_path, S_IRUSR | S_IWUSR);
        handle = openat(parent, "socket", O_PATH | O_NOFOLLOW | O_CLOEXEC);
        unlinkat(parent, "socket", 0);
    }
    file_close(parent);
    return handle;
}

Listener *listener_new(void) {
    Arena scratch = {0};
    Listener *listener = memory_zeroed(1, sizeof *listener);
    listener->socket = new_socket(0);
    listener->handle = FILE_NONE;
    Str prefix = path_join(&scratch, fs_temporary_folder(&scratch), S("winnow-socket-"));
    Str folder;
    if (listener->socket != FILE_NONE && fs_make_scratch(&scratch, prefix, &folder)) {
        listener->handle = bind_without_name(listener->socket, folder);
        fs_remove_directory(folder);
    }
    arena_free(&scratch);
    struct stat status;
    bool is_nameless = listener->handle != FILE_NONE && fstat(listener->handle, &status) == 0 && !status.st_nlink;
    if (is_nameless && listen(listener->socket, BACKLOG) == 0) {
        listener->inode = status.st_ino;
        return listener;
    }
    listener_free(listener);
    return NULL;
}

/* The process at the other end, or 0 if it is another user's or cannot be seen from here. */
static long peer_of(File line) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (getsockopt(line, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.uid != geteuid()) return 0;
    return peer.pid;
}

/* Signals are left to other threads: ThreadSanitizer would hold one back until the next call came. */
static File wait_for_call(const Listener *listener) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    File line = accept4(listener->socket, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return line;
}

File listener_accept(Listener *listener) {
    while (!atomic_load(&listener->is_stopped)) {
        File line = wait_for_call(listener);
        if (line != FILE_NONE && peer_is_awake_equal(peer_of(line))) return line;
        /* Descriptors may have run out. */
        if (line == FILE_NONE && !atomic_load(&listener->is_stopped)) clock_sleep_ms(RETRY_MS);
        file_close(line);
    }
    return FILE_NONE;
}

void listener_stop(Listener *listener) {
    atomic_store(&listener->is_stopped, true);
    shutdown(listener->socket, SHUT_RDWR);
}

void listener_free(Listener *listener) {
    if (!listener) return;
    file_close(listener->socket);
    file_close(listener->handle);
    free(listener);
}

static Str advert_path(Arena *arena, Str board, size_t number) {
    return str_format(arena, "%.*s%zu", STR_ARG(board), number);
}

static bool is_at(File file, Str path) {
    FsInfo named = fs_entry_info(path);
    return named.kind == FS_FILE && named.inode == file_info(file).inode;
}

/* The lock lasts as long as the server, so a killed server's place is free again. */
static File claim(Str path, Str text) {
    File file = native_open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK, S_IRUSR | S_IWUSR);
    if (file == FILE_NONE) return FILE_NONE;
    bool is_ours = lock_file_if_free(file) && is_at(file, path);
    if (is_ours && file_truncate(file, 0) && file_write(file, text)) return file;
    if (is_ours) fs_remove(path);
    file_close(file);
    return FILE_NONE;
}

void advert_post(Advert *advert, Str board, const Listener *listener) {
    Arena scratch = {0};
    if (advert->is_up && !is_at(advert->file, advert_path(&scratch, board, advert->number)))
        advert_take_down(advert, board);
    for (size_t number = 0; !advert->is_up && number < LIMIT_LENDERS; number++) {
        Str text = advert_text(&scratch, (Advertised){getpid(), listener->handle, (int64_t)listener->inode});
        File file = claim(advert_path(&scratch, board, number), text);
        *advert = (Advert){file != FILE_NONE, file, number};
    }
    arena_free(&scratch);
}

void advert_take_down(Advert *advert, Str board) {
    if (!advert->is_up) return;
    Arena scratch = {0};
    Str path = advert_path(&scratch, board, advert->number);
    if (is_at(advert->file, path)) fs_remove(path);
    file_close(advert->file);
    *advert = (Advert){0};
    arena_free(&scratch);
}

/* False unless the advert leads to the very socket that it was written for: its process id may have been used again. */
static bool read_advert(Arena *arena, Str path, struct sockaddr_un *address, int64_t *process) {
    Str text;
    Error ignored;
    Advertised server;
    if (!fs_read(arena, path, ADVERT_BYTES_MAX, &text, &ignored) || !advert_parse(text, &server)) return false;
    *process = server.process;
    snprintf(address->sun_path, sizeof address->sun_path, "/proc/%lld/fd/%lld", (long long)server.process,
             (long long)server.handle);
    struct stat status;
    if (stat(address->sun_path, &status) != 0) return false;
    return S_ISSOCK(status.st_mode) && !status.st_nlink && status.st_ino == (uint64_t)server.inode;
}

File channel_connect(Str board, size_t number) {
    Arena scratch = {0};
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int64_t process;
    bool is_there = read_advert(&scratch, advert_path(&scratch, board, number), &address, &process);
    arena_free(&scratch);
    /* Before there is a socket, since a filter may end a process that makes one. */
    if (!is_there || !peer_is_awake_equal(process)) return FILE_NONE;
    File line = new_socket(SOCK_NONBLOCK);
    if (line == FILE_NONE) return FILE_NONE;
    if (connect(line, (const struct sockaddr *)&address, sizeof address) == 0 && peer_of(line) == process) return line;
    file_close(line);
    return FILE_NONE;
}

/* After a call that failed: whether it is worth making again. */
static bool wait_for(File line, short event, int64_t deadline_ns) {
    if (errno != EAGAIN && errno != EINTR) return false;
    int64_t left_ns = deadline_ns - clock_steady_ns();
    if (left_ns <= 0) return false;
    poll(&(struct pollfd){.fd = line, .events = event}, 1, (int)(left_ns / NS_PER_MS) + 1);
    return true;
}

bool channel_send(File line, Str bytes, int64_t deadline_ns) {
    while (bytes.len) {
        ssize_t sent = send(line, bytes.data, bytes.len, MSG_NOSIGNAL);
        if (sent < 0 && !wait_for(line, POLLOUT, deadline_ns)) return false;
        if (sent > 0) bytes = str_skip(bytes, (size_t)sent);
    }
    return true;
}

bool channel_receive(File line, size_t count, Buf *out, int64_t deadline_ns) {
    while (count) {
        size_t most = MIN(count, RECEIVE_STEP);
        ssize_t got = recv(line, buf_reserve(out, most), most, 0);
        if (got == 0) return false;
        if (got < 0 && !wait_for(line, POLLIN, deadline_ns)) return false;
        if (got < 0) continue;
        out->len += (size_t)got;
        count -= (size_t)got;
    }
    return true;
}

#else

Listener *listener_new(void) { return NULL; }

File listener_accept(Listener *listener) {
    (void)listener;
    return FILE_NONE;
}

void listener_stop(Listener *listener) { (void)listener; }

void listener_free(Listener *listener) { (void)listener; }

void advert_post(Advert *advert, Str board, const Listener *listener) {
    (void)advert;
    (void)board;
    (void)listener;
}

void advert_take_down(Advert *advert, Str board) {
    (void)advert;
    (void)board;
}

File channel_connect(Str board, size_t number) {
    (void)board;
    (void)number;
    return FILE_NONE;
}

bool channel_send(File line, Str bytes, int64_t deadline_ns) {
    (void)line;
    (void)bytes;
    (void)deadline_ns;
    return false;
}

bool channel_receive(File line, size_t count, Buf *out, int64_t deadline_ns) {
    (void)line;
    (void)count;
    (void)out;
    (void)deadline_ns;
    return false;
}

#endif
