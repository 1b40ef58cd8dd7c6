#include "base/text/path.h"

#include "base/buf.h"

Str path_name(Str path) {
    size_t slash = str_find_last(path, '/');
    return slash == STR_NONE ? path : str_skip(path, slash + 1);
}

Str path_parent(Str path) {
    size_t slash = str_find_last(path, '/');
    return str_slice(path, 0, slash == STR_NONE ? 0 : MAX(slash, 1));
}

Str path_extension(Str path) {
    Str name = path_name(path);
    size_t dot = str_find_last(name, '.');
    return dot == STR_NONE || dot == 0 ? S("") : str_skip(name, dot + 1);
}

Str path_without_extension(Str path) {
    size_t extension = path_extension(path).len;
    return extension ? str_slice(path, 0, path.len - extension - 1) : path;
}

Str path_join(Arena *arena, Str directory, Str name) {
    if (!directory.len || str_starts(name, S("/"))) return str_copy(arena, name);
    size_t slash = name.len && !str_ends(directory, S("/"));
    size_t len = directory.len + slash + name.len;
    char *joined = arena_bytes(arena, len + 1);
    memcpy(joined, directory.data, directory.len);
    joined[directory.len] = '/';
    if (name.len) memcpy(joined + directory.len + slash, name.data, name.len);
    joined[len] = '\0';
    return (Str){joined, len};
}

Str path_normalize(Arena *arena, Str path) {
    Buf out = {0};
    bool absolute = str_starts(path, S("/"));
    if (absolute) buf_add_char(&out, '/');
    for (Str part; str_next(&path, '/', &part);) {
        if (!part.len || str_is(part, ".")) continue;
        if (str_is(part, "..") && out.len && !str_is(path_name(buf_str(&out)), "..")) {
            out.len = path_parent(buf_str(&out)).len;
            continue;
        }
        if (out.len > (size_t)absolute) buf_add_char(&out, '/');
        buf_add(&out, part);
    }
    return buf_finish(&out, arena);
}

bool path_is_within(Str path, Str directory) {
    if (!directory.len) return !str_starts(path, S("/"));
    if (!str_starts(path, directory)) return false;
    return path.len == directory.len || path.data[directory.len] == '/' || str_ends(directory, S("/"));
}

bool path_ends_with(Str path, Str suffix) {
    return suffix.len && str_ends(path, suffix) &&
           (path.len == suffix.len || path.data[path.len - suffix.len - 1] == '/');
}
