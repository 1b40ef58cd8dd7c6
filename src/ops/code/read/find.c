/* From what a caller typed to the lines that it means. */
#include "base/hash/int_map.h"
#include "base/text/path.h"
#include "code/corpus/kinds/remote.h"
#include "code/libraries/names.h"
#include "code/libraries/places.h"
#include "code/search/names/declarations.h"
#include "code/search/names/entries.h"
#include "code/search/names/meaning.h"
#include "code/search/names/nearest.h"
#include "code/search/priors.h"
#include "code/search/urls.h"
#include "ops/code/edge_lists.h"
#include "ops/code/operations.h"
#include "ops/code/paths.h"
#include "ops/code/read/read.h"
#include "ops/code/read/story.h"
#include "ops/hints.h"

enum { NEAREST_MAX = 5, FEW_NAMESAKES = 3, FEW_NAMESAKES_LINES = 60 };

typedef struct {
    const Request *request;
    const Corpora *corpora;
    Arena *arena;
    Str target;
    ReadItems *items;
    Reading *reading;
    Libraries *libraries; /* NULL inside one */
} Finder;

static ReadItem *add_item(const Finder *finder, ReadForm form) {
    vec_push(finder->arena, finder->items, (ReadItem){finder->target, .form = form});
    return vec_last(finder->items);
}

static ReadItem *add_passage(const Finder *finder, Passage passage) {
    ReadItem *item = add_item(finder, READ_WHOLE);
    item->passage = passage;
    return item;
}

static bool open_file(const Finder *finder, CorpusPath file, WholeFile *out, Error *err) {
    Reading *reading = finder->reading;
    Str shown = corpus_shown_path(file.corpus, file.path);
    if (map_add(finder->arena, &reading->file_numbers, shown, reading->files.count))
        vec_push(finder->arena, &reading->files, whole_file_read(file.corpus, finder->arena, file.path));
    *out = reading->files.items[map_get(&reading->file_numbers, shown, 0)];
    if (out->skip == SKIP_SECRET)
        return error_set(err, ERROR_INPUT, "%.*s may hold secrets, so it is not shown", STR_ARG(shown));
    return !out->skip || error_set(err, ERROR_INPUT, "%.*s is %s", STR_ARG(shown), content_why_unread(out->skip));
}

static CorpusPath file_of(Node node) { return (CorpusPath){node.corpus, node_path(node)}; }

/* For a file that is indexed. */
static Node node_of(CorpusPath file) { return (Node){file.corpus, corpus_find(file.corpus, file.path), 0}; }

static bool add_definition(const Finder *finder, Node node, const char *note, Error *err) {
    WholeFile file;
    if (!open_file(finder, file_of(node), &file, err)) return false;
    if (file.outlined == NO_FILE && node.index)
        return error_set(err, ERROR_INPUT, "%.*s keeps changing", STR_ARG(node_path(node)));
    ReadItem *item = add_passage(finder, passage_of_node(file, node));
    item->is_file = !node.index;
    item->note = note;
    return true;
}

static int source_order(const void *a, const void *b) {
    return COMPARE(((const Node *)a)->index, ((const Node *)b)->index);
}

/* Choosing among a few short ones would cost a call, which is dearer than reading them all. */
static bool are_few_and_short(const Nodes *nodes) {
    size_t lines = 0;
    for (size_t i = 0; i < nodes->count; i++) {
        const Symbol *symbol = node_symbol(nodes->items[i]);
        if (!symbol_is_definition(symbol->kind)) return false;
        lines += symbol->end_line - symbol->start_line + 1;
    }
    return nodes->count <= FEW_NAMESAKES && lines <= FEW_NAMESAKES_LINES;
}

/* "also at tests/a.py:3-4 and 2 more" for the namesakes in other files; NULL if there are none. */
static const char *describe_others(Arena *arena, const Nodes *namesakes, const Nodes *chosen) {
    for (size_t i = 0; i < namesakes->count; i++) {
        Node node = namesakes->items[i];
        if (node_shares_file(node, chosen->items[0])) continue;
        Buf note = {0};
        buf_add_c(&note, "also at ");
        add_range(&note, node);
        size_t more = namesakes->count - chosen->count - 1;
        if (more) buf_format(&note, " and %zu more", more);
        return buf_finish(&note, arena).data;
    }
    return NULL;
}

