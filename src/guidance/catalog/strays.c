#include "guidance/catalog/strays.h"

#include "base/limits.h"
#include "base/text/path.h"
#include "guidance/catalog/frontmatter.h"
#include "os/fs.h"
#include "os/text_file.h"

#define TEXT_ENDINGS "md markdown mdx txt"
#define ARCHIVE_ENDINGS "skill zip"
/* What people keep beside their guidance. */
#define COMPANIONS "readme index asks agents claude license licence notice changelog contributing notes todo"

typedef struct {
    Str path;
    Str folder;
    Str stem;
    Str ending; /* in lower case */
} File;

static bool has_description(Arena *arena, const File *file) {
    Str text;
    Error ignored;
    if (!text_file_read(arena, file->path, LIMIT_CATALOG_FILE_BYTES, &text, &ignored)) return false;
    Frontmatter front = frontmatter_read(arena, text);
    return yaml_get(&front.fields, "description") != NULL;
}

static bool is_companion(Arena *arena, const File *file) {
    return str_among(str_lower(arena, path_without_extension(file->stem)), COMPANIONS);
}

static bool holds_skill(Arena *arena, Str folder) {
    return fs_info(path_join(arena, folder, S("SKILL.md"))).kind != FS_MISSING;
}

/* A bare skills/ may hold anything, but a host's is for skills alone. */
static bool is_hosts_folder(Str skills) { return str_starts(path_name(path_parent(skills)), S(".")); }

static Str explain_loose_skill(Arena *arena, const File *file) {
    Str home = path_join(arena, file->folder, file->stem);
    if (holds_skill(arena, home) || holds_skill(arena, path_parent(file->folder))) return S("");
    if (str_among(file->ending, ARCHIVE_ENDINGS) && is_hosts_folder(file->folder))
        return str_format(arena, "hosts do not open archives: unpack it to %.*s/SKILL.md", STR_ARG(file->stem));
    if (!str_among(file->ending, TEXT_ENDINGS) || is_companion(arena, file)) return S("");
    bool is_surely_meant = is_hosts_folder(file->folder) && str_is(file->ending, "md");
    if (!is_surely_meant && !has_description(arena, file)) return S("");
    return str_format(arena, "a skill needs a folder of its own: move it to %.*s/SKILL.md", STR_ARG(file->stem));
}

static Str explain_misnamed_skill(Arena *arena, const File *file) {
    if (!str_among(file->ending, TEXT_ENDINGS) || holds_skill(arena, file->folder)) return S("");
    bool is_nearly_right = str_among(str_lower(arena, file->stem), "skill skills skill.md");
    if (!is_nearly_right && !has_description(arena, file)) return S("");
    return S("its folder has no SKILL.md, the only name that hosts look for: rename it");
}

static Str explain_rule(Arena *arena, const File *file, const char *host, const char *ending) {
    if (!str_among(file->ending, TEXT_ENDINGS) || is_companion(arena, file)) return S("");
    Str name = str_slice(file->stem, 0, str_find_char(file->stem, '.'));
    return str_format(arena, "%s reads only files that end in %s here: rename it to %.*s%s", host, ending,
                      STR_ARG(name), ending);
}

Str stray_explain(Arena *arena, Str path) {
    File file = {.path = path,
                 .folder = path_parent(path),
                 .stem = path_without_extension(path_name(path)),
                 .ending = str_lower(arena, path_extension(path))};
    if (str_contains(path, S("/.cursor/rules/"))) return explain_rule(arena, &file, "Cursor", ".mdc");
    if (str_contains(path, S("/.github/instructions/")))
        return explain_rule(arena, &file, "Copilot", ".instructions.md");
    if (str_is(path_name(file.folder), "skills")) return explain_loose_skill(arena, &file);
    if (str_is(path_name(path_parent(file.folder)), "skills")) return explain_misnamed_skill(arena, &file);
    return S("");
}
