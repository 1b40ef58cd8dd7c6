#include "code/tree/root.h"

#include "base/text/path.h"
#include "code/tree/git.h"
#include "os/fs.h"

/* What kind of place `directory` is if it is too broad to index, else NULL. */
static const char *too_broad(Arena *arena, Str directory) {
    Str home;
    Error ignored;
    if (str_is(directory, "/")) return "the root directory";
    if (!fs_resolve(arena, fs_home(), &home, &ignored) || !path_is_within(home, directory)) return NULL;
    return str_equal(home, directory) ? "your home directory" : "above your home directory";
}

bool root_choose(Arena *arena, Str chosen, Str *out, Error *err) {
    if (!fs_resolve(arena, chosen.len ? chosen : S("."), out, err)) return false;
    if (fs_info(*out).kind != FS_DIRECTORY) {
        return error_set(err, ERROR_INPUT, "%.*s is not a directory: name the folder that holds it", STR_ARG(chosen));
    }
    if (!chosen.len) {
        /* A home directory that is kept in git is not the project of everything under it. */
        Str checkout = git_enclosing_checkout(arena, *out);
        if (checkout.len && !too_broad(arena, checkout)) *out = checkout;
    }
    const char *place = too_broad(arena, *out);
    return !place ||
           error_set(err, ERROR_INPUT, "%.*s is %s, not a project: run inside a repository, or name one with --repo",
                     STR_ARG(*out), place);
}

bool root_is_project(Arena *arena, Str root) {
    static const char SIGNS[] =
        ".hg .jj .svn package.json pyproject.toml setup.py Cargo.toml go.mod pom.xml build.gradle "
        "build.gradle.kts Gemfile composer.json mix.exs pubspec.yaml Package.swift build.zig "
        "CMakeLists.txt meson.build Makefile";
    Str checkout = git_enclosing_checkout(arena, root);
    if (checkout.len && !too_broad(arena, checkout)) return true;
    for (Str all = str_from(SIGNS), name; str_next(&all, ' ', &name);) {
        if (fs_info(path_join(arena, root, name)).kind != FS_MISSING) return true;
    }
    return false;
}