static bool add_namesakes(const Finder *finder, const Nodes *namesakes, Error *err) {
    Nodes likely = meaning_likely(finder->arena, namesakes);
    const char *note = NULL;
    if (meaning_is_single(&likely)) {
        note = describe_others(finder->arena, namesakes, &likely);
        vec_sort(&likely, source_order);
    } else if (!finder->request->json && are_few_and_short(&likely)) {
        const char *others = likely.count == namesakes->count ? "all" : "the likely ones";
        note = str_format(finder->arena, "%zu have this name, and %s follow", namesakes->count, others).data;
    } else {
        add_item(finder, READ_AMBIGUOUS)->candidates = *namesakes;
        return true;
    }
    for (size_t i = 0; i < likely.count; i++) {
        if (!add_definition(finder, likely.items[i], i ? NULL : note, err)) return false;
    }
    return true;
}

static bool add_story(const Finder *finder, const Nodes *story, const char *note, Error *err) {
    StoryParts parts = story_parts(finder->arena, story);
    for (size_t i = 0; i < parts.count; i++) {
        const StoryPart *part = &parts.items[i];
        if (!add_definition(finder, part->node, part->note || i ? part->note : note, err)) return false;
        if (part->is_heading_only) vec_last(finder->items)->form = READ_PLACE;
    }
    return true;
}

/* Those that are as good as the first: the product's, and named in full. */
static Nodes likely_entries(Arena *arena, const Nodes *nodes, const NamedEntries *named) {
    IntMap in_full = {0};
    for (size_t i = 0; i < named->count; i++) {
        if (named->items[i].is_whole_name) int_map_add(arena, &in_full, node_key(named->items[i].node));
    }
    Node first = nodes->items[0];
    bool first_is_in_full = !int_map_add(arena, &in_full, node_key(first));
    bool first_is_schema = node_symbol(first)->kind == SYMBOL_SCHEMA;
    Nodes likely = {0};
    vec_push(arena, &likely, first);
    for (size_t i = 1; i < nodes->count; i++) {
        Node node = nodes->items[i];
        bool is_in_full = !int_map_add(arena, &in_full, node_key(node));
        if (role_is_product(node) != role_is_product(first) || is_in_full != first_is_in_full) continue;
        if (!first_is_schema || node_symbol(node)->kind == SYMBOL_SCHEMA) vec_push(arena, &likely, node);
    }
    return likely;
}

static bool add_entries(const Finder *finder, const Nodes *nodes, Error *err) {
    NamedEntries named = entries_named(finder->corpora, finder->target);
    Nodes likely = likely_entries(finder->arena, nodes, &named);
    if (likely.count > FEW_NAMESAKES) {
        add_item(finder, READ_AMBIGUOUS)->candidates = *nodes;
        return true;
    }
    const char *note = likely.count == 1 ? describe_others(finder->arena, nodes, &likely) : NULL;
    for (size_t i = 0; i < likely.count; i++) {
        Nodes story = entries_story(&named, likely.items[i]);
        if (!add_story(finder, &story, note, err)) return false;
    }
    return true;
}

/* Entries are read apart from definitions, so that neither makes the other ambiguous. When an entry leads, the others
 * are only tests, headings or names in another case. */
static bool add_found(const Finder *finder, const Nodes *namesakes, Error *err) {
    Nodes entries = {0};
    Nodes others = {0};
    for (size_t i = 0; i < namesakes->count; i++) {
        Nodes *list = node_is_overlay(namesakes->items[i]) ? &entries : &others;
        vec_push(finder->arena, list, namesakes->items[i]);
    }
    if (!node_is_overlay(namesakes->items[0]) && !add_namesakes(finder, &others, err)) return false;
    return !entries.count || add_entries(finder, &entries, err);
}

static bool add_declared(const Finder *finder, Declarations found) {
    size_t before = finder->items->count;
    for (size_t i = 0; i < found.count; i++) {
        Declaration declaration = found.items[i];
        WholeFile file;
        Error ignored;
        if (!open_file(finder, file_of(declaration.file), &file, &ignored) || file.outlined == NO_FILE) continue;
        LineRange range = {declaration.first_line, declaration.last_line};
        ReadItem *item = add_passage(finder, passage_of_range(file, range));
        if (found.count <= FEW_NAMESAKES) {
            item->note = "found by its text";
            continue;
        }
        item->form = READ_PLACE;
        if (!i) item->note = str_format(finder->arena, "%zu declare this name: read one's range", found.count).data;
    }
    return finder->items->count > before;
}

