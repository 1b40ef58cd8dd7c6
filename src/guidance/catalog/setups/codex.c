/* Codex's settings: the user's, then the project's over them. */
#include "base/toml.h"
#include "guidance/catalog/menu.h"
#include "os/text_file.h"

static void read_file(Arena *arena, Str path, HostSetup *setup) {
    Str text;
    Error ignored;
    if (!text_file_read(arena, path, LIMIT_HOST_CONFIG_BYTES, &text, &ignored)) return;
    Toml settings = toml_skim(arena, text);
    Str model = toml_text(&settings, S("model"));
    int64_t window;
    if (model.len) setup->model = model;
    if (toml_integer(toml_find(&settings, S("model_context_window")), &window) && window > 0)
        setup->context_window = (size_t)window;
}

void menu_read_codex_setup(Arena *arena, const CatalogOptions *options, Catalog *catalog) {
    if (!options->project_only) read_file(arena, host_path(arena, catalog->host, PART_SERVER, S("")), &catalog->setup);
    if (!options->path.len)
        read_file(arena, host_path(arena, catalog->host, PART_SERVER, catalog->path), &catalog->setup);
}
