#include "os/advert_text.h"

#define START "winnow-server/1 "

Str advert_text(Arena *arena, Advertised server) {
    return str_format(arena, START "%lld %lld %lld\n", (long long)server.process, (long long)server.handle,
                      (long long)server.inode);
}

static bool next_number(Str *rest, int64_t *out) {
    Str word;
    return str_next(rest, ' ', &word) && str_to_int(word, out);
}

bool advert_parse(Str text, Advertised *out) {
    if (!str_starts(text, S(START))) return false;
    Str rest = str_trim(str_skip(text, strlen(START)));
    bool has_all =
        next_number(&rest, &out->process) && next_number(&rest, &out->handle) && next_number(&rest, &out->inode);
    return has_all && !rest.len && out->process > 0 && out->handle >= 0;
}
