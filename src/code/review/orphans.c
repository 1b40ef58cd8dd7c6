/* Failing to bind proves little: a library's names fail too, as do those outside a sparse checkout. So a use counts
 * only if something ties it to the removed definition, or if the name is too particular to be anything else. */
#include "code/review/orphans.h"

#include "base/text/path.h"
#include "code/parse/titles.h"
#include "code/review/sections.h"
#include "terms/words.h"

typedef struct {
    Binder *binder;
    Corpus *corpus;
    Map new_names; /* that the changed files define, which the index need not have */
    IntMap seen;
    Orphans found;
} Finder;

typedef struct {
    const ChangedFile *file;
    const Language *language;
    Str name;
    Str owner; /* empty unless it was a member */
    bool has_namesake;
} Removed;

static void add_site(Finder *finder, FileIndex file, uint32_t line) {
    Corpus *corpus = finder->corpus;
    if (!line || line > corpus_outline(corpus, file)->symbols.items[0].end_line) return;
    if (!int_map_add(corpus->arena, &finder->seen, node_key((Node){corpus, file, line}))) return;
    Node node = {corpus, file, corpus_line_owners(corpus, file)[line]};
    vec_push(corpus->arena, &finder->found.sites, (Site){node, line, role_of_path(corpus, corpus_path(corpus, file))});
}

/* Whether `word` is the file's own name or that of a folder above it, through which it may have been exported. */
static bool is_part_of_path(Str word, Str path) {
    for (Str part, rest = path_without_extension(path); str_next(&rest, '/', &part);) {
        if (str_equal(part, word)) return true;
    }
    return false;
}

static bool has_several_words(Str name) {
    Str part;
    size_t count = 0;
    while (words_next_part(&name, &part)) count++;
    return count > 1;
}

static bool is_unmistakable(const Removed *removed) {
    return !removed->has_namesake && has_several_words(removed->name);
}

typedef enum { NOT_IMPORTED, IMPORTED_FROM_IT, IMPORTED_FROM_ELSEWHERE } Origin;

static Origin check_imports(Finder *finder, const Removed *removed, FileIndex file) {
    const Outline *outline = corpus_outline(finder->corpus, file);
    Origin origin = NOT_IMPORTED;
    for (size_t i = 0; !removed->owner.len && i < outline->imports.count; i++) {
        const Import *import = &outline->imports.items[i];
        if (!str_equal(import->name, removed->name)) continue;
        Str module = title_of_module(import->module);
        bool is_relative = !module.len || str_among(module, ". .. crate super self");
        bool may_lead_to_it = is_relative || is_part_of_path(module, removed->file->old_path);
        if (may_lead_to_it && bind_import(finder->binder, file, import).kind != BOUND) {
            add_site(finder, file, import->line);
            origin = IMPORTED_FROM_IT;
        } else if (origin == NOT_IMPORTED) {
            origin = IMPORTED_FROM_ELSEWHERE;
        }
    }
    return origin;
}

/* What stands before the name in "store.save" or "Store().save"; empty for a bare name. */
static Str receiver_of(Str expression) {
    Str name = expression_last_name(expression);
    size_t at = (size_t)(name.data - expression.data);
    return at ? expression_last_name(str_slice(expression, 0, at - 1)) : S("");
}

/* Whether code in `path` could use it by its plain name, without importing it. */
static bool is_in_reach(const Removed *removed, Str path) {
    const Language *language = removed->language;
    if (str_equal(path, removed->file->path)) return true;
    if (removed->owner.len) return false;
    if (language->reach == NAMES_FROM_ANYWHERE) return !removed->has_namesake;
    bool has_packages = language->reach == NAMES_FROM_DIRECTORY || language->modules == MODULES_PACKAGE;
    return has_packages && str_equal(path_parent(path), path_parent(removed->file->old_path));
}

static bool is_tied_to(Corpus *corpus, const Removed *removed, FileIndex file, const Ref *ref) {
    Str path = corpus_path(corpus, file);
    Str receiver = receiver_of(ref->expression);
    if (!receiver.len)
        return is_in_reach(removed, path) || (removed->language->implicit_self && is_unmistakable(removed));
    if (!removed->owner.len) return is_part_of_path(receiver, removed->file->old_path);
    /* A type that inherited the member names its base. */
    if (expression_is_self(receiver)) return str_contains(corpus_source(corpus, file)->text, removed->owner);
    if (is_unmistakable(removed)) return true;
    if (!str_equal_caseless(receiver, removed->owner)) return false;
    /* A field or a method that is named after the type may give a library's type of that name. */
    size_t receiver_end = (size_t)(receiver.data - ref->expression.data) + receiver.len;
    Str qualifier = receiver_of(str_slice(ref->expression, 0, receiver_end));
    return !qualifier.len || is_part_of_path(qualifier, removed->file->old_path) || !removed->has_namesake;
}

