#include "code/libraries/names.h"

#include "base/text/path.h"
#include "code/graph/binding/value.h"
#include "code/libraries/by_name.h"
#include "code/libraries/commonjs.h"
#include "code/libraries/follow.h"
#include "code/search/priors.h"
#include "code/search/query/names.h"

enum { FILES_READ_MAX = 100, TRAILS_MAX = 12, NAME_BYTES_MAX = 300 };

typedef struct {
    Libraries *libraries;
    Str first;            /* the name that the text starts with */
    Str steps;            /* the rest */
    Str in_path;          /* the end of the one file's path to go by, or "" */
    Str owner;            /* for look_at_receivers: the type that `first` is a member of, or "" */
    bool may_be_untraced; /* a file with installed imports uses `first` on a value of unknown origin */
    Map seen;             /* trails, as text */
    bool is_by_name;
    LibraryName found;
} Seeker;

static bool is_name_byte(char c) {
    return ascii_is_alnum(c) || (uint8_t)c >= 0x80 || str_find_char(S("_$.:/@-()!"), c) != STR_NONE;
}

/* A lookup is generous: it takes `Command::new` for any `new` in command.rs. */
static bool fits_only_loosely(Node node, Str text) {
    Name name = name_split(node.corpus->arena, text);
    Str own_name = node_symbol(node)->name;
    if (!str_equal(own_name, name.name)) return str_equal_caseless(own_name, name.name);
    if (!name.qualifier.len) return prior_is_test(node);
    bool starts_with_file = language_may_parse(str_slice(text, 0, str_find_char(text, ':')));
    if (starts_with_file) return false;
    Str owner = node_owner_name(node);
    bool is_another_types = owner.len && !str_equal(owner, expression_last_name(name.qualifier));
    return is_another_types || !str_contains(node_qname(node), expression_first_name(text));
}

bool library_may_have(Str text, const Nodes *own) {
    for (size_t i = 0; i < text.len; i++) {
        if (!is_name_byte(text.data[i])) return false;
    }
    for (size_t i = 0; i < own->count; i++) {
        Node node = own->items[i];
        SymbolKind kind = node_symbol(node)->kind;
        /* `declare module "x"` says that x is a library. */
        bool declares_a_module = kind == SYMBOL_MODULE && definition_is_declaration(node);
        bool is_no_rival = kind == SYMBOL_SECTION || kind == SYMBOL_KEY || declares_a_module;
        if (!is_no_rival && !fits_only_loosely(node, text)) return false;
    }
    return text.len && text.len <= NAME_BYTES_MAX;
}

static void add_with_overloads(Arena *arena, Node node, Nodes *nodes) {
    if (nodes_have(nodes, node)) return;
    vec_push(arena, nodes, node);
    const Symbol *symbol = node_symbol(node);
    const Outline *outline = node_outline(node);
    for (Node other = {node.corpus, node.file, 1}; node.index && other.index < outline->symbols.count; other.index++) {
        const Symbol *twin = node_symbol(other);
        /* One branch of an `if` may borrow what the other defines. */
        bool is_alike =
            twin->kind == symbol->kind || (symbol->kind == SYMBOL_VARIABLE && symbol_is_definition(twin->kind));
        bool is_overload = twin->parent == symbol->parent && is_alike && str_equal(twin->name, symbol->name) &&
                           str_equal(twin->owner, symbol->owner);
        if (is_overload && !nodes_have(nodes, other)) vec_push(arena, nodes, other);
    }
}

static void take(Seeker *seeker, Followed followed) {
    if (!seeker->found.problem.len) seeker->found.problem = followed.problem;
    if (followed.in_text.count) seeker->found.in_text = followed.in_text;
    if (!node_exists(followed.node) || followed.in_text.count) return;
    /* What an import leads to beats what only has the name. */
    if (followed.is_by_name && seeker->found.nodes.count && !seeker->is_by_name) return;
    if (!followed.is_by_name && seeker->is_by_name) seeker->found.nodes.count = 0;
    seeker->is_by_name = followed.is_by_name;
    add_with_overloads(seeker->libraries->arena, followed.node, &seeker->found.nodes);
}

/* The nearest folder with a manifest: files under different ones may have different versions. */
static Str project_folder_of(Corpus *project, FileIndex file) {
    const Ecosystem *ecosystem = installed_ecosystem_of(corpus_language(project, file));
    for (Str folder = path_parent(corpus_path(project, file)); folder.len; folder = path_parent(folder)) {
        Str manifests = str_from(ecosystem->manifests);
        for (Str manifest; str_next(&manifests, ' ', &manifest);) {
            if (corpus_find(project, path_join(project->arena, folder, manifest)) != NO_FILE) return folder;
        }
    }
    return S("");
}

