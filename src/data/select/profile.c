#include "data/select/profile.h"

#include "base/json/json.h"
#include "base/toml.h"
#include "os/charsets.h"
#include "os/env.h"
#include "os/fs.h"

enum { SETTINGS_BYTES_MAX = 16 << 20 };

static Str read_text(Arena *arena, Str path) {
    Str bytes;
    Error ignored;
    return fs_read(arena, path, SETTINGS_BYTES_MAX, &bytes, &ignored) ? text_decode(arena, bytes).text : S("");
}

static void read_config(Arena *arena, Str path, Profile *profile, Str *catalog) {
    Toml settings = toml_skim(arena, read_text(arena, path));
    const TomlEntry *provider = toml_find(&settings, S("model_provider"));
    const TomlEntry *catalog_path = toml_find(&settings, S("model_catalog_json"));
    if (provider) profile->provider = provider->text;
    if (catalog_path) *catalog = catalog_path->text;
    if (toml_integer(toml_find(&settings, S("model_context_window")), &profile->context_window)) profile->source = path;
    if (toml_integer(toml_find(&settings, S("model_auto_compact_token_limit")), &profile->auto_compact_token_limit))
        profile->source = path;
}

static bool is_entry_for(Arena *arena, const Json *entry, Str slug) {
    const Json *name = json_get(entry, "slug");
    if (!name) name = json_get(entry, "id");
    if (!name) name = json_get(entry, "model");
    return str_equal(json_text(arena, name), slug);
}

static bool read_catalog(Arena *arena, Str path, Profile *profile) {
    const Json *root;
    Error ignored;
    if (!path.len) return false;
    path = fs_absolute(arena, path);
    if (!json_parse(arena, path, read_text(arena, path), &root, &ignored)) return false;
    const Json *models = root->type == JSON_OBJECT ? json_get(root, "models") : root;
    JSON_EACH (entry, models) {
        if (!is_entry_for(arena, entry, profile->slug)) continue;
        if (!profile->context_window) json_integer(json_get(entry, "context_window"), &profile->context_window);
        if (!profile->auto_compact_token_limit) {
            json_integer(json_get(entry, "auto_compact_token_limit"), &profile->auto_compact_token_limit);
        }
        profile->source = path;
        return true;
    }
    return false;
}

bool profile_resolve(Arena *arena, Str slug, Str provider, const StrList *settings, Profile *out, Error *err) {
    ModelChoice choice = model_choice_from_environment(slug);
    /* With a tokenizer file and no name, the model is whichever the file belongs to. */
    if (!slug.len) choice.model = choice.tokenizer_json.len ? S("custom") : S(PROFILE_DEFAULT_MODEL);
    *out = (Profile){.slug = choice.model, .source = S("model name")};
    if (!model_resolve(arena, choice, &out->model, err)) return false;
    out->provider = str_from(out->model.provider);
    Str catalog = S("");
    for (size_t i = 0; i < settings->count; i++) read_config(arena, settings->items[i], out, &catalog);
    if (provider.len) out->provider = provider;
    if (!read_catalog(arena, env_get(ENV_CONTEXT_OPTIMIZER_MODEL_CATALOG_JSON), out)) {
        read_catalog(arena, catalog, out);
    }
    return true;
}
