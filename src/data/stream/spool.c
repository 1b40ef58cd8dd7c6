#include "data/stream/spool.h"

#include "base/limits.h"
#include "base/text/path.h"

enum { MEMORY_BYTES = 8 << 20, READ_STEP = 64 << 10 };

bool spool_open(Spool *spool, Str path, Error *err) {
    FsInfo info;
    File file;
    *spool = (Spool){.name = path, .file = FILE_NONE};
    if (!file_open(path, &file, &info, err)) return false;
    spool->file = file;
    spool->size = info.size;
    return true;
}

bool spool_standard_input(Spool *spool, Error *err) {
    *spool = (Spool){.name = S("standard input"), .file = FILE_NONE, .limit = LIMIT_PIPED_BYTES};
    char block[READ_STEP];
    for (;;) {
        size_t got;
        if (!file_read(STANDARD_INPUT, block, sizeof block, &got)) return error_system(err, "read", spool->name);
        if (!got) return true;
        if (spool->size + got > spool->limit) return file_too_large(spool->name, LIMIT_PIPED_BYTES, err);
        if (!spool_add(spool, (Str){block, got}, err)) return false;
    }
}

Spool spool_for_unpacking(Str name, uint64_t packed_size) {
    uint64_t limit = MAX(LIMIT_UNPACKED_FREE_BYTES, packed_size * LIMIT_UNPACKED_TIMES);
    return (Spool){.name = name, .file = FILE_NONE, .limit = limit};
}

void spool_free(Spool *spool) {
    file_close(spool->file);
    buf_free(&spool->memory);
    *spool = (Spool){.file = FILE_NONE};
}

bool spool_refuse_bomb(Str name, Error *err) {
    return error_set(err, ERROR_LIMIT, "%.*s unpacks to more than the limit of %d times its size", STR_ARG(name),
                     LIMIT_UNPACKED_TIMES);
}

/* It is removed at once, so that no way of ending can leave a user's data behind. */
static bool make_file(Spool *spool, Error *err) {
    Arena scratch = {0};
    Str temporary = fs_temporary_folder(&scratch);
    Str folder = S("");
    bool ok = fs_make_scratch(&scratch, path_join(&scratch, temporary, S("winnow-spool-")), &folder) &&
              file_open_log(path_join(&scratch, folder, S("bytes")), LOG_NEW, &spool->file);
    if (!ok) error_from_errno(err, "make a temporary file in", temporary);
    if (folder.len) fs_remove_tree(folder);
    arena_free(&scratch);
    return ok;
}

bool spool_add(Spool *spool, Str bytes, Error *err) {
    if (spool->size + bytes.len > spool->limit) return spool_refuse_bomb(spool->name, err);
    buf_add(&spool->memory, bytes);
    spool->size += bytes.len;
    if (spool->memory.len < MEMORY_BYTES) return true;
    if (spool->file == FILE_NONE && !make_file(spool, err)) return false;
    if (!file_write(spool->file, buf_str(&spool->memory)))
        return error_system(err, "write a temporary copy of", spool->name);
    spool->memory.len = 0;
    return true;
}

bool spool_read(const Spool *spool, uint64_t offset, char *into, size_t most, size_t *got, Error *err) {
    uint64_t memory_start = spool->size - spool->memory.len;
    *got = 0;
    /* A user's file is read to its present end: it may have grown, and those under /proc give no size. */
    while (spool->file != FILE_NONE && *got < most && (!spool->memory.len || offset + *got < memory_start)) {
        size_t part;
        if (!file_read_at(spool->file, offset + *got, into + *got, most - *got, &part))
            return error_system(err, "read", spool->name);
        if (!part) break;
        *got += part;
    }
    if (offset + *got < memory_start) return true;
    Str rest = str_slice(str_skip(buf_str(&spool->memory), (size_t)(offset + *got - memory_start)), 0, most - *got);
    if (rest.len) memcpy(into + *got, rest.data, rest.len);
    *got += rest.len;
    return true;
}
