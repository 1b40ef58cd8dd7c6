/* The chief tables, models and types behind each of a map's schemas. */
#include "base/hash/map.h"
#include "base/text/path.h"
#include "code/overview/signposts.h"
#include "code/schemas/changes.h"
#include "code/search/names/migrations.h"

enum { OUTLINES_READ_MAX = 600, NOTE_BYTES_MAX = 52 };

typedef struct {
    Str label;
    size_t members; /* 0 once it is dropped */
} Weighed;

typedef VEC(Weighed) WeighedList;

static int largest_first(const void *left, const void *right) {
    const Weighed *a = left;
    const Weighed *b = right;
    return a->members != b->members ? COMPARE(b->members, a->members) : str_compare(a->label, b->label);
}

static Weighed *tally_of(Arena *arena, Map *positions, WeighedList *list, Str label) {
    if (map_add(arena, positions, label, list->count)) vec_push(arena, list, (Weighed){label, 0});
    return &list->items[map_get(positions, label, 0)];
}

/* Each counts by its columns or fields, so an index or a variable counts for nothing. `files` are in migration order.
 */
static WeighedList weigh_schemas(Arena *arena, const Nodes *files) {
    WeighedList list = {0};
    Map positions = {0};
    size_t before_renaming = 0;
    for (size_t i = 0; i < files->count; i++) {
        const Outline *outline = node_outline(files->items[i]);
        for (Node node = files->items[i]; node.index < outline->symbols.count; node.index++) {
            const Symbol *symbol = node_symbol(node);
            Node schema = symbol->kind == SYMBOL_SCHEMA ? node : node_parent(node);
            if (node_symbol(schema)->kind != SYMBOL_SCHEMA) continue;
            Weighed *tally = tally_of(arena, &positions, &list, migrations_plain_name(node_label(schema)));
            if (symbol->kind != SYMBOL_SCHEMA) {
                tally->members += !change_ends_name(symbol);
            } else if (change_former_name(symbol).len) {
                tally->members = before_renaming;
            } else if (change_ends_name(symbol)) {
                before_renaming = tally->members;
                tally->members = 0;
            } else if (!change_of(symbol).len) {
                tally->members = 0;
            }
        }
    }
    vec_sort(&list, largest_first);
    return list;
}

static Str list_names(Arena *arena, const WeighedList *list) {
    size_t count = 0;
    while (count < list->count && list->items[count].members) count++;
    Buf note = {0};
    size_t shown = 0;
    for (; shown < count && note.len + list->items[shown].label.len <= NOTE_BYTES_MAX; shown++)
        buf_format(&note, "%s%.*s", shown ? ", " : "", STR_ARG(list->items[shown].label));
    if (shown && shown < count) buf_format(&note, " +%zu", count - shown);
    return buf_finish(&note, arena);
}

void name_schemas(const Area *area, Signposts *signs) {
    Corpus *corpus = area->corpus;
    Map positions = {0};
    for (size_t i = 0; i < signs->count; i++) map_add(corpus->arena, &positions, signs->items[i].path, i);
    Nodes *files = ARENA_NEW(corpus->arena, Nodes, signs->count);
    for (size_t i = 0; i < area->files.count; i++) {
        const AreaFile *file = &area->files.items[i];
        if (!str_among(path_extension(file->path), "sql proto prisma graphql gql graphqls tf")) continue;
        Str path = file->path;
        while (path.len && !map_find(&positions, path)) path = path_parent(path);
        if (path.len) vec_push(corpus->arena, &files[map_get(&positions, path, 0)], (Node){corpus, file->file, 0});
    }
    size_t read = 0;
    for (size_t i = 0; i < signs->count; i++) {
        /* A part of a series would name tables that are gone. */
        if (read + files[i].count > OUTLINES_READ_MAX) continue;
        read += files[i].count;
        vec_sort(&files[i], migrations_compare);
        WeighedList list = weigh_schemas(corpus->arena, &files[i]);
        signs->items[i].note = list_names(corpus->arena, &list);
    }
}