/* Adds what declares the name in text that no outline covers. False when nothing does. */
static bool add_declarations(const Finder *finder, Str name, Node within) {
    return add_declared(finder, declarations_in_text(finder->corpora, name, within));
}

static bool has_product_code(const Nodes *nodes) {
    for (size_t i = 0; i < nodes->count; i++) {
        Node node = nodes->items[i];
        bool is_document = node_symbol(node)->kind == SYMBOL_SECTION;
        bool is_minor_entry = node_is_overlay(node) && node_symbol(node)->kind != SYMBOL_SCHEMA;
        if (!is_document && !is_minor_entry && !prior_is_test(node)) return true;
    }
    return false;
}

static Nodes find_definitions(const Finder *finder, Str text) {
    Nodes all = find_targets(finder->corpora, text);
    Nodes own = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (!node_is_external(all.items[i])) vec_push(finder->arena, &own, all.items[i]);
    }
    /* "Job.Job" is the constructor, though the class in Job.java answers to it too. */
    Nodes labelled = {0};
    bool any_has_label = false;
    for (size_t i = 0; str_find_char(text, '.') != STR_NONE && i < own.count; i++) {
        bool is_entry = node_is_overlay(own.items[i]);
        bool has_label = !is_entry && str_equal(node_label(own.items[i]), text);
        if (is_entry || has_label) vec_push(finder->arena, &labelled, own.items[i]);
        any_has_label |= has_label;
    }
    return any_has_label ? labelled : own;
}

/* For a name, or "path:name", that nothing has. `remark` may be "". */
static bool add_unknown_name(const Finder *finder, Str remark, Error *err) {
    Str text = finder->target;
    Node within = NO_NODE;
    Str path = str_slice(text, 0, path_find_colon(text));
    if (path.len < text.len && language_may_parse(path)) {
        CorpusPaths files = paths_ending_in(finder->corpora, path);
        if (files.count == 1) within = node_of(files.items[0]);
        text = str_skip(text, path.len + 1);
    }
    Name name = name_split(finder->arena, text);
    if (node_exists(within) && add_declarations(finder, text, within)) return true;
    Nodes inherited = meaning_inherited(finder->corpora, name);
    for (size_t i = 0; i < inherited.count; i++) {
        if (!add_definition(finder, inherited.items[i], "inherited", err)) return false;
    }
    if (inherited.count) return true;
    Nodes nearest = nearest_definitions(finder->corpora, name, within, NEAREST_MAX);
    if (!nearest.count && node_exists(within))
        nearest = nearest_definitions(finder->corpora, name, NO_NODE, NEAREST_MAX);
    ReadItem *item = add_item(finder, READ_MISSING);
    item->candidates = nearest;
    item->note = remark.len ? remark.data : story_of_errors(finder->corpora, text);
    return true;
}

/* A range as it was typed. `last` is 0 for a single line. */
typedef VEC(LineRange) TypedRanges;

static bool take_number(Str *rest, uint32_t *out) {
    if (str_starts(*rest, S("L"))) *rest = str_skip(*rest, 1);
    size_t digits = 0;
    while (digits < rest->len && ascii_is_digit(rest->data[digits])) digits++;
    int64_t value;
    if (!digits) return false;
    if (!str_to_int(str_slice(*rest, 0, digits), &value)) value = UINT32_MAX;
    *out = (uint32_t)MIN(value, UINT32_MAX);
    *rest = str_skip(*rest, digits);
    return true;
}

/* "12", "12:5" with a column, "10-40", "10-" to the end, "L10-L40", and several of these with commas between. */
static bool parse_ranges(Arena *arena, Str text, TypedRanges *out) {
    *out = (TypedRanges){0};
    for (Str part; str_next(&text, ',', &part);) {
        LineRange range = {0, 0};
        uint32_t column;
        if (!take_number(&part, &range.first)) return false;
        if (str_starts(part, S("-"))) {
            part = str_skip(part, 1);
            if (!take_number(&part, &range.last)) range.last = UINT32_MAX;
        } else if (str_starts(part, S(":"))) {
            part = str_skip(part, 1);
            take_number(&part, &column);
        }
        if (part.len) return false;
        vec_push(arena, out, range);
    }
    return out->count > 0;
}

