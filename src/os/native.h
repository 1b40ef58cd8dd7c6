/* What the files of os/ share, and nothing outside may include: libuv, and the forms in which it takes paths and gives
 * failures. */
#ifndef OS_NATIVE_H
#define OS_NATIVE_H

/* First, since the system's headers behind uv.h have a MIN, a MAX and an ERROR_NOT_FOUND of their own. */
#include "base/error.h"
#include "base/str.h"
#include "os/fs_info.h"

#include <errno.h>
#include <time.h>
#include <uv.h>

#undef ERROR_NOT_FOUND

/* Linux's own calls are faster or safer than what every Unix has. `make PORTABLE=1` does without them, as macOS must.
 */
#if defined(__linux__) && !defined(WINNOW_PORTABLE)
#define USES_LINUX_CALLS
#endif

#ifdef _WIN32
enum { IS_WINDOWS = true };
#else
enum { IS_WINDOWS = false };
#endif

/* The value of errno that stands for one of libuv's errors. */
int native_errno(int error);

/* Whether libuv's `result` is a success. A failure is left in errno, for error_system. */
static inline bool native_ok(ssize_t result) {
    if (result < 0) errno = native_errno((int)result);
    return result >= 0;
}

/* The same for a file request that has run, which is also released. Written around the call:
 * `native_finish(&request, uv_fs_unlink(NULL, &request, path, NULL))`. */
static inline bool native_finish(uv_fs_t *request, int result) {
    uv_fs_req_cleanup(request);
    return native_ok(result);
}

enum { NATIVE_PATH_BYTES = 4096 };

/* Room for a path and its NUL. */
typedef struct {
    char bytes[NATIVE_PATH_BYTES + 1];
} NativePath;

/* `path` as the system takes it. */
const char *native_path(NativePath *room, Str path);

/* A path with a NUL inside names no file, so it becomes the empty one. A path that is too long is cut to a length that
 * the system still refuses as too long. */
static inline char *native_copy_path(NativePath *room, Str path) {
    size_t len = str_find_char(path, '\0') == STR_NONE ? MIN(path.len, NATIVE_PATH_BYTES) : 0;
    if (len) memcpy(room->bytes, path.data, len);
    room->bytes[len] = '\0';
    return room->bytes;
}

/* Says that the user or the system gave this path. On Windows, only then is its network share ever reached. */
void native_trust_path(Str path);

/* libuv's descriptor, or -1 with errno set. No child inherits it. */
int native_open(Str path, int flags, int mode);
/* The outcome of a stat request that has run, which is also released. */
FsInfo native_info(uv_fs_t *request, int result);
FsKind native_kind(uint64_t mode);

/* Wraps round for a date centuries away, which a file's time stamp can be. */
static inline int64_t native_ns(int64_t seconds, int64_t nanoseconds) {
    return (int64_t)((uint64_t)seconds * UINT64_C(1000000000) + (uint64_t)nanoseconds);
}

/* Not to the lowest: on a busy machine it would then take seconds even to be ended. */
void native_lower_priority(uv_pid_t process);

#endif
