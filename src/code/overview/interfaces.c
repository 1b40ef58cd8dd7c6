/* Where a project meets its callers and its data: routes, and schemas, migrations and models. */
#include <math.h>

#include "base/hash/map.h"
#include "base/text/path.h"
#include "code/overview/signposts.h"
#include "code/parse/titles.h"
#include "code/web/keys.h"

/* So many files of one folder are named as that folder. */
enum { GROUP_FILES_LEAST = 3 };
/* A file that is named for the purpose counts as so many more declarations. */
enum { TABLE_DECLARATIONS = 10 };

static const char SCRIPT_EXTENSIONS[] = "js jsx ts tsx mjs mdx vue svelte astro";

/* A line that declares a stored type, or a route that outlines do not have. */
typedef struct {
    SignKind kind;
    const char *extensions;
    const char *word; /* an identifier of `text`, by which the index finds the files */
    const char *text;
} Marker;

static const Marker MARKERS[] = {
    {SIGN_ROUTES, SCRIPT_EXTENSIONS, "createBrowserRouter", "createBrowserRouter("},
    {SIGN_ROUTES, SCRIPT_EXTENSIONS, "createWebHistory", "createWebHistory("},
    {SIGN_ROUTES, SCRIPT_EXTENSIONS, "Routes", "<Routes>"},
    {SIGN_ROUTES, "rb", "draw", ".routes.draw do"},
    {SIGN_ROUTES, "ex", "pipe_through", "pipe_through "},
    {SIGN_ROUTES, "rs", "get", "#[get(\"/"},
    {SIGN_SCHEMA, "java kt ts", "Entity", "@Entity"},
    {SIGN_SCHEMA, "cs", "DbSet", "DbSet<"},
    {SIGN_SCHEMA, "py", "Model", "(models.Model)"},
    {SIGN_SCHEMA, "py", "__tablename__", "__tablename__ ="},
    {SIGN_SCHEMA, "py", "SQLModel", "table=True)"},
    {SIGN_SCHEMA, "ex", "Ecto", "use Ecto.Schema"},
    {SIGN_SCHEMA, "go", "gorm", "`gorm:\""},
    {SIGN_SCHEMA, SCRIPT_EXTENSIONS, "pgTable", "pgTable("},
    {SIGN_SCHEMA, SCRIPT_EXTENSIONS, "sqliteTable", "sqliteTable("},
    {SIGN_SCHEMA, SCRIPT_EXTENSIONS, "mysqlTable", "mysqlTable("},
    {SIGN_SCHEMA, SCRIPT_EXTENSIONS, "mongoose", "mongoose.Schema("},
};

/* What is known of one file. */
typedef struct {
    bool found;
    Str folder;          /* the conventional folder that it lies in, at any depth; else "" */
    size_t declarations; /* routes or types that were seen in it */
} Evidence;

static bool is_comment(Str line) {
    bool is_hash_comment = str_starts(line, S("#")) && !str_starts(line, S("#["));
    return is_hash_comment || str_starts(line, S("//")) || str_starts(line, S("*")) || str_starts(line, S("/*"));
}

static size_t count_lines_with(Corpus *corpus, FileIndex file, Str text) {
    const Source *source = corpus_source(corpus, file);
    size_t count = 0;
    for (uint32_t line = 1; line <= source->line_count; line++) {
        if (!str_contains(source->lines[line], text) || is_comment(str_trim(source->lines[line]))) continue;
        count += !prior_is_test((Node){corpus, file, outline_symbol_at(corpus_outline(corpus, file), line)});
    }
    return count;
}

static void find_markers(const Area *area, SignKind kind, Evidence *evidence) {
    Corpus *corpus = area->corpus;
    for (const Marker *marker = MARKERS; marker < MARKERS + COUNT_OF(MARKERS); marker++) {
        if (marker->kind != kind) continue;
        FileIndexes files = corpus_files_with(corpus, clue_word(str_from(marker->word)));
        for (size_t i = 0; i < files.count; i++) {
            Str path = corpus_path(corpus, files.items[i]);
            const AreaFile *file = str_among(path_extension(path), marker->extensions) ? area_find(area, path) : NULL;
            if (!file || !is_product_file(file)) continue;
            Evidence *known = &evidence[file - area->files.items];
            known->declarations += count_lines_with(corpus, file->file, str_from(marker->text));
            known->found |= known->declarations > 0;
        }
    }
}

/* A conventional folder that is the area itself, or above it, would say nothing. */
static Str group_of(const Area *area, const AreaFile *file, const Evidence *known) {
    return known->folder.len > area->path.len ? known->folder : path_parent(file->path);
}

static double weight_of(const AreaFile *file, const Evidence *known) {
    bool is_table = str_among(title_of_file(file->path), "routes router urls schema");
    return (double)(1 + known->declarations + (is_table ? TABLE_DECLARATIONS : 0));
}