/* Returns the path, and sets the ranges that follow it: there are none when the whole target is the path. */
static Str split_place(Arena *arena, Str target, TypedRanges *ranges) {
    for (size_t at = 1; at < target.len; at++) {
        bool is_mark = target.data[at] == ':' || target.data[at] == '#';
        if (is_mark && parse_ranges(arena, str_skip(target, at + 1), ranges)) return str_slice(target, 0, at);
    }
    *ranges = (TypedRanges){0};
    return target;
}

/* The table or type that holds the line, or a key or rule of several lines that starts there; or NO_NODE. */
static Node entry_at(WholeFile file, uint32_t line) {
    if (file.outlined == NO_FILE) return NO_NODE;
    const Outline *outline = corpus_outline(file.corpus, file.outlined);
    for (uint32_t i = outline_own_count(outline); i < outline->symbols.count; i++) {
        const Symbol *symbol = &outline->symbols.items[i];
        bool holds_it = symbol->kind == SYMBOL_SCHEMA && symbol->first_line <= line && line <= symbol->end_line;
        if (holds_it || (symbol->name_line == line && symbol->end_line > line))
            return (Node){file.corpus, file.outlined, i};
    }
    return NO_NODE;
}

static bool add_lines(const Finder *finder, WholeFile file, LineRange range, Error *err) {
    Str path = corpus_shown_path(file.corpus, file.path);
    uint32_t lines = file.line_count;
    if (!range.first) return error_set(err, ERROR_INPUT, "%.*s: lines are numbered from 1", STR_ARG(finder->target));
    if (range.last && range.last < range.first)
        return error_set(err, ERROR_INPUT, "%.*s: the range ends before it starts", STR_ARG(finder->target));
    if (range.first > lines)
        return error_set(err, ERROR_INPUT, "%.*s: line %u is past the end of the file, which has %u line%s",
                         STR_ARG(path), range.first, lines, plural(lines));
    if (!range.last) {
        Node entry = entry_at(file, range.first);
        Passage passage = node_exists(entry) ? passage_of_node(file, entry) : passage_round_line(file, range.first);
        passage.focus = range.first;
        add_passage(finder, passage);
        return true;
    }
    LineRange within = {range.first, MIN(range.last, lines)};
    ReadItem *item = add_passage(finder, passage_of_range(file, within));
    if (range.last > lines) item->note = "the file ends there";
    return true;
}

static void add_failure(const Finder *finder, const Error *err) {
    Error *copy = ARENA_NEW(finder->arena, Error, 1);
    *copy = *err;
    add_item(finder, READ_FAILED)->error = copy;
}

static bool add_file(const Finder *finder, CorpusPath path, const TypedRanges *ranges, Error *err) {
    ReadItem item = {finder->target, .form = READ_WHOLE, .is_file = true};
    if (!ranges->count && read_view_data(finder->reading, path, &item)) {
        vec_push(finder->arena, finder->items, item);
        return true;
    }
    WholeFile file;
    if (!open_file(finder, path, &file, err)) return false;
    for (size_t i = 0; i < ranges->count; i++) {
        if (!add_lines(finder, file, ranges->items[i], err)) add_failure(finder, err);
    }
    if (ranges->count) return true;
    item.passage = passage_of_range(file, (LineRange){1, file.line_count});
    if (file.outlined != NO_FILE) item.passage.node = (Node){file.corpus, file.outlined, 0};
    vec_push(finder->arena, finder->items, item);
    return true;
}

static Nodes files_as_nodes(Arena *arena, CorpusPaths files) {
    Nodes nodes = {0};
    for (size_t i = 0; i < files.count; i++) vec_push(arena, &nodes, node_of(files.items[i]));
    return nodes;
}

static bool are_short(const TypedRanges *ranges, size_t files) {
    size_t lines = 0;
    for (size_t i = 0; i < ranges->count; i++) {
        if (ranges->items[i].last < ranges->items[i].first) return false;
        lines += files * range_length(ranges->items[i]);
    }
    return ranges->count && files <= FEW_NAMESAKES && lines <= FEW_NAMESAKES_LINES;
}

/* Those that are long enough to have the first range, if any is. */
static CorpusPaths with_the_lines(Arena *arena, CorpusPaths files, const TypedRanges *ranges) {
    CorpusPaths long_enough = {0};
    for (size_t i = 0; ranges->count && i < files.count; i++) {
        if (node_symbol(node_of(files.items[i]))->end_line >= ranges->items[0].first)
            vec_push(arena, &long_enough, files.items[i]);
    }
    return long_enough.count ? long_enough : files;
}