static bool is_comment(Str line) {
    line = str_trim(line);
    return str_starts(line, S("//")) || str_starts(line, S("/*")) || str_starts(line, S("* ")) ||
           str_starts(line, S("# "));
}

/* A constant, a type or a callback is used without a call, and an outline records only calls. `by_itself` says whether
 * the name counts without its module before it. */
static void add_mentions(Finder *finder, const Removed *removed, FileIndex file, bool by_itself) {
    const Source *source = corpus_source(finder->corpus, file);
    for (uint32_t line = 1; line <= source->line_count; line++) {
        Str rest = source->lines[line];
        if (!str_contains(rest, removed->name) || is_comment(rest)) continue;
        Str previous = S("");
        for (Str word; words_next_identifier(&rest, &word); previous = word) {
            bool is_quoted = rest.len && strchr("\"'`", rest.data[0]);
            if (!str_equal(word, removed->name) || is_quoted) continue;
            bool has_receiver = word.data > source->lines[line].data && word.data[-1] == '.';
            bool has_its_module = has_receiver && is_part_of_path(previous, removed->file->old_path);
            if (has_receiver ? has_its_module && is_unmistakable(removed) : by_itself) add_site(finder, file, line);
        }
    }
}

static bool is_of_family(const Corpus *corpus, FileIndex file, const Language *language) {
    const Language *own = corpus_language(corpus, file);
    return own && strcmp(own->family, language->family) == 0;
}

static void check_file(Finder *finder, const Removed *removed, FileIndex file) {
    Corpus *corpus = finder->corpus;
    if (!is_of_family(corpus, file, removed->language)) return;
    Origin origin = check_imports(finder, removed, file);
    if (origin == IMPORTED_FROM_ELSEWHERE) return;
    const Outline *outline = corpus_outline(corpus, file);
    Str path = corpus_path(corpus, file);
    bool is_imported = origin == IMPORTED_FROM_IT;
    for (size_t i = 0; i < outline->refs.count; i++) {
        const Ref *ref = &outline->refs.items[i];
        if (!str_equal(outline_target_name(outline, ref), removed->name)) continue;
        if ((is_imported || is_tied_to(corpus, removed, file, ref)) &&
            bind_ref(finder->binder, file, ref).kind != BOUND)
            add_site(finder, file, ref->line);
    }
    if (removed->owner.len || (removed->has_namesake && !is_imported)) return;
    /* In lower case it may as well be a local variable, and where it also follows a dot, a field. */
    bool is_capitalised = ascii_is_upper(removed->name.data[0]);
    Str as_field = str_format(corpus->arena, ".%.*s", STR_ARG(removed->name));
    bool is_own_word =
        str_equal(path, removed->file->path) && !str_contains(corpus_source(corpus, file)->text, as_field);
    bool is_particular = is_capitalised && (is_unmistakable(removed) || is_own_word);
    add_mentions(finder, removed, file, is_imported || (is_particular && is_in_reach(removed, path)));
}

static bool is_defined(Finder *finder, Str name) {
    Nodes namesakes = nodes_named(finder->corpus, S(""), name);
    for (size_t i = 0; i < namesakes.count; i++) {
        const Symbol *symbol = node_symbol(namesakes.items[i]);
        if (str_equal(symbol->name, name) && symbol_is_definition(symbol->kind)) return true;
    }
    return map_find(&finder->new_names, name) != NULL;
}

static void find_uses(Finder *finder, const Removed *removed) {
    Corpus *corpus = finder->corpus;
    Clue clues[] = {clue_reference(removed->name), clue_word(removed->name)};
    /* A plain word is in most files, and only those that refer to it can be tied to it. */
    size_t clue_count = is_unmistakable(removed) ? COUNT_OF(clues) : 1;
    IntMap checked = {0};
    FileIndex own = corpus_find(corpus, removed->file->path);
    if (own != NO_FILE && int_map_add(corpus->arena, &checked, own)) check_file(finder, removed, own);
    for (size_t i = 0; i < clue_count; i++) {
        FileIndexes files = corpus_files_with(corpus, clues[i]);
        for (size_t j = 0; j < files.count; j++) {
            if (int_map_add(corpus->arena, &checked, files.items[j])) check_file(finder, removed, files.items[j]);
        }
    }
}

static bool is_local(const Outline *outline, const Symbol *symbol) {
    while (symbol->parent) {
        symbol = &outline->symbols.items[symbol->parent];
        if (!symbol_has_members(symbol->kind) && symbol->kind != SYMBOL_MODULE) return true;
    }
    return false;
}

