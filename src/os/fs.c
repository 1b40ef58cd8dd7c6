#include "os/fs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef SYS_openat2
#include <linux/openat2.h>
#endif

#include "base/text/path.h"
#include "os/clock.h"

enum { READ_STEP = 64 << 10 };

static FsKind kind_of(mode_t mode) {
    if (S_ISREG(mode)) return FS_FILE;
    if (S_ISDIR(mode)) return FS_DIRECTORY;
    return S_ISLNK(mode) ? FS_SYMLINK : FS_OTHER;
}

static FsInfo info_of(const struct stat *status) {
    return (FsInfo){.kind = kind_of(status->st_mode),
                    .size = (uint64_t)status->st_size,
                    .inode = status->st_ino,
                    .links = status->st_nlink,
                    .modified_ns = clock_ns_of(status->st_mtim),
                    .changed_ns = clock_ns_of(status->st_ctim)};
}

/* A path with a NUL inside names no file; the empty path makes every call fail with ENOENT. */
static const char *c_path(Arena *arena, Str path) {
    return str_find_char(path, '\0') == STR_NONE ? str_c(arena, path) : "";
}

FsInfo fs_info(Str path) {
    Arena scratch = {0};
    struct stat status;
    FsInfo info = stat(c_path(&scratch, path), &status) == 0 ? info_of(&status) : (FsInfo){0};
    int cause = errno;
    arena_free(&scratch);
    errno = cause;
    return info;
}

FsInfo fs_info_at(int directory, const char *path) {
    struct stat status;
    return fstatat(directory, path, &status, AT_SYMLINK_NOFOLLOW) == 0 ? info_of(&status) : (FsInfo){0};
}

/* O_NONBLOCK: opening a pipe that has no writer would otherwise wait for ever. */
enum { READ_FLAGS = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY };

/* Takes the result of opening `path`, and closes it unless it is a regular file. */
static bool check_regular(int fd, Str path, FsInfo *info, Error *err) {
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0) {
        error_from_errno(err, "read", path);
    } else if (!S_ISREG(status.st_mode)) {
        error_format(err, ERROR_INPUT, "cannot read %.*s: it is %s, not a regular file", STR_ARG(path),
                     S_ISDIR(status.st_mode) ? "a directory" : "a device, pipe or socket");
    } else {
        if (info) *info = info_of(&status);
        return true;
    }
    if (fd >= 0) close(fd);
    return false;
}

bool fs_open(Str path, int *fd, FsInfo *info, Error *err) {
    Arena scratch = {0};
    *fd = open(c_path(&scratch, path), READ_FLAGS);
    bool ok = check_regular(*fd, path, info, err);
    arena_free(&scratch);
    return ok;
}

/* In one call where the kernel has it; else a part at a time, since O_NOFOLLOW guards only the last. */
static int open_beneath(Arena *arena, Str directory, Str path) {
    int fd = open(c_path(arena, directory), O_PATH | O_DIRECTORY | O_CLOEXEC);
#ifdef SYS_openat2
    struct open_how how = {.flags = READ_FLAGS, .resolve = RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS};
    int file = fd < 0 ? -1 : (int)syscall(SYS_openat2, fd, c_path(arena, path), &how, sizeof how);
    if (file >= 0) {
        close(fd);
        return file;
    }
#endif
    for (Str part; fd >= 0 && str_next(&path, '/', &part);) {
        int parent = fd;
        int flags = path.len ? O_PATH | O_DIRECTORY | O_CLOEXEC : READ_FLAGS;
        fd = openat(parent, str_is(part, "..") ? "" : c_path(arena, part), flags | O_NOFOLLOW);
        int cause = errno;
        close(parent);
        errno = cause;
    }
    return fd;
}

static bool too_large(Str name, size_t limit, Error *err) {
    return error_set(err, ERROR_LIMIT, "%.*s is larger than the limit of %zu bytes", STR_ARG(name), limit);
}

/* Reads until `size` bytes or the end. Negative with errno set. */
static ssize_t read_up_to(int fd, char *into, size_t size) {
    size_t total = 0;
    while (total < size) {
        ssize_t got = read(fd, into + total, size - total);
        if (got == 0) break;
        if (got < 0 && errno != EINTR) return -1;
        if (got > 0) total += (size_t)got;
    }
    return (ssize_t)total;
}

bool fs_read_all(int fd, Str name, size_t limit, Buf *out, Error *err) {
    for (;;) {
        ssize_t got = read_up_to(fd, buf_reserve(out, READ_STEP), READ_STEP);
        if (got < 0) return error_system(err, "read", name);
        out->len += (size_t)got;
        if (out->len > limit) return too_large(name, limit, err);
        if (got < READ_STEP) return true;
    }
}

static bool read_sized(Arena *arena, int fd, Str path, size_t size, size_t limit, Str *out, Error *err) {
    char *bytes = arena_bytes(arena, size + 1);
    ssize_t got = read_up_to(fd, bytes, size + 1);
    if (got < 0) return error_system(err, "read", path);
    if ((size_t)got <= size) {
        bytes[got] = '\0';
        *out = (Str){bytes, (size_t)got};
        return true;
    }
    /* The file grew since its size was taken. */
    Buf all = {0};
    buf_add(&all, (Str){bytes, (size_t)got});
    bool ok = fs_read_all(fd, path, limit, &all, err);
    *out = buf_finish(&all, arena);
    return ok;
}