static void follow_value(Seeker *seeker, Binder *binder, Node scope, Value value) {
    Arena *arena = seeker->libraries->arena;
    const Trail *trail = value_after_steps(binder, scope, value, seeker->steps).trail;
    if (!trail || !follow_may_lead_anywhere(scope.corpus, trail) || seeker->seen.entries.count >= TRAILS_MAX) return;
    Str key = str_format(arena, "%u %.*s %.*s %.*s", scope.corpus->number,
                         STR_ARG(project_folder_of(scope.corpus, trail->file)), STR_ARG(trail->module),
                         STR_ARG(trail->steps));
    if (map_add(arena, &seeker->seen, key, 0)) take(seeker, follow_trail(seeker->libraries, scope.corpus, trail));
}

/* The file imports the name, or defines it from an import. */
static void look_at_imports(Seeker *seeker, Binder *binder, Node file) {
    const Outline *outline = node_outline(file);
    for (size_t i = 0; i < outline->imports.count; i++) {
        const Import *import = &outline->imports.items[i];
        if (!str_equal(import->alias, seeker->first) && !str_equal(import->name, seeker->first)) continue;
        binder_start(binder, file.file);
        follow_value(seeker, binder, file, value_imported(binder, file.file, import));
    }
}

/* The name ends a reference: `get` in `requests.get`, or in `self.client.get`. */
static void look_at_references(Seeker *seeker, Binder *binder, Node file) {
    Group references = facts_references_to(binder, file.file, seeker->first);
    for (size_t i = 0; i < references.count; i++) {
        const Ref *ref = outline_reference(node_outline(file), references.items[i]);
        Node scope = {file.corpus, file.file, ref->from};
        binder_start(binder, file.file);
        follow_value(seeker, binder, scope, commonjs_value_of_ref(binder, scope, ref));
    }
}

/* The name is the project's own, and its member is not: a class with a library's base, or a variable. */
static void look_at_definitions(Seeker *seeker, Binder *binder, Node file) {
    Node own = definition_in(binder, file, seeker->first);
    binder_start(binder, file.file);
    if (node_exists(own)) follow_value(seeker, binder, file, value_of_node(VALUE_SYMBOL, own));
}

static Importer importer_of(Node file) {
    return (Importer){file.corpus, NULL, path_parent(node_path(file)), installed_ecosystem_of(node_language(file))};
}

static bool imports_a_package(const Seeker *seeker, Node file) {
    Importer importer = importer_of(file);
    StrList looked = {0};
    PackageSearch search = libraries_search(seeker->libraries, importer, &looked);
    const Outline *outline = node_outline(file);
    for (size_t i = 0; i < outline->imports.count; i++) {
        Installed package;
        ModuleName name = {outline->imports.items[i].module, S("")};
        if (importer.ecosystem->provider(&search, &name, &package)) return true;
    }
    return false;
}

static void take_members_of_package(Seeker *seeker, Corpus *project, const Trail *trail) {
    if (!follow_may_lead_anywhere(project, trail) || seeker->seen.entries.count >= TRAILS_MAX) return;
    Arena *arena = seeker->libraries->arena;
    Str key = str_format(arena, "%u %.*s %.*s", project->number, STR_ARG(project_folder_of(project, trail->file)),
                         STR_ARG(trail->module));
    if (!map_add(arena, &seeker->seen, key, 0)) return;
    Importer importer = importer_of((Node){project, trail->file, 0});
    Node entry = follow_import(seeker->libraries, importer, (ModuleName){trail->module, S("")}).node;
    if (!node_exists(entry)) return;
    Nodes members = by_name_members(entry, seeker->owner, seeker->first);
    for (size_t i = 0; i < members.count; i++) take(seeker, (Followed){members.items[i], .is_by_name = true});
}

/* The name is called on something that a package gave, of a type that cannot be worked out: `get(url).json()`. */
static void look_at_receivers(Seeker *seeker, Binder *binder, Node file) {
    Group references = facts_references_to(binder, file.file, seeker->first);
    bool has_untraced = false;
    for (size_t i = 0; i < references.count; i++) {
        const Ref *ref = outline_reference(node_outline(file), references.items[i]);
        if (str_equal(ref->expression, seeker->first)) continue;
        binder_start(binder, file.file);
        Value value = commonjs_value_of_ref(binder, (Node){file.corpus, file.file, ref->from}, ref);
        has_untraced |= !node_exists(value.node);
        for (const Trail *trail = value.trail; trail; trail = trail->next)
            take_members_of_package(seeker, file.corpus, trail);
    }
    if (has_untraced && !seeker->may_be_untraced) seeker->may_be_untraced = imports_a_package(seeker, file);
}

typedef void Looker(Seeker *seeker, Binder *binder, Node file);

static void look_in_files(Seeker *seeker, Clue clue, Looker *look) {
    const Corpora *projects = seeker->libraries->projects;
    for (size_t i = 0; i < projects->count; i++) {
        Corpus *project = projects->items[i];
        if (!libraries_take_project(project)) continue;
        Binder binder = binder_new(project);
        binder.keeps_trails = true;
        FileIndexes files =
            seeker->in_path.len ? corpus_files_ending(project, seeker->in_path) : corpus_files_with(project, clue);
        /* Of many, an even sample: the files of one folder mostly agree. */
        size_t stride = 1 + files.count / FILES_READ_MAX;
        for (size_t start = 0; start < stride && !seeker->seen.entries.count; start++) {
            for (size_t j = start; j < files.count; j += stride) {
                Node file = {project, files.items[j], 0};
                if (installed_ecosystem_of(node_language(file))) look(seeker, &binder, file);
            }
        }
    }
}