static void check_definitions(Finder *finder, const ChangedFile *file, const Language *language) {
    Arena *arena = finder->corpus->arena;
    const Outline *before = &file->before.outline;
    const Outline *after = &file->after.outline;
    if (file->after.exists && !after->symbols.count) return;
    Map labels = {0};
    for (uint32_t i = 1; i < after->symbols.count; i++) map_add(arena, &labels, sections_label(arena, after, i), 0);
    for (uint32_t i = 1; i < before->symbols.count; i++) {
        const Symbol *symbol = &before->symbols.items[i];
        if (!symbol->name.len || !symbol_is_definition(symbol->kind) || is_local(before, symbol)) continue;
        if (!map_add(arena, &labels, sections_label(arena, before, i), 0)) continue;
        Removed removed = {file, language, symbol->name, outline_owner_name(before, symbol),
                           is_defined(finder, symbol->name)};
        find_uses(finder, &removed);
    }
}

/* Whether an import that ends in the file's name also agrees with the folders above it, as far as it names them. */
static bool may_name_file(const Import *import, Str path, Str importer) {
    Str title = title_of_file(path);
    Str rest = import->module;
    if (str_equal(title_of_module(rest), title)) {
        while (rest.len && !str_starts(str_skip(rest, rest.len - MIN(rest.len, title.len)), title)) rest.len--;
        rest.len -= MIN(rest.len, title.len);
    } else if (!str_equal(import->name, title)) {
        return false;
    }
    Str folder = S("");
    for (Str word; words_next_identifier(&rest, &word);) folder = word;
    if (folder.len) return str_contains(path, folder) || str_among(folder, "crate super self");
    /* A bare name is a neighbour's, a top-level module's, or else a library's. */
    bool is_bare = ascii_is_alpha(import->module.len ? import->module.data[0] : '.');
    return !is_bare || str_count(path, '/') <= 1 || str_equal(path_parent(path), path_parent(importer));
}

static bool is_broken_by_loss(Finder *finder, Str path, FileIndex importer, const Import *import) {
    if (!may_name_file(import, path, corpus_path(finder->corpus, importer))) return false;
    Import module = {.module = import->module, .line = import->line};
    bool by_module = str_equal(title_of_module(import->module), title_of_file(path));
    return bind_import(finder->binder, importer, by_module ? &module : import).kind != BOUND;
}

static bool has_code_in(const Corpus *corpus, Str folder, const Language *language) {
    FileIndex file = corpus_first_from(corpus, str_format(corpus->arena, "%.*s/", STR_ARG(folder)));
    for (; file < corpus->files.count && path_is_within(corpus_path(corpus, file), folder); file++) {
        if (corpus_language(corpus, file) == language && str_equal(path_parent(corpus_path(corpus, file)), folder))
            return true;
    }
    return false;
}

static void check_path(Finder *finder, Str path, const Language *language) {
    Corpus *corpus = finder->corpus;
    /* Go imports a folder, which lasts as long as any of its files. */
    bool by_folder = language->reach == NAMES_FROM_DIRECTORY;
    Str folder = path_parent(path);
    if (by_folder && (!folder.len || has_code_in(corpus, folder, language))) return;
    Str name = by_folder ? path_name(folder) : title_of_file(path);
    bool is_imported = false;
    FileIndexes importers = corpus_files_with(corpus, clue_reference(name));
    for (size_t at = 0; at < importers.count; at++) {
        FileIndex file = importers.items[at];
        if (!is_of_family(corpus, file, language)) continue;
        const Outline *outline = corpus_outline(corpus, file);
        for (size_t i = 0; i < outline->imports.count; i++) {
            const Import *import = &outline->imports.items[i];
            bool is_broken = by_folder ? path_ends_with(import->module, folder) && !str_equal(import->module, folder)
                                       : is_broken_by_loss(finder, path, file, import);
            if (is_broken) add_site(finder, file, import->line);
            is_imported |= is_broken;
        }
    }
    if (is_imported) vec_push(corpus->arena, &finder->found.lost_paths, path);
}

static int by_role_then_place(const void *left, const void *right) {
    const Site *a = left;
    const Site *b = right;
    if (a->role != b->role) return COMPARE(a->role, b->role);
    return a->node.file != b->node.file ? COMPARE(a->node.file, b->node.file) : COMPARE(a->line, b->line);
}

Orphans orphans_find(Binder *binder, const ChangedFiles *files) {
    Finder finder = {.binder = binder, .corpus = binder->corpus};
    for (size_t i = 0; i < files->count; i++) {
        const Outline *outline = &files->items[i].after.outline;
        for (size_t j = 1; j < outline->symbols.count; j++)
            map_add(finder.corpus->arena, &finder.new_names, outline->symbols.items[j].name, 0);
    }
    for (size_t i = 0; i < files->count; i++) {
        const ChangedFile *file = &files->items[i];
        const Language *language = language_of(file->old_path, file->before.text);
        if (!language || !file->before.exists) continue;
        check_definitions(&finder, file, language);
        if (!file->after.exists || file_was_renamed(file)) check_path(&finder, file->old_path, language);
    }
    vec_sort(&finder.found.sites, by_role_then_place);
    return finder.found;
}
