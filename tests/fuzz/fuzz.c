#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text/path.h"
#include "base/text/utf8.h"
#include "fuzz.h"
#include "os/file.h"
#include "os/fs.h"

static char *folder;
static int start = -1;

void fuzz_fail(const char *file, int line, const char *property, Str first, Str second) {
    fprintf(stderr, "%s:%d: does not hold: %s\n%.*s\n--\n%.*s\n", file, line, property, STR_ARG(first),
            STR_ARG(second));
    abort();
}

void fuzz_require_equal(const char *file, int line, const char *property, Str a, Str b) {
    if (!str_equal(a, b)) fuzz_fail(file, line, property, a, b);
}

Str fuzz_exact(Arena *arena, Str text) {
    char *copy = arena_bytes(arena, text.len);
    if (text.len) memcpy(copy, text.data, text.len);
    return (Str){copy, text.len};
}

Str fuzz_take(Arena *arena, Str *rest) {
    Str part = S("");
    str_next(rest, '\f', &part);
    return fuzz_exact(arena, part);
}

Str fuzz_file(const char *path, Str bytes) {
    Error err;
    Str parent = path_parent(str_from(path));
    if (parent.len) require_ok(fs_make_directories(parent, &err), err);
    /* Cutting a file to nothing makes some file systems flush it. */
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    require(fd >= 0 && file_write(fd, bytes) && ftruncate(fd, (off_t)bytes.len) == 0);
    close(fd);
    return str_from(path);
}

const Json *fuzz_require_json(Arena *arena, Str text) {
    const Json *value;
    Error err;
    if (!json_parse(arena, S("output"), text, &value, &err))
        fuzz_fail(__FILE__, __LINE__, "the output is JSON", str_from(err.message), text);
    return value;
}

bool fuzz_may_lead_out(Arena *arena, const Json *value) {
    for (const Json *node = value; node < value + value->span; node++) {
        Str text = json_text(arena, node);
        if (str_starts(text, S("/")) || str_starts(text, S("~")) || str_contains(text, S(".."))) return true;
    }
    return false;
}

bool fuzz_is_utf8(Str text) { return utf8_valid_length(text) == text.len; }

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place) {
    (void)info;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_folder(void) { nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }

static void enter_folder(void) {
    if (start < 0) {
        const char *temporary = getenv("TMPDIR");
        require(asprintf(&folder, "%s/winnow-fuzz-XXXXXX", temporary ? temporary : "/tmp") > 0);
        start = open(".", O_RDONLY | O_CLOEXEC);
        require(start >= 0 && mkdtemp(folder) && atexit(remove_folder) == 0 && setenv("HOME", folder, 1) == 0);
    }
    require(chdir(folder) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const FuzzPart *part = FUZZ_PARTS;
    while (size && part->letter && part->letter != (char)data[0]) part++;
    if (!size || !part->letter) return -1;
    Arena arena = {0};
    enter_folder();
    part->run(&arena, fuzz_exact(&arena, (Str){(const char *)data + 1, size - 1}));
    require(fchdir(start) == 0);
    arena_free(&arena);
    return 0;
}
