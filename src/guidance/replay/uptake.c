#include "guidance/replay/uptake.h"

#include <math.h>

#include "guidance/catalog/menu.h"

/* A server goes by whatever name the user gave it in the host, so a tool is also known by its own name alone. */
static const Item *item_called(const Uptake *uptake, Str name) {
    const MapEntry *entry = map_find(&uptake->host_names, name);
    if (entry) return &uptake->catalog->items.items[entry->value];
    const Item *item = catalog_find(uptake->catalog, name);
    if (item || !is_tool_label(name)) return item;
    Str server = str_skip(name, strlen(TOOL_LABEL_PREFIX));
    item = catalog_find(uptake->catalog, str_skip(str_skip(server, str_find(server, S("__"))), strlen("__")));
    return item && str_is(item->kind, "tool") ? item : NULL;
}

static void add_counts(FieldItem *total, const FieldItem *counts) {
    total->shown += counts->shown;
    total->name_only += counts->name_only;
    total->used += counts->used;
    total->used_unshown += counts->used_unshown;
    total->manual += counts->manual;
}

static double rate_of(const FieldItem *counts, size_t turns) {
    if (counts->shown) return (double)(counts->used - counts->used_unshown) / (double)counts->shown;
    return counts->used ? (double)counts->used / (double)turns : NAN;
}

/* A transcript does not show a rule being applied, so it cannot tell that one never was. */
static bool can_be_seen(const Field *field, const Item *item) {
    return !item || field->is_tape || (str_among(item->kind, "skill command tool") && !item->is_copy);
}

static int compare_items(const void *a, const void *b) {
    const ItemUptake *left = a;
    const ItemUptake *right = b;
    int order = COMPARE(!left->item, !right->item);
    if (!order) order = COMPARE(right->counts.used, left->counts.used);
    if (!order) order = COMPARE(right->counts.shown, left->counts.shown);
    return order ? order : str_compare(left->counts.name, right->counts.name);
}

Uptake uptake_of(Arena *arena, const Catalog *catalog, const Field *field) {
    Uptake uptake = {.catalog = catalog};
    ItemUptake *all = ARENA_NEW(arena, ItemUptake, catalog->items.count + field->items.count);
    size_t count = catalog->items.count;
    bool has_menus[2] = {false, false}; /* of skills and of tools, which hosts record apart, if at all */
    for (size_t i = 0; i < catalog->items.count; i++) {
        const Item *item = &catalog->items.items[i];
        if (str_is(item->kind, "tool")) map_add(arena, &uptake.host_names, menu_tool_label(arena, item), i);
        if (str_among(item->kind, "skill command"))
            map_add(arena, &uptake.host_names, menu_skill_label(arena, item), i);
        all[i] = (ItemUptake){.counts.name = item->id, .item = item};
    }
    for (size_t i = 0; i < field->items.count; i++) {
        const FieldItem *counts = &field->items.items[i];
        const Item *item = item_called(&uptake, counts->name);
        has_menus[is_tool_label(counts->name)] |= counts->shown > 0;
        if (!item) all[count++].counts.name = counts->name;
        add_counts(&all[item ? (size_t)(item - catalog->items.items) : count - 1].counts, counts);
    }
    for (size_t i = 0; i < count; i++) {
        ItemUptake *row = &all[i];
        bool is_tool =
            !field->is_tape && (row->item ? str_is(row->item->kind, "tool") : is_tool_label(row->counts.name));
        row->rate = rate_of(&row->counts, field->turn_count);
        row->is_off_menu = has_menus[is_tool] && !row->counts.shown;
        if (can_be_seen(field, row->item)) vec_push(arena, &uptake.items, *row);
    }
    vec_sort(&uptake.items, compare_items);
    return uptake;
}

StrList uptake_ids(Arena *arena, const Uptake *uptake, const Turn *turn) {
    StrList ids = {0};
    for (size_t i = 0; i < turn->used.count + turn->manual.count; i++) {
        const Item *item =
            item_called(uptake, i < turn->used.count ? turn->used.items[i] : turn->manual.items[i - turn->used.count]);
        if (item && !str_list_has(&ids, item->id)) vec_push(arena, &ids, item->id);
    }
    return ids;
}

/* A tool outside the catalog does not count: calling one says nothing of whether a skill was wanted. */
StrList uptake_outsiders(Arena *arena, const Uptake *uptake, const Turn *turn) {
    const StrList *lists[] = {&turn->used, &turn->manual};
    StrList names = {0};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            Str name = lists[list]->items[i];
            bool is_ours = item_called(uptake, name) || str_equal(name, uptake->catalog->cover.id);
            if (!is_ours && !is_tool_label(name)) vec_push(arena, &names, name);
        }
    }
    return names;
}

Ask uptake_ask(Arena *arena, const Uptake *uptake, const Turn *turn) {
    Ask ask = {.text = ask_unprompted(arena, uptake->catalog, &turn->manual, turn->ask),
               .title = str_format(arena, "from %s", turn->source),
               .expected = uptake_ids(arena, uptake, turn)};
    ask.expects_none = !ask.expected.count && !uptake_outsiders(arena, uptake, turn).count;
    return ask;
}
