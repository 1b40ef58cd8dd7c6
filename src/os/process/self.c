#include "os/process/self.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>

#include "os/file.h"
#include "os/heap.h"
#include "os/native.h"

/* The most that macOS gives. */
enum { OPEN_FILES_WANTED = 10240 };

/* A standard stream that is closed would lend its number to the next file that is opened, and libuv aborts rather than
 * close that. Each is opened the wrong way round, so that using it still fails. */
static void fill_closed_streams(void) {
    for (File stream = STANDARD_INPUT; stream <= STANDARD_ERROR; stream++) {
        if (fcntl(stream, F_GETFD) < 0) (void)open("/dev/null", stream == STANDARD_INPUT ? O_WRONLY : O_RDONLY);
    }
}

/* libuv learns of a child's end from this signal alone. */
static void hear_children(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

void self_prepare(void) {
    fill_closed_streams();
    hear_children();
    signal(SIGPIPE, SIG_IGN);
    memory_on_large_block(heap_prefer_huge_pages);
}

void self_allow_many_files(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = MAX(limit.rlim_cur, MIN(limit.rlim_max, OPEN_FILES_WANTED));
    setrlimit(RLIMIT_NOFILE, &limit);
}

long self_id(void) { return uv_os_getpid(); }

bool self_path(Arena *arena, Str *out, Error *err) {
    NativePath room;
    size_t len = sizeof room.bytes;
    if (!native_ok(uv_exepath(room.bytes, &len))) return error_system(err, "find", S("winnow's own file"));
    return fs_resolve(arena, (Str){room.bytes, len}, out, err);
}

/* The kernel follows this link to the file that is running, whatever has become of its name. */
const char *self_program(void) { return "/proc/self/exe"; }
