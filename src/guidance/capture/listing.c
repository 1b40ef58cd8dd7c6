#include "guidance/capture/listing.h"

#include "base/text/text.h"
#include "guidance/catalog/menu.h"

/* What follows `heading` in the first of the request's texts that has it; or "". */
static Str text_after(Arena *arena, const Json *request, Str heading) {
    for (const Json *value = request; value < request + request->span; value++) {
        Str text = json_text(arena, value);
        size_t at = str_find(text, heading);
        if (at != STR_NONE) return str_trim(str_skip(text, at + heading.len));
    }
    return S("");
}

static Str without_tail(Str text, const char *tail) {
    size_t end = text.len;
    for (size_t at = 0; tail && at < text.len; at++) {
        if (str_starts(str_skip(text, at), str_from(tail))) end = at;
    }
    return str_trim(str_slice(text, 0, end));
}

static ListingEntry entry_of(Arena *arena, Str line, const ListLayout *layout) {
    Str text = str_skip(line, strlen("- "));
    size_t colon = MIN(str_find(text, S(": ")), text.len);
    Str name = str_slice(text, 0, colon);
    /* As in "folder (its own name)". */
    if (str_ends(name, S(")"))) name = str_slice(name, 0, str_find(name, S(" (")));
    Str shown = without_tail(str_skip(text, colon + 1), layout->tail);
    return (ListingEntry){layout->kind, line, name, text_squeeze(arena, shown)};
}

/* An entry that has a tail runs up to it, whatever lines come first. Any other ends with a blank line or a tag. */
static size_t end_of_entry(Str text, const ListLayout *layout) {
    size_t from = layout->tail ? str_find(text, str_from(layout->tail)) : 0;
    for (size_t at = from == STR_NONE ? 0 : from; at < text.len; at++) {
        if (text.data[at] != '\n') continue;
        Str next = str_skip(text, at + 1);
        if (layout->tail || str_starts(next, S("- ")) || str_starts(next, S("\n")) || str_starts(next, S("</")))
            return at;
    }
    return text.len;
}

Listing listing_read(Arena *arena, const Json *request, const ListLayout *lists) {
    Listing listing = {0};
    for (const ListLayout *layout = lists; layout->heading; layout++) {
        Str rest = text_after(arena, request, str_from(layout->heading));
        while (str_starts(rest, S("- "))) {
            size_t end = end_of_entry(rest, layout);
            vec_push(arena, &listing, entry_of(arena, str_slice(rest, 0, end), layout));
            rest = str_skip(rest, end + 1);
        }
        if (!listing.count) break;
    }
    return listing;
}

static bool is_subagent(Str kind) { return str_is(kind, "subagent"); }

/* The item that the entry stands for, best of all one that was expected on the menu; or NULL. */
static const Item *claim_item(Arena *arena, const Catalog *catalog, const ListingEntry *entry, bool *claimed) {
    const Item *found = NULL;
    for (size_t i = 0; i < catalog->items.count; i++) {
        const Item *item = &catalog->items.items[i];
        if (claimed[i] || is_subagent(item->kind) != is_subagent(str_from(entry->kind))) continue;
        Str label = is_subagent(item->kind) ? menu_skill_label(arena, item) : item->label;
        bool is_better = !found || (item_is_listed(item) && !item_is_listed(found));
        if (is_better && str_equal(label, entry->label)) found = item;
    }
    if (found) claimed[found - catalog->items.items] = true;
    return found;
}

static bool has_descriptions(const Listing *listing) {
    for (size_t i = 0; i < listing->count; i++) {
        if (listing->items[i].shown.len) return true;
    }
    return false;
}

/* False when the item had that description already. */
static bool show_as_sent(Arena *arena, const Listing *listing, const ListingEntry *entry, Item *item) {
    if (item_is_listed(item) && str_equal(text_squeeze(arena, item->shown), entry->shown)) return false;
    item->obstacle = S("");
    item->is_crowded_out = false;
    if (!entry->shown.len && has_descriptions(listing)) {
        menu_crowd_out(item, FIT_NAME_ONLY);
    } else if (entry->shown.len && str_starts(entry->shown, text_squeeze(arena, item->description))) {
        item->fit = FIT_WHOLE;
        item->shown = entry->shown;
        item->why = S("");
    } else {
        menu_cut(item, entry->shown, S("so the host sent it"));
    }
    return true;
}

static Item hosts_own(Arena *arena, const ListingEntry *entry, Map *ids) {
    Item item = {.id = entry->label,
                 .name = entry->label,
                 .label = entry->label,
                 .kind = str_from(entry->kind),
                 .origin = ORIGIN_HOST,
                 .description = entry->shown,
                 .body = S(""),
                 .file = S(""),
                 .path = S(""),
                 .shown = entry->shown};
    for (size_t n = 2; !map_add(arena, ids, item.id, 0); n++)
        item.id = str_format(arena, "%.*s#%zu", STR_ARG(entry->label), n);
    if (!entry->shown.len) menu_cut(&item, S(""), S("so the host sent it"));
    return item;
}

void listing_apply(Arena *arena, const Listing *listing, Catalog *catalog) {
    ItemList sent = {0};
    Map ids = {0};
    bool *claimed = ARENA_NEW(arena, bool, catalog->items.count);
    const Item **known = ARENA_NEW(arena, const Item *, listing->count);
    for (size_t i = 0; i < catalog->items.count; i++) map_add(arena, &ids, catalog->items.items[i].id, 0);
    /* From the end: Codex lists its own first, and may list a project's of the same name too. */
    for (size_t i = listing->count; i--;) known[i] = claim_item(arena, catalog, &listing->items[i], claimed);
    for (size_t i = 0; i < listing->count; i++) {
        const ListingEntry *entry = &listing->items[i];
        Item item = known[i] ? *known[i] : hosts_own(arena, entry, &ids);
        if (known[i] && show_as_sent(arena, listing, entry, &item)) catalog->capture.surprises++;
        item.line = entry->line;
        vec_push(arena, &sent, item);
    }
    for (size_t i = 0; i < catalog->items.count; i++) {
        if (claimed[i]) continue;
        Item item = catalog->items.items[i];
        if (item_is_listed(&item)) {
            item.obstacle = S("the host did not send it");
            item.line = S("");
            item.is_crowded_out = false;
            menu_unlist(&item, item.obstacle);
            catalog->capture.surprises++;
        }
        vec_push(arena, &sent, item);
    }
    catalog->items = sent;
    catalog->budget = (MenuBudget){0};
    catalog_index(arena, catalog);
}