/* For a path that is not there: it may be the end of one that is. Otherwise `err` stands. */
static bool add_file_by_ending(const Finder *finder, Str path, const TypedRanges *ranges, Error *err) {
    CorpusPaths files = with_the_lines(finder->arena, paths_ending_in(finder->corpora, path), ranges);
    if (files.count > 1 && (finder->request->json || !are_short(ranges, files.count))) {
        add_item(finder, READ_AMBIGUOUS)->candidates = files_as_nodes(finder->arena, files);
        return true;
    }
    for (size_t i = 0; i < files.count; i++) {
        if (!add_file(finder, files.items[i], ranges, err)) return false;
    }
    return files.count > 0;
}

static bool looks_like_path(Str text) {
    return str_find_char(text, '/') != STR_NONE || str_starts(text, S(".")) || language_may_parse(text);
}

bool read_asks_only_for_places(const Request *request) {
    const StrList *targets = request_list(request, "targets");
    for (size_t i = 0; i < targets->count; i++) {
        TypedRanges ranges;
        Str path = split_place(request->arena, str_trim(targets->items[i]), &ranges);
        bool may_be_file = looks_like_path(path) || fs_info(str_copy(request->arena, path)).kind == FS_FILE;
        if (!ranges.count && !may_be_file) return false;
    }
    return true;
}

StrList read_paths_given(const Request *request) {
    StrList paths = {0};
    const StrList *targets = request_list(request, "targets");
    for (size_t i = 0; i < targets->count; i++) {
        TypedRanges ranges;
        Str path = split_place(request->arena, str_trim(targets->items[i]), &ranges);
        path = str_slice(path, 0, path_find_colon(path));
        if (ranges.count || looks_like_path(path) || path_extension(path).len) vec_push(request->arena, &paths, path);
    }
    return paths;
}

static bool add_place(const Finder *finder, Str path, const TypedRanges *ranges, Error *err) {
    RepoEntries entries;
    if (!paths_resolve(finder->request, finder->corpora, path, &entries, err))
        return err->kind == ERROR_NOT_FOUND && add_file_by_ending(finder, path, ranges, err);
    RepoEntry entry = entries.items[0];
    if (entry.is_directory)
        return error_set(err, ERROR_INPUT, "%.*s is a folder: %s outlines one", STR_ARG(path),
                         hint_operation(finder->request, "map"));
    /* Beside remote repositories, a checkout has no prefix by which it could be chosen. */
    if (entries.count > 1 && entry.corpus->prefix.len) {
        Str example = corpus_shown_path(entry.corpus, entry.path);
        return error_set(err, ERROR_INPUT, "%.*s is in %zu of the repositories: name one, as in %.*s", STR_ARG(path),
                         entries.count, STR_ARG(example));
    }
    return add_file(finder, (CorpusPath){entry.corpus, entry.path}, ranges, err);
}

static bool add_handlers(const Finder *finder, const Nodes *handlers, Error *err) {
    if (handlers->count > FEW_NAMESAKES) return add_namesakes(finder, handlers, err);
    Str unfollowed = urls_explain(finder->corpora, finder->target);
    for (size_t i = 0; i < handlers->count; i++) {
        if (!add_definition(finder, handlers->items[i], !i && unfollowed.len ? unfollowed.data : NULL, err))
            return false;
    }
    return true;
}

static bool add_from_libraries(const Finder *finder, const LibraryName *found, Error *err) {
    size_t first = finder->items->count;
    if (!add_namesakes(finder, &found->nodes, err)) return false;
    ReadItem *item = &finder->items->items[first];
    if (item->form == READ_WHOLE && !item->note) item->note = found->note;
    return true;
}

static bool names_a_remote(const Finder *finder) {
    RemoteAddress address;
    Str rest;
    const StrList *repos = request_list(finder->request, "repo");
    for (size_t i = 0; i < repos->count; i++) {
        if (remote_is_address(repos->items[i])) return true;
    }
    return remote_read_place(finder->target, &address, &rest);
}

/* Those that come before an installed package's definition. A remote repository's does only if it was asked for. */
static Nodes rivals_of_libraries(const Finder *finder, const Nodes *namesakes) {
    Nodes rivals = {0};
    for (size_t i = 0; i < namesakes->count; i++) {
        if (!corpus_is_remote(namesakes->items[i].corpus) || names_a_remote(finder))
            vec_push(finder->arena, &rivals, namesakes->items[i]);
    }
    return rivals;
}

