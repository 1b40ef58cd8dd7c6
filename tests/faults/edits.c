/* Preloaded into winnow, adds a line to any file named restless.py each time that it is read from its start. So the
 * file never matches its index, and its length tells how often it was read. */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static void edit_if_restless(int fd) {
    static const char LINE[] = "# edited\n";
    char link[PATH_MAX];
    char path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    if (readlink(link, path, sizeof path - 1) < 0 || !strstr(path, "/restless.py")) return;
    if (lseek(fd, 0, SEEK_CUR) != 0) return;
    int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    syscall(SYS_write, file, LINE, strlen(LINE));
    close(file);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
ssize_t read(int fd, void *bytes, size_t size) {
    edit_if_restless(fd);
    return syscall(SYS_read, fd, bytes, size);
}
