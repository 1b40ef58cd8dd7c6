#include "guidance/catalog/reword.h"

#include "base/limits.h"
#include "base/text/utf8.h"
#include "guidance/catalog/user_file.h"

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
    if (!item_is_users(item)) {
        return error_set(err, ERROR_USAGE, "'%.*s' comes from an installed plugin: name its source with --package",
                         STR_ARG(item->id));
    }
    UserFile file;
    Str edited;
    return reword_check(description, err) &&
           user_file_open(arena, item->path, item->file, LIMIT_CATALOG_FILE_BYTES, false, &file, err) &&
           item->format->reword(arena, item, file.bytes, description, &edited, err) &&
           user_file_replace(&file, edited, err);
}
