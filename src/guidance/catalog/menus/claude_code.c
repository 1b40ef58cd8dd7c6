/* Claude Code's listing of skills. The figures are those of version 2.1.358, and a test holds this file equal to it. */
#include "base/text/path.h"
#include "base/text/text.h"
#include "base/text/utf8.h"
#include "guidance/catalog/collate.h"
#include "guidance/catalog/menu.h"

enum {
    TOKENS_PER_CHARACTER_OF_BUDGET = 25, /* 1% of the window, at four characters a token */
    BUNDLED_CHARACTERS = 6316,           /* its own skills, which are never cut */
    SKILL_LENGTH_MAX = 1536,
    TOOL_LENGTH_MAX = 4096,
    TITLE_LENGTH_MAX = 100,
};

/* The start of `text` that has at most `limit` UTF-16 units, which is how JavaScript measures; and their number. */
static Str first_units(Str text, size_t limit, size_t *units) {
    size_t at = 0;
    for (*units = 0; at < text.len;) {
        uint32_t c = 0;
        size_t len = utf8_decode(text, at, &c);
        size_t width = c > 0xFFFF ? 2 : 1;
        if (*units + width > limit) break;
        *units += width;
        at += MAX(len, 1);
    }
    return str_slice(text, 0, at);
}

static size_t length_of(Str text) {
    size_t units;
    first_units(text, SIZE_MAX, &units);
    return units;
}

static void shorten(Arena *arena, Item *item, size_t limit, size_t kept, const char *mark) {
    size_t units;
    if (length_of(item->shown) <= limit) return;
    menu_cut(item, str_format(arena, "%.*s%s", STR_ARG(first_units(item->shown, kept, &units)), mark),
             str_format(arena, "it is cut at %zu characters", limit));
}

static Str first_line_of(Str body) {
    Str line = str_slice(body, 0, str_find_char(body, '\n'));
    while (str_starts(line, S("#"))) line = str_skip(line, 1);
    return utf8_truncate(str_trim(line), TITLE_LENGTH_MAX);
}

Str menu_claude_obstacle(const Item *item) {
    Str folder = path_parent(item->path);
    if (!str_contains(item->path, S("/.claude/skills/"))) return S("");
    if (str_ends(folder, S("/.claude/skills"))) return S("a skill needs a folder of its own under .claude/skills");
    if (str_ends(folder, S("/.claude/skills/synced")))
        return S("Claude Code keeps the folder 'synced' for itself: rename it");
    if (str_ends(path_parent(folder), S("/skills"))) return S("");
    return S("only the folders directly under .claude/skills are read");
}

static void describe_skill(Arena *arena, Item *item) {
    Str when = text_squeeze(arena, yaml_text(yaml_get(&item->fields, "when_to_use")));
    item->label = menu_skill_label(arena, item);
    if (item->starts_late) {
        menu_cut(item, S("---"), S("its frontmatter does not start on the first line"));
        return;
    }
    if (!item->shown.len) item->shown = first_line_of(item->body);
    if (when.len) item->shown = str_format(arena, "%.*s - %.*s", STR_ARG(item->shown), STR_ARG(when));
    shorten(arena, item, SKILL_LENGTH_MAX, SKILL_LENGTH_MAX - 1, "…");
    if (yaml_is_true(yaml_get(&item->fields, "disable-model-invocation"))) {
        menu_unlist(item, S("it has 'disable-model-invocation'"));
    } else if (yaml_is_set(yaml_get(&item->fields, "paths"))) {
        menu_unlist(item, S("it is listed only once a file in its 'paths' is in use"));
    }
}

static int compare_items(const void *a, const void *b) {
    const Item *left = a;
    const Item *right = b;
    int order = str_compare(left->kind, right->kind);
    if (!order) order = collate(left->label, right->label);
    return order ? order : str_compare(left->id, right->id);
}

static Str bare_line(Arena *arena, const Item *item) {
    if (str_equal(item->name, path_name(path_parent(item->path))))
        return str_format(arena, "- %.*s", STR_ARG(item->label));
    return str_format(arena, "- %.*s (%.*s)", STR_ARG(item->label), STR_ARG(item->name));
}

/* Every name is listed. Descriptions then go in, in order, wherever one still fits. */
static void spend_budget(Arena *arena, Catalog *catalog) {
    MenuBudget *budget = &catalog->budget;
    size_t used = budget->reserved;
    for (size_t i = 0; i < catalog->items.count; i++) {
        Item *item = &catalog->items.items[i];
        if (!menu_lists_skill(item)) continue;
        item->line = str_format(arena, "%s: %.*s", bare_line(arena, item).data, STR_ARG(item->shown));
        used += length_of(bare_line(arena, item)) + 1;
        budget->wanted += length_of(item->line) + 1;
    }
    for (size_t i = 0; i < catalog->items.count; i++) {
        Item *item = &catalog->items.items[i];
        if (!menu_lists_skill(item)) continue;
        size_t extra = length_of(item->line) - length_of(bare_line(arena, item));
        if (used + extra <= budget->limit) {
            used += extra;
        } else {
            item->line = bare_line(arena, item);
            menu_crowd_out(item, FIT_NAME_ONLY);
        }
    }
}

void menu_whole_or_name(Arena *arena, Catalog *catalog, size_t context_window) {
    Map labels = {0};
    for (size_t i = 0; i < catalog->items.count; i++) {
        Item *item = &catalog->items.items[i];
        if (menu_lists_skill(item)) {
            describe_skill(arena, item);
        } else if (item_is_listed(item)) {
            item->label = menu_tool_label(arena, item);
            shorten(arena, item, TOOL_LENGTH_MAX, TOOL_LENGTH_MAX, "… [truncated]");
        }
        if (item_is_listed(item) && !map_add(arena, &labels, item->label, i)) {
            const Item *first = &catalog->items.items[map_get(&labels, item->label, 0)];
            menu_unlist(item, str_format(arena, "%.*s has the same name", STR_ARG(first->file)));
        }
    }
    vec_sort(&catalog->items, compare_items);
    catalog->budget =
        (MenuBudget){"characters", context_window / TOKENS_PER_CHARACTER_OF_BUDGET, BUNDLED_CHARACTERS, 0};
    spend_budget(arena, catalog);
}
