/* libuv has no patterns. */
#include "os/wildcard.h"

#include <fnmatch.h>

#include "os/native.h"

static bool matches(Str pattern, Str text, int flags) {
    NativePath rooms[2];
    if (pattern.len >= NATIVE_PATH_BYTES || text.len >= NATIVE_PATH_BYTES) return false;
    return fnmatch(native_path(&rooms[0], pattern), native_path(&rooms[1], text), flags | FNM_PATHNAME) == 0;
}

bool wildcard_matches(Str pattern, Str text) { return matches(pattern, text, 0); }

bool wildcard_matches_caseless(Str pattern, Str text) { return matches(pattern, text, FNM_CASEFOLD); }