static bool is_settled(const Seeker *seeker) {
    return seeker->found.nodes.count || seeker->found.in_text.count || libraries_must_run_again(seeker->libraries);
}

static void look_in_projects(Seeker *seeker) {
    const struct {
        Looker *look;
        ClueKind clue;
        bool needs_steps;
    } ways[] = {
        {look_at_imports, CLUE_REFERENCE, false}, {look_at_definitions, CLUE_DEFINITION, true},
        {look_at_imports, CLUE_WORD, false},      {look_at_references, CLUE_REFERENCE, false},
        {look_at_references, CLUE_USE, false},
    };
    for (size_t i = 0; i < COUNT_OF(ways) && !is_settled(seeker); i++) {
        if (ways[i].needs_steps && !seeker->steps.len) continue;
        seeker->seen = (Map){0};
        look_in_files(seeker, (Clue){ways[i].clue, seeker->first}, ways[i].look);
    }
}

/* Its first part names a package, whether or not the project imports that: "django.utils.text.slugify". */
static void look_by_full_name(Seeker *seeker, Str expression) {
    size_t slash = str_find_last(expression, '/');
    size_t start = slash == STR_NONE ? 0 : slash + 1;
    size_t end = start + expression_first_name(str_skip(expression, start)).len;
    ModuleName name = {str_slice(expression, 0, end), str_skip(expression, end)};
    if (!name.steps.len || language_may_parse(expression) || !ecosystem_is_plain_path(name.module)) return;
    Importers importers = libraries_importers(seeker->libraries);
    for (size_t i = 0; i < importers.count && !is_settled(seeker); i++) {
        const Ecosystem *ecosystem = importers.items[i].ecosystem;
        if (ecosystem->is_built_in && ecosystem->is_built_in(name.module)) continue;
        Followed followed = follow_import(seeker->libraries, importers.items[i], name);
        /* Nothing says that it was meant as a package. */
        followed.problem = S("");
        take(seeker, followed);
    }
}

/* For "method" or "Type.method", when no import leads to it. */
static void look_for_member(Seeker *seeker, Str expression) {
    Name name = name_split(seeker->libraries->arena, expression);
    bool is_plain = str_equal(name.qualifier, expression_first_name(name.qualifier));
    if (!name.name.len || !is_plain) return;
    seeker->first = name.name;
    seeker->owner = name.qualifier;
    seeker->seen = (Map){0};
    look_in_files(seeker, clue_reference(name.name), look_at_receivers);
    if (is_settled(seeker) || seeker->found.problem.len || !seeker->may_be_untraced) return;
    seeker->found.problem = str_format(seeker->libraries->arena,
                                       "If it is an installed package's, ask for PACKAGE@/%.*s", STR_ARG(expression));
}

/* "a:b" for "a::b()" and "a::b!". */
static Str as_expression(Arena *arena, Str text) {
    if (str_ends(text, S("()"))) text.len -= strlen("()");
    if (str_ends(text, S("!"))) text.len--;
    for (size_t at; (at = str_find(text, S("::"))) != STR_NONE;) text = str_splice(arena, text, at, at + 1, S(""));
    return text;
}

static const char *note_on(const Seeker *seeker) {
    const Nodes *nodes = &seeker->found.nodes;
    bool are_declarations = nodes->count > 0;
    for (size_t i = 0; i < nodes->count; i++) are_declarations &= definition_is_declaration(nodes->items[i]);
    if (are_declarations) return "only its declaration was found";
    return seeker->is_by_name ? "found by its name" : NULL;
}

LibraryName library_find(Libraries *libraries, Str text, const Nodes *own) {
    Seeker seeker = {.libraries = libraries};
    size_t colon = str_find_char(text, ':');
    if (colon != STR_NONE && language_may_parse(str_slice(text, 0, colon)) &&
        !str_starts(str_skip(text, colon), S("::"))) {
        seeker.in_path = path_normalize(libraries->arena, str_slice(text, 0, colon));
        corpora_narrow(libraries->projects, &seeker.in_path);
        text = str_skip(text, colon + 1);
    }
    Str expression = as_expression(libraries->arena, text);
    seeker.first = expression_first_name(expression);
    seeker.steps = str_skip(expression, seeker.first.len);
    if (own->count && !seeker.steps.len) {
        look_in_files(&seeker, clue_reference(seeker.first), look_at_imports);
    } else if (seeker.first.len && str_find_char(expression, '/') == STR_NONE) {
        look_in_projects(&seeker);
    }
    if (!is_settled(&seeker) && !seeker.in_path.len) look_by_full_name(&seeker, expression);
    if (!is_settled(&seeker) && !own->count) look_for_member(&seeker, expression);
    if (!seeker.found.nodes.count) libraries_doubt(libraries);
    seeker.found.note = note_on(&seeker);
    return seeker.found;
}
