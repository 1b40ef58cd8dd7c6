/* Claude Code's settings: the user's, then the project's, then its local ones, each over the last. */
#include "base/text/path.h"
#include "base/text/text.h"
#include "guidance/catalog/menu.h"
#include "guidance/catalog/setups/claude_plugins.h"
#include "guidance/catalog/setups/claude_settings.h"
#include "os/fs.h"
#include "os/text_file.h"

extern const CatalogFormat CATALOG_SKILL, CATALOG_COMMAND, CATALOG_SUBAGENT;

typedef struct {
    Arena *arena;
    Catalog *catalog;
    Str file; /* the one being read, and its text */
    Str text;
    Str variable_model; /* which outranks every file's "model" */
    Map plugins;        /* to whether each is enabled */
} Reader;

static void warn(const Reader *reader, const Json *value, Str message) {
    size_t line;
    size_t column;
    text_position(reader->text, (size_t)(value->start - reader->text.data), &line, &column);
    catalog_warn(reader->arena, reader->catalog, reader->file, line, message);
}

/* `variables` is a settings file's "env", or NULL for the real ones. */
static Str variable(Arena *arena, const Json *variables, Variable name) {
    if (!variables) return env_get(name);
    const Json *value = json_get(variables, env_name(name));
    return json_is(value, JSON_NUMBER) ? json_source(value) : json_get_text(arena, variables, env_name(name));
}

static void read_variables(Reader *reader, const Json *variables) {
    HostSetup *setup = &reader->catalog->setup;
    Str model = variable(reader->arena, variables, ENV_ANTHROPIC_MODEL);
    Str refusal = variable(reader->arena, variables, ENV_CLAUDE_CODE_DISABLE_1M_CONTEXT);
    Str budget = variable(reader->arena, variables, ENV_SLASH_COMMAND_TOOL_CHAR_BUDGET);
    int64_t characters;
    if (model.len) reader->variable_model = model;
    if (refusal.len) setup->refuses_long_window = str_among(refusal, "1 true yes on");
    if (str_to_int(budget, &characters) && characters > 0) setup->budget_characters = (size_t)characters;
}

static void read_share(const Reader *reader, const Json *value) {
    double share;
    if (json_real(value, &share) && share > 0 && share <= 1) {
        reader->catalog->setup.budget_share = share;
    } else {
        warn(reader, value, S("'skillListingBudgetFraction' must be a number above 0 and at most 1"));
    }
}

static void read_override(const Reader *reader, Str name, const Json *value) {
    Str word = json_text(reader->arena, value);
    Override override = OVERRIDE_NONE;
    if (str_is(word, "name-only")) {
        override = OVERRIDE_NAME_ONLY;
    } else if (str_among(word, "off user-invocable-only")) {
        override = OVERRIDE_HIDDEN;
    } else if (!str_is(word, "on")) {
        warn(reader, value, S("each of 'skillOverrides' must be on, name-only, user-invocable-only or off"));
        return;
    }
    map_entry(reader->arena, &reader->catalog->setup.overrides, name, NULL)->value = override;
}

static const Json *object_in(const Json *settings, const char *key) {
    const Json *value = json_get(settings, key);
    return json_is(value, JSON_OBJECT) ? value : NULL;
}

static void read_settings(Reader *reader, const Json *settings) {
    Arena *arena = reader->arena;
    HostSetup *setup = &reader->catalog->setup;
    const Json *share = json_get(settings, "skillListingBudgetFraction");
    const Json *hides_own = json_get(settings, "disableBundledSkills");
    if (json_get(settings, "model")) setup->model = json_get_text(arena, settings, "model");
    if (share) read_share(reader, share);
    if (hides_own) setup->hides_own_skills = json_is(hides_own, JSON_TRUE);
    setup->description_max = json_get_size(settings, "skillListingMaxDescChars", setup->description_max);
    if (object_in(settings, "env")) read_variables(reader, object_in(settings, "env"));
    JSON_EACH (name, object_in(settings, "skillOverrides")) read_override(reader, json_text(arena, name), name + 1);
    JSON_EACH (key, object_in(settings, "enabledPlugins")) {
        map_entry(arena, &reader->plugins, json_text(arena, key), NULL)->value = json_is(key + 1, JSON_TRUE);
    }
}

static void read_file(Reader *reader, Str folder, Str name) {
    const Json *settings;
    Error err;
    Str path = path_join(reader->arena, folder, name);
    /* In the home folder, the project's settings are the user's. */
    if (fs_is_gone(path) || str_equal(path, reader->file)) return;
    reader->file = path;
    bool is_read = text_file_read(reader->arena, reader->file, LIMIT_HOST_CONFIG_BYTES, &reader->text, &err);
    if (is_read && !str_trim(reader->text).len) return;
    if (is_read && json_parse(reader->arena, reader->file, reader->text, &settings, &err)) {
        read_settings(reader, settings);
        return;
    }
    catalog_warn(reader->arena, reader->catalog, S(""), 0,
                 str_format(reader->arena, "%s; Claude Code passes over these settings", err.message));
}

static void add_users_places(Arena *arena, Str folder, HostSetup *setup) {
    vec_push(arena, &setup->places,
             (Place){.path = path_join(arena, folder, S("skills")), &CATALOG_SKILL, ORIGIN_USER});
    vec_push(arena, &setup->places,
             (Place){.path = path_join(arena, folder, S("commands")), &CATALOG_COMMAND, ORIGIN_USER});
    vec_push(arena, &setup->places,
             (Place){.path = path_join(arena, folder, S("agents")), &CATALOG_SUBAGENT, ORIGIN_USER});
}

void menu_read_claude_setup(Arena *arena, const CatalogOptions *options, Catalog *catalog) {
    Reader reader = {.arena = arena, .catalog = catalog};
    Str users = host_folder(arena, catalog->host, S(""));
    if (!options->project_only) {
        read_variables(&reader, NULL);
        read_file(&reader, users, S("settings.json"));
    }
    StrList files =
        options->path.len ? (StrList){0} : claude_settings_files(arena, catalog->path, options->project_only);
    for (size_t i = 0; i < files.count; i++) read_file(&reader, catalog->path, files.items[i]);
    if (reader.variable_model.len) catalog->setup.model = reader.variable_model;
    if (options->project_only) return;
    add_users_places(arena, users, &catalog->setup);
    for (size_t i = 0; i < reader.plugins.entries.count; i++) {
        const MapEntry *plugin = &reader.plugins.entries.items[i];
        if (plugin->value) claude_plugin_add_places(arena, plugin->key, catalog);
    }
}
