#include "guidance/reword.h"

#include <unistd.h>

#include "base/fs.h"
#include "base/limits.h"
#include "base/utf8.h"

enum { DESCRIPTION_BYTES_MAX = 64 << 10 };

bool reword_check(Str description, Error *err) {
    bool is_text = utf8_valid_length(description) == description.len && str_find_char(description, '\0') == STR_NONE;
    return (description.len && description.len <= DESCRIPTION_BYTES_MAX && is_text) ||
           error_set(err, ERROR_USAGE, "a description must be some text, of at most 64 KiB");
}

bool reword_write(Arena *arena, const Item *item, Str description, Error *err) {
    if (!item->path.len) {
        return error_set(err, ERROR_USAGE, "'%.*s' comes from a live server: change it in that server's source",
                         STR_ARG(item->id));
    }
    Str real;
    Str bytes;
    Str edited;
    if (!reword_check(description, err) || !fs_resolve(arena, item->path, &real, err)) return false;
    /* A rename would get round a file that was made read-only. */
    if (access(str_c(arena, real), W_OK) != 0) return error_system(err, "write", real);
    return fs_read(arena, real, LIMIT_CATALOG_FILE_BYTES, &bytes, err) &&
           item->format->reword(arena, item, bytes, description, &edited, err) &&
           fs_write_atomic(real, edited, FS_DURABLE | FS_KEEP_MODE, err);
}
