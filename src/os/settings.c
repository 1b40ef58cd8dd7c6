#include "os/settings.h"

#include "base/limits.h"
#include "os/fs.h"
#include "os/text_file.h"

/* `value` is the rest of the line. A quoted value may run on into `rest`, which then moves past it. */
static Str take_value(Str value, Str *rest) {
    if (value.len && strchr("\"'`", value.data[0])) {
        Str after = {value.data + 1, rest->len ? (size_t)(rest->data - value.data) - 1 + rest->len : value.len - 1};
        size_t end = str_find_char(after, value.data[0]);
        if (end != STR_NONE) {
            if (end >= value.len) *rest = str_skip(after, end + 1);
            return str_slice(after, 0, end);
        }
    }
    return str_trim(str_slice(value, 0, str_find_char(value, '#')));
}

/* Takes `export`, quotes and comments, and ignores any line that is not NAME=value. */
static void parse_settings(Arena *arena, Str text, Settings *settings) {
    for (Str line; str_next_line(&text, &line);) {
        line = str_trim(line);
        if (str_starts(line, S("export "))) line = str_trim(str_skip(line, strlen("export")));
        size_t equals = str_find_char(line, '=');
        if (equals == STR_NONE || line.data[0] == '#') continue;
        Str value = take_value(str_trim(str_skip(line, equals + 1)), &text);
        if (map_add(arena, &settings->names, str_trim(str_slice(line, 0, equals)), settings->values.count)) {
            vec_push(arena, &settings->values, value);
        }
    }
}

bool settings_load(Arena *arena, Settings *out, Error *err) {
    const Str files[] = {S(".env"), S(".env.local")};
    bool ok = true;
    *out = (Settings){0};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Str text;
        if (fs_info(files[i]).kind != FS_FILE) continue;
        if (text_file_read(arena, files[i], LIMIT_ENV_FILE_BYTES, &text, err)) {
            parse_settings(arena, text, out);
        } else {
            ok = false;
        }
    }
    return ok;
}

Str settings_get_from_files(const Settings *settings, Variable variable) {
    const MapEntry *entry = map_find(&settings->names, str_from(env_name(variable)));
    return entry ? settings->values.items[entry->value] : S("");
}

bool settings_is_from_files(const Settings *settings, Variable variable) {
    return !env_is_set(variable) && map_find(&settings->names, str_from(env_name(variable)));
}

Str settings_get(const Settings *settings, Variable variable) {
    return env_is_set(variable) ? env_get(variable) : settings_get_from_files(settings, variable);
}