static bool add_meaning(const Finder *finder, Error *err) {
    Str target = finder->target;
    if (!target.len) return error_set(err, ERROR_USAGE, "a target is empty");
    TypedRanges ranges = {0};
    RepoEntries entries;
    bool exists = paths_resolve(finder->request, finder->corpora, target, &entries, err);
    /* A bare word is a definition's name before it is a script's or a folder's. */
    bool is_bare_word = !looks_like_path(target) && !path_extension(target).len;
    if (exists && !is_bare_word) return add_place(finder, target, &ranges, err);

    Nodes handlers = urls_handlers(finder->corpora, target);
    if (handlers.count) return add_handlers(finder, &handlers, err);
    Str path = split_place(finder->arena, target, &ranges);
    if (ranges.count) return add_place(finder, path, &ranges, err);
    Nodes namesakes = find_definitions(finder, target);
    LibraryName library = {0};
    Nodes rivals = rivals_of_libraries(finder, &namesakes);
    if (finder->libraries && !exists && library_may_have(target, &rivals)) {
        library = library_find(finder->libraries, target, &rivals);
        if (libraries_must_run_again(finder->libraries)) return true;
        if (library.nodes.count) return add_from_libraries(finder, &library, err);
        if (add_declared(finder, library.in_text)) return true;
    }
    if (is_bare_word && !has_product_code(&namesakes) && add_declarations(finder, target, NO_NODE)) return true;
    if (namesakes.count) return add_found(finder, &namesakes, err);
    bool has_name_after_path = path_find_colon(target) != STR_NONE;
    bool is_path = looks_like_path(target) && !has_name_after_path && !library.problem.len;
    if (exists || is_path) return add_place(finder, target, &ranges, err);
    return add_unknown_name(finder, library.problem, err);
}

static bool add_in_package(const Finder *finder, LibraryPlace place, Error *err) {
    Corpora alone = {finder->arena, &place.corpus, 1};
    Str target = str_format(finder->arena, "%.*s%.*s", STR_ARG(place.corpus->prefix), STR_ARG(place.rest));
    Finder inner = {finder->request, &alone, finder->arena, target, finder->items, .reading = finder->reading};
    size_t first = finder->items->count;
    bool ok = add_meaning(&inner, err);
    for (ReadItem *item = finder->items->items + first; ok && item < vec_last(finder->items) + 1; item++) {
        item->target = finder->target;
        bool is_doubtful =
            item->form == READ_MISSING || (item->form == READ_WHOLE && item->passage.file.outlined == NO_FILE);
        if (is_doubtful) libraries_doubt(finder->libraries);
        if (item->form == READ_WHOLE && !item->note) item->note = place.note;
    }
    return ok;
}

/* A path of the project's own is never taken for a package's. But a line in node_modules or the like is, since only
 * the package's index knows the definition that holds it. */
static bool add_anywhere(const Finder *finder, Error *err) {
    if (!finder->libraries || !library_place_is_likely(finder->target)) return add_meaning(finder, err);
    TypedRanges ranges;
    RepoEntries entries;
    Str path = split_place(finder->arena, finder->target, &ranges);
    bool is_one_line = ranges.count == 1 && !ranges.items[0].last;
    bool exists = paths_resolve(finder->request, finder->corpora, path, &entries, err);
    if (exists && (!is_one_line || corpus_find(entries.items[0].corpus, entries.items[0].path) != NO_FILE))
        return add_meaning(finder, err);
    Str unprefixed = finder->target;
    corpora_narrow(finder->corpora, &unprefixed);
    if (!exists && unprefixed.len < finder->target.len) return add_meaning(finder, err);

    LibraryPlace place = library_place(finder->libraries, path, str_skip(finder->target, path.len));
    if (libraries_must_run_again(finder->libraries)) return true;
    if (place.corpus) return add_in_package(finder, place, err);
    bool may_be_own = exists || find_definitions(finder, finder->target).count ||
                      paths_ending_in(finder->corpora, path).count ||
                      urls_handlers(finder->corpora, finder->target).count;
    if (may_be_own || !place.problem.len) return add_meaning(finder, err);
    return error_set(err, ERROR_NOT_FOUND, "%.*s", STR_ARG(place.problem));
}

void read_find(Reading *reading, Str target) {
    Finder finder = {reading->request, reading->corpora, reading->corpora->arena, str_trim(target),
                     &reading->items,  reading,          reading->libraries};
    Error err;
    if (!add_anywhere(&finder, &err)) add_failure(&finder, &err);
}
