#include "guidance/catalog/setups/codex_servers.h"

#include "base/hash/map.h"
#include "base/json/json_writer.h"
#include "base/limits.h"
#include "base/text/path.h"
#include "base/toml.h"
#include "os/text_file.h"

#define SERVERS "mcp_servers."

/* Each has a `command` or a `url`, and only its name is taken. */
Str codex_servers_off(Arena *arena, Str home) {
    Str text;
    Error ignored;
    if (!text_file_read(arena, path_join(arena, home, S("config.toml")), LIMIT_CATALOG_FILE_BYTES, &text, &ignored))
        text = S("");
    Toml config = toml_skim(arena, text);
    Map seen = {0};
    Buf setting = {0};
    buf_add_c(&setting, "mcp_servers={");
    for (size_t i = 0; i < config.count; i++) {
        Str key = config.items[i].name;
        if (!str_starts(key, S(SERVERS)) || !(str_ends(key, S(".command")) || str_ends(key, S(".url")))) continue;
        Str name = str_slice(key, strlen(SERVERS), str_find_last(key, '.'));
        /* A variable or a header of a server may be called "url" too. */
        bool is_inner = str_among(path_extension(name), "env http_headers env_http_headers tools");
        if (is_inner || !map_add(arena, &seen, name, 0)) continue;
        if (seen.entries.count > 1) buf_add_char(&setting, ',');
        json_add_quoted(&setting, name);
        buf_add_c(&setting, "={enabled=false}");
    }
    buf_add_c(&setting, "}");
    return buf_finish(&setting, arena);
}
