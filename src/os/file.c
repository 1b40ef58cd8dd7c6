#include "os/file.h"

#include "os/native.h"

enum { READ_STEP = 64 << 10, CALL_BYTES_MAX = 1 << 30, PRIVATE_FILE = 0600, CURRENT_OFFSET = -1 };

bool file_open_log(Str path, LogOpening opening, File *out) {
    int flags = UV_FS_O_RDWR | UV_FS_O_APPEND;
    if (opening != LOG_EXISTING) flags |= UV_FS_O_CREAT;
    if (opening == LOG_NEW) flags |= UV_FS_O_EXCL;
    *out = native_open(path, flags, PRIVATE_FILE);
    return *out != FILE_NONE;
}

bool file_close(File file) {
    uv_fs_t request;
    return file == FILE_NONE || native_finish(&request, uv_fs_close(NULL, &request, file, NULL));
}

FsInfo file_info(File file) {
    uv_fs_t request;
    return native_info(&request, uv_fs_fstat(NULL, &request, file, NULL));
}

static bool read_from(File file, int64_t offset, char *into, size_t most, size_t *got) {
    uv_buf_t room = uv_buf_init(into, (unsigned)MIN(most, CALL_BYTES_MAX));
    for (;;) {
        uv_fs_t request;
        int result = uv_fs_read(NULL, &request, file, &room, 1, offset, NULL);
        bool ok = native_finish(&request, result);
        *got = ok ? (size_t)result : 0;
        if (result != UV_EINTR) return ok;
    }
}

#ifdef __SANITIZE_THREAD__
/* ThreadSanitizer holds a signal back until the read returns, and another thread may be waiting for a child's end. */
bool file_read(File file, char *into, size_t most, size_t *got) {
    sigset_t children;
    sigset_t before;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &children, &before);
    bool ok = read_from(file, CURRENT_OFFSET, into, most, got);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ok;
}
#else
bool file_read(File file, char *into, size_t most, size_t *got) {
    return read_from(file, CURRENT_OFFSET, into, most, got);
}
#endif

bool file_read_at(File file, uint64_t offset, char *into, size_t most, size_t *got) {
    return read_from(file, (int64_t)offset, into, most, got);
}

bool file_too_large(Str name, size_t limit, Error *err) {
    return error_set(err, ERROR_LIMIT, "%.*s is larger than the limit of %zu bytes", STR_ARG(name), limit);
}

bool file_read_all(File file, Str name, size_t limit, Buf *out, Error *err) {
    for (size_t got = 1; got;) {
        if (!file_read(file, buf_reserve(out, READ_STEP), READ_STEP, &got)) return error_system(err, "read", name);
        out->len += got;
        if (out->len > limit) return file_too_large(name, limit, err);
    }
    return true;
}

/* libuv reports a write that failed part way as a short one; the next try then gives the cause. */
bool file_write(File file, Str bytes) {
    while (bytes.len) {
        uv_fs_t request;
        uv_buf_t part = uv_buf_init((char *)bytes.data, (unsigned)MIN(bytes.len, CALL_BYTES_MAX));
        int written = uv_fs_write(NULL, &request, file, &part, 1, CURRENT_OFFSET, NULL);
        if (!native_finish(&request, written)) return false;
        bytes = str_skip(bytes, (size_t)written);
    }
    return true;
}

bool file_reader_has_left(void) { return errno == EPIPE; }

bool file_is_terminal(File file) { return uv_guess_handle(file) == UV_TTY; }
