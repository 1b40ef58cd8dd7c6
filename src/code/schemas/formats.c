#include "code/schemas/formats.h"

#include "base/text/path.h"
#include "code/schemas/sheet.h"

SheetReader read_sql, read_prisma, read_graphql, read_protobuf, read_terraform, read_css, read_scss, read_yaml,
    read_toml, read_json;

typedef struct {
    const char *name;
    const char *extensions;
    SheetReader *read;
    const char *comment_starts;
    bool (*passes_over)(Str path); /* or NULL */
} SchemaFormat;

static const char DATA_FOLDERS[] = "locale locales lang langs languages i18n intl l10n translations fixtures "
                                   "__fixtures__ testdata test_data test-data __snapshots__ cassettes node_modules";

/* Paths are in lower case here. */
static bool is_data(Str path) {
    Str stem = path_without_extension(path_name(path));
    bool is_lock = str_ends(stem, S("-lock")) || str_ends(stem, S(".lock")) || str_is(stem, "npm-shrinkwrap");
    if (is_lock) return true;
    Str folders = path_parent(path);
    for (Str folder; str_next(&folders, '/', &folder);) {
        if (str_among(folder, DATA_FOLDERS)) return true;
    }
    return false;
}

/* 001_users.down.sql, 001_users/down.sql, and Flyway's U1__users.sql. */
static bool undoes_migration(Str path) {
    Str stem = path_without_extension(path_name(path));
    if (str_among(stem, "down rollback") || str_among(path_extension(stem), "down undo rollback")) return true;
    if (str_ends(stem, S("-down")) || str_ends(stem, S("_down"))) return true;
    if (str_among(path_name(path_parent(path)), "down revert rollback")) return true;
    return stem.len > 1 && stem.data[0] == 'u' && ascii_is_digit(stem.data[1]) && str_contains(stem, S("__"));
}

static const SchemaFormat FORMATS[] = {
    {"sql", "sql ddl psql pgsql", read_sql, "--", undoes_migration},
    {"prisma", "prisma", read_prisma, "//", NULL},
    {"graphql", "graphql graphqls gql", read_graphql, "# \"", NULL},
    {"protobuf", "proto", read_protobuf, "//", NULL},
    {"terraform", "tf tofu hcl", read_terraform, "# //", is_data},
    {"css", "css pcss", read_css, "/*", NULL},
    {"scss", "scss less", read_scss, "/* //", NULL},
    {"yaml", "yaml yml", read_yaml, "#", is_data},
    {"toml", "toml", read_toml, "#", is_data},
    {"json", "json jsonc json5", read_json, "//", is_data},
};

const char *schema_format_of(Str path) {
    Arena scratch = {0};
    Str lower = str_lower(&scratch, path);
    const char *name = NULL;
    for (const SchemaFormat *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++) {
        if (!str_among(path_extension(lower), format->extensions)) continue;
        if (!format->passes_over || !format->passes_over(lower)) name = format->name;
    }
    arena_free(&scratch);
    return name;
}

void schema_add_entries(Arena *arena, Str format, Str text, Outline *outline) {
    for (size_t i = 0; text.len && i < COUNT_OF(FORMATS); i++) {
        if (!str_is(format, FORMATS[i].name)) continue;
        Sheet sheet = sheet_new(arena, text, outline, FORMATS[i].comment_starts);
        FORMATS[i].read(&sheet);
    }
}