static bool read_opened(Arena *arena, int fd, Str path, size_t limit, Str *out, Error *err) {
    FsInfo info;
    if (!check_regular(fd, path, &info, err)) return false;
    bool ok = info.size > limit ? too_large(path, limit, err) : read_sized(arena, fd, path, info.size, limit, out, err);
    close(fd);
    return ok;
}

bool fs_read(Arena *arena, Str path, size_t limit, Str *out, Error *err) {
    return read_opened(arena, open(c_path(arena, path), READ_FLAGS), path, limit, out, err);
}

bool fs_read_beneath(Arena *arena, Str directory, Str path, size_t limit, Str *out, Error *err) {
    return read_opened(arena, open_beneath(arena, directory, path), path, limit, out, err);
}

bool fs_write_all(int fd, Str bytes) {
    while (bytes.len) {
        ssize_t written = write(fd, bytes.data, bytes.len);
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) bytes = str_skip(bytes, (size_t)written);
    }
    return true;
}

static void sync_directory(const char *path) {
    int fd = open(*path ? path : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) return;
    (void)fsync(fd); /* Some file systems cannot sync a directory; the file itself is safe already. */
    close(fd);
}

bool fs_write_atomic(Str path, Str bytes, unsigned flags, Error *err) {
    static atomic_uint serial;
    Arena scratch = {0};
    Str name = str_format(&scratch, ".winnow-%ld-%u-%llx.tmp", (long)getpid(), atomic_fetch_add(&serial, 1),
                          (unsigned long long)clock_wall_ns());
    const char *temporary = path_join(&scratch, path_parent(path), name).data;
    int fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, flags & FS_PRIVATE ? 0600 : 0666);
    struct stat old;
    bool keeps_mode = flags & FS_KEEP_MODE && stat(c_path(&scratch, path), &old) == 0;
    bool ok = fd >= 0 && (!keeps_mode || fchmod(fd, old.st_mode & ALLPERMS) == 0) && fs_write_all(fd, bytes) &&
              (!(flags & FS_DURABLE) || fsync(fd) == 0);
    if (!ok) error_from_errno(err, "write", path);
    if (fd >= 0 && close(fd) != 0 && ok) ok = error_system(err, "write", path);
    if (ok && rename(temporary, c_path(&scratch, path)) != 0) ok = error_system(err, "write", path);
    int cause = errno;
    if (!ok && fd >= 0) unlink(temporary);
    if (ok && flags & FS_DURABLE) sync_directory(c_path(&scratch, path_parent(path)));
    arena_free(&scratch);
    errno = cause;
    return ok;
}

bool fs_make_directories(Str path, Error *err) {
    if (!path.len || fs_info(path).kind == FS_DIRECTORY) return true;
    Str parent = path_parent(path);
    if (parent.len < path.len && !fs_make_directories(parent, err)) return false;
    Arena scratch = {0};
    bool ok = mkdir(c_path(&scratch, path), 0700) == 0;
    if (!ok) {
        error_from_errno(err, "create the directory", path);
        ok = fs_info(path).kind == FS_DIRECTORY; /* Another process was first. */
    }
    arena_free(&scratch);
    return ok;
}

static int compare_entries(const void *a, const void *b) {
    return str_compare(((const FsEntry *)a)->name, ((const FsEntry *)b)->name);
}

static FsKind entry_kind(DIR *directory, const struct dirent *entry) {
    if (entry->d_type == DT_UNKNOWN) return fs_info_at(dirfd(directory), entry->d_name).kind;
    return kind_of(DTTOIF((mode_t)entry->d_type));
}

bool fs_list(Arena *arena, Str path, FsEntries *out, Error *err) {
    *out = (FsEntries){0};
    DIR *directory = opendir(c_path(arena, path));
    if (!directory) return error_system(err, "list", path);
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(directory);
        if (!entry) break;
        Str name = str_from(entry->d_name);
        if (str_is(name, ".") || str_is(name, "..")) continue;
        vec_push(arena, out, (FsEntry){str_copy(arena, name), entry_kind(directory, entry)});
    }
    bool ok = errno == 0 || error_system(err, "list", path);
    closedir(directory);
    vec_sort(out, compare_entries);
    return ok;
}

Str fs_home(void) {
    Str home = str_from(getenv("HOME"));
    if (home.len) return home;
    const struct passwd *user = getpwuid(getuid());
    return str_from(user ? user->pw_dir : NULL);
}

static Str expand_home(Arena *arena, Str path) {
    if (!str_is(path, "~") && !str_starts(path, S("~/"))) return path;
    Str home = fs_home();
    return home.len ? path_join(arena, home, str_skip(path, 2)) : path;
}

bool fs_resolve(Arena *arena, Str path, Str *out, Error *err) {
    char *resolved = realpath(c_path(arena, expand_home(arena, path)), NULL);
    if (!resolved) return error_system(err, "open", path);
    *out = str_copy(arena, str_from(resolved));
    free(resolved);
    return true;
}

Str fs_absolute(Arena *arena, Str path) {
    char *here = getcwd(NULL, 0);
    Str absolute = path_normalize(arena, path_join(arena, str_from(here), expand_home(arena, path)));
    free(here);
    return absolute;
}