static Signposts group_evidence(const Area *area, const Evidence *evidence) {
    Arena *arena = area->corpus->arena;
    Map sizes = {0};
    for (size_t i = 0; i < area->files.count; i++) {
        if (evidence[i].found)
            map_entry(arena, &sizes, group_of(area, &area->files.items[i], &evidence[i]), NULL)->value++;
    }
    Signposts signs = {0};
    Map positions = {0};
    for (size_t i = 0; i < area->files.count; i++) {
        if (!evidence[i].found) continue;
        const AreaFile *file = &area->files.items[i];
        Str group = group_of(area, file, &evidence[i]);
        size_t size = map_get(&sizes, group, 0);
        bool is_grouped = group.len > area->path.len && size >= GROUP_FILES_LEAST;
        Signpost sign = is_grouped ? (Signpost){group, .files = size} : (Signpost){.path = file->path};
        map_add(arena, &positions, sign.path, signs.count);
        size_t position = map_get(&positions, sign.path, 0);
        if (position >= signs.count) vec_push(arena, &signs, sign);
        signs.items[position].weight += weight_of(file, &evidence[i]);
    }
    for (size_t i = 0; i < signs.count; i++)
        signs.items[i].weight = log(2 + signs.items[i].weight) / (double)(2 + str_count(signs.items[i].path, '/'));
    return signs;
}

/* The folder of a router that makes a route of each file, or of the handlers of an application; else "". */
static Str routes_folder(Arena *arena, Str path) {
    Str stem = path_without_extension(path_name(path));
    if (str_among(path_extension(path), SCRIPT_EXTENSIONS)) {
        Str app = folder_named(path, "app");
        if (app.len && str_among(stem, "page route")) {
            Str api = path_join(arena, app, S("api"));
            return path_is_within(path, api) ? api : app;
        }
        Str pages = folder_named(path, "pages");
        if (pages.len) return pages;
    }
    return folder_named(path, "routes controllers Controllers");
}

static size_t count_routes(Corpus *corpus, FileIndex file) {
    const Outline *outline = corpus_outline(corpus, file);
    size_t count = 0;
    for (size_t i = 0; i < outline->web.count; i++) {
        const WebFact *fact = &outline->web.items[i];
        /* Those that go by their files are counted as files. */
        bool is_declared = fact->kind == WEB_ROUTE && !(fact->flags & WEB_PATH_FROM_FILE);
        count += is_declared && !prior_is_test((Node){corpus, file, fact->symbol});
    }
    return count;
}

Signposts find_routes(const Area *area) {
    Corpus *corpus = area->corpus;
    Evidence *evidence = ARENA_NEW(corpus->arena, Evidence, area->files.count);
    FileIndexes declaring = corpus_files_with(corpus, clue_reference(WEB_KEY_ROUTES));
    for (size_t i = 0; i < declaring.count; i++) {
        const AreaFile *file = area_find(area, corpus_path(corpus, declaring.items[i]));
        if (file && is_product_file(file))
            evidence[file - area->files.items].declarations = count_routes(corpus, file->file);
    }
    for (size_t i = 0; i < area->files.count; i++) {
        const AreaFile *file = &area->files.items[i];
        if (!is_product_file(file)) continue;
        Evidence *known = &evidence[i];
        Str name = path_name(file->path);
        bool is_source = file->role == ROLE_SOURCE;
        if (is_source && !str_is(name, "__init__.py")) known->folder = routes_folder(corpus->arena, file->path);
        bool is_contract = !is_source && str_among(path_without_extension(name), "openapi swagger");
        known->found = known->declarations || known->folder.len || is_contract;
    }
    find_markers(area, SIGN_ROUTES, evidence);
    return group_evidence(area, evidence);
}

/* A migration's name starts with its number or date, or it is SQL. Other code in such a folder runs migrations. */
static bool is_migration(Str path) {
    Str name = path_name(path);
    bool is_numbered = ascii_is_digit(name.data[0]) || str_is(path_name(path_parent(path)), "versions");
    return is_numbered || str_is(path_extension(name), "sql");
}

static Evidence schema_evidence(const AreaFile *file) {
    Str name = path_name(file->path);
    Str migrations = folder_named(file->path, "migrations migration migrate Migrations alembic");
    if (migrations.len) return (Evidence){.found = is_migration(file->path), .folder = migrations};
    if (str_among(path_extension(name), "sql proto prisma graphql gql graphqls tf thrift avsc capnp fbs"))
        return (Evidence){.found = true, .declarations = 1};
    if (file->role == ROLE_CONFIG || str_is(name, "__init__.py")) return (Evidence){0};
    Str models = folder_named(file->path, "models Models model entities Entities schemas");
    bool is_named_so =
        str_among(name, "models.py schemas.py schema.py schema.rb schema.rs schema.ts schema.js migrations.go");
    return (Evidence){.found = models.len || is_named_so, .folder = models};
}

Signposts find_schemas(const Area *area) {
    Evidence *evidence = ARENA_NEW(area->corpus->arena, Evidence, area->files.count);
    for (size_t i = 0; i < area->files.count; i++) {
        const AreaFile *file = &area->files.items[i];
        /* A tool writes migrations and schema dumps, and they are still the schema. */
        bool is_dumped = corpus_file(area->corpus, file->file)->flags & FILE_GENERATED &&
                         folder_named(file->path, "db migrations").len &&
                         !prior_is_test((Node){area->corpus, file->file, 0});
        if (is_product_file(file) || is_dumped) evidence[i] = schema_evidence(file);
    }
    find_markers(area, SIGN_SCHEMA, evidence);
    Signposts signs = group_evidence(area, evidence);
    name_schemas(area, &signs);
    return signs;
}
