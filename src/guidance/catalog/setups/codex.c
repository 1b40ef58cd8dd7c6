/* Codex's settings: the user's, then the project's over them. */
#include "base/toml.h"
#include "guidance/catalog/menu.h"
#include "os/fs.h"
#include "os/text_file.h"

/* Each [[skills.config]] names one skill by its file. */
static void read_switches(Arena *arena, const Toml *settings, HostSetup *setup) {
    Str path = S("");
    bool is_off = false;
    for (size_t i = 0; i < settings->count; i++) {
        const TomlEntry *entry = &settings->items[i];
        if (str_is(entry->name, "skills.config.path")) path = entry->text;
        if (str_is(entry->name, "skills.config.enabled")) is_off = str_is(entry->source, "false");
        if (i + 1 < settings->count && settings->items[i + 1].kind != TOML_HEADER) continue;
        Str real;
        Error ignored;
        if (is_off && path.len && fs_resolve(arena, path, &real, &ignored))
            vec_push(arena, &setup->disabled_files, real);
        path = S("");
        is_off = false;
    }
}

static void read_file(Arena *arena, Str path, bool is_users, HostSetup *setup) {
    Str text;
    Error ignored;
    if (!text_file_read(arena, path, LIMIT_HOST_CONFIG_BYTES, &text, &ignored)) return;
    Toml settings = toml_skim(arena, text);
    Str model = toml_text(&settings, S("model"));
    int64_t window;
    const TomlEntry *omits = toml_find(&settings, S("features.omit_skill_descriptions"));
    if (omits) setup->sends_descriptions = str_is(omits->source, "false");
    if (is_users) read_switches(arena, &settings, setup);
    if (model.len) setup->model = model;
    if (toml_integer(toml_find(&settings, S("model_context_window")), &window) && window > 0)
        setup->context_window = (size_t)window;
}

void menu_read_codex_setup(Arena *arena, const CatalogOptions *options, Catalog *catalog) {
    if (!options->project_only)
        read_file(arena, host_path(arena, catalog->host, PART_SERVER, S("")), true, &catalog->setup);
    if (!options->path.len)
        read_file(arena, host_path(arena, catalog->host, PART_SERVER, catalog->path), false, &catalog->setup);
    if (catalog->setup.sends_descriptions) catalog->style = host_menu_named(catalog->host, S("codex-described"));
}
