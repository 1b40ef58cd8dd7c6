#include "os/peer.h"

#include "os/file.h"

#define RIGHTS "Uid Gid Groups CapEff CapPrm NoNewPrivs Seccomp Seccomp_filters"

enum { STATUS_BYTES_MAX = 1 << 20 };

/* "" where the kernel has no such file. */
static Str read_file(Arena *arena, Str folder, const char *name) {
    File file;
    Buf text = {0};
    Error ignored;
    if (!file_open(str_format(arena, "%s/%s", folder.data, name), &file, NULL, &ignored)) return S("");
    if (!file_read_all(file, S(""), STATUS_BYTES_MAX, &text, &ignored)) text.len = 0;
    file_close(file);
    return buf_finish(&text, arena);
}

/* The kernel shows these links only to a process that may inspect the other. That also covers Landlock, of which the
 * status says nothing. */
static bool add_surroundings(Arena *arena, Str folder, Buf *out) {
    static const char *const LINKS[] = {"root", "ns/mnt", "ns/user", "ns/pid", "ns/net"};
    for (size_t i = 0; i < COUNT_OF(LINKS); i++) {
        Str path = str_format(arena, "%s/%s", folder.data, LINKS[i]);
        FsInfo info = fs_info(path);
        if (info.kind == FS_MISSING && !fs_is_gone(path)) return false;
        buf_format(out, "%llu %llu\n", (unsigned long long)info.device, (unsigned long long)info.inode);
    }
    return true;
}

/* "" for a process that is suspended or hidden. */
static Str describe(Arena *arena, Str folder) {
    Buf out = {0};
    Str status = read_file(arena, folder, "status");
    bool is_usable = status.len && add_surroundings(arena, folder, &out);
    for (Str line, key; str_next_line(&status, &line) && str_next(&line, ':', &key);) {
        if (str_is(key, "State") && str_starts(str_trim(line), S("T"))) is_usable = false;
        if (str_among(key, RIGHTS)) buf_format(&out, "%.*s\n", STR_ARG(line));
    }
    /* Its label under SELinux or AppArmor. */
    buf_add(&out, read_file(arena, folder, "attr/current"));
    if (!is_usable) out.len = 0;
    return buf_finish(&out, arena);
}

bool peer_is_awake_equal(int64_t process) {
    Arena scratch = {0};
    Str theirs = describe(&scratch, str_format(&scratch, "/proc/%lld", (long long)process));
    bool is_equal = theirs.len && str_equal(theirs, describe(&scratch, S("/proc/self")));
    arena_free(&scratch);
    return is_equal;
}
