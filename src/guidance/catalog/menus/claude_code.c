/* Claude Code's listing of skills. The figures are those of version 2.1.358, and a test holds this file equal to it. */
#include <utf8proc.h>

#include "base/text/path.h"
#include "base/text/text.h"
#include "base/text/utf8.h"
#include "guidance/catalog/collate.h"
#include "guidance/catalog/menu.h"
#include "guidance/catalog/menus/claude_budget.h"
#include "guidance/catalog/menus/claude_subagents.h"

enum { TOOL_LENGTH_MAX = 4096, TITLE_LENGTH_MAX = 100 };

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

/* The budget is counted in a terminal's columns, so a Chinese character or an emoji takes two. */
static size_t width_of(Str text) {
    size_t width = 0;
    for (size_t at = 0; at < text.len;) {
        uint32_t c = UTF8_REPLACEMENT;
        size_t len = utf8_decode(text, at, &c);
        width += (size_t)utf8proc_charwidth((utf8proc_int32_t)c);
        at += MAX(len, 1);
    }
    return width;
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

static Str skill_obstacle(const Item *item) {
    Str folder = path_parent(item->path);
    if (!str_contains(item->path, S("/.claude/skills/"))) return S("");
    if (str_ends(folder, S("/.claude/skills"))) return S("a skill needs a folder of its own under .claude/skills");
    if (str_ends(folder, S("/.claude/skills/synced")))
        return S("Claude Code keeps the folder 'synced' for itself: rename it");
    if (str_ends(path_parent(folder), S("/skills"))) return S("");
    return S("only the folders directly under .claude/skills are read");
}

Str menu_claude_obstacle(const Item *item) {
    if (str_is(item->kind, "skill")) return skill_obstacle(item);
    if (!str_is(item->kind, "subagent") || item->scope.len) return S("");
    bool is_whole = !item->starts_late && item->description.len && yaml_is_set(yaml_get(&item->fields, "name"));
    return is_whole ? S("") : S("a subagent starts with '---', 'name' and 'description'");
}

/* Why the model is not told of a skill or a command that loads; or "". */
static Str why_hidden(const Item *item, Override override) {
    if (override == OVERRIDE_HIDDEN) return S("'skillOverrides' hides it from the model");
    if (item->starts_late) return S("");
    if (yaml_is_true(yaml_get(&item->fields, "disable-model-invocation")))
        return S("it has 'disable-model-invocation'");
    if (str_is(item->kind, "skill") && yaml_is_set(yaml_get(&item->fields, "paths")))
        return S("it is listed only once a file in its 'paths' is in use");
    if (item->scope.len && !item->description.len && !yaml_is_set(yaml_get(&item->fields, "when_to_use")))
        return S("in a plugin, it needs a description");
    return S("");
}

static void describe_skill(Arena *arena, const HostSetup *setup, Item *item) {
    Str when = text_squeeze(arena, yaml_text(yaml_get(&item->fields, "when_to_use")));
    size_t length_max = claude_description_max(setup);
    Override override = item->scope.len ? OVERRIDE_NONE : (Override)map_get(&setup->overrides, item->label, 0);
    Str hidden = why_hidden(item, override);
    if (hidden.len) {
        menu_unlist(item, hidden);
    } else if (override == OVERRIDE_NAME_ONLY) {
        menu_cut(item, S(""), S("'skillOverrides' says so"));
    } else if (item->starts_late) {
        menu_cut(item, S("---"), S("its frontmatter does not start on the first line"));
    } else {
        if (!item->shown.len) item->shown = first_line_of(item->body);
        if (!item->shown.len) item->shown = str_is(item->kind, "skill") ? S("Skill") : S("Custom command");
        if (when.len) item->shown = str_format(arena, "%.*s - %.*s", STR_ARG(item->shown), STR_ARG(when));
        shorten(arena, item, length_max, length_max - 1, "…");
    }
}

/* The parts of the menu, in order. */
typedef enum { USERS_SKILLS, SKILLS, COMMANDS, PLUGIN_COMMANDS, PLUGIN_SKILLS, SUBAGENTS, TOOLS } Section;

static Section section_of(const Item *item) {
    if (str_is(item->kind, "subagent")) return SUBAGENTS;
    if (str_is(item->kind, "command")) return item->scope.len ? PLUGIN_COMMANDS : COMMANDS;
    if (!str_is(item->kind, "skill")) return TOOLS;
    if (item->scope.len) return PLUGIN_SKILLS;
    return item->origin == ORIGIN_USER ? USERS_SKILLS : SKILLS;
}

/* Greater for a skill in a folder that is nearer to the working directory. */
static size_t nearness_of(const Item *item) {
    size_t at = str_find(item->path, S("/.claude/skills/"));
    return at == STR_NONE ? 0 : at;
}

static int compare_items(const void *a, const void *b) {
    const Item *left = a;
    const Item *right = b;
    Section section = section_of(left);
    int order = COMPARE(section, section_of(right));
    bool is_plugins = section == PLUGIN_COMMANDS || section == PLUGIN_SKILLS;
    if (!order && is_plugins) order = COMPARE(left->setup_place, right->setup_place);
    if (!order && section == SKILLS) order = COMPARE(nearness_of(right), nearness_of(left));
    if (!order) order = collate(left->label, right->label);
    return order ? order : str_compare(left->id, right->id);
}

static Str bare_line(Arena *arena, const Item *item) {
    bool has_other_name = str_is(item->kind, "skill") && !str_equal(item->name, path_name(path_parent(item->path)));
    if (!has_other_name || item->fit == FIT_NAME_ONLY) return str_format(arena, "- %.*s", STR_ARG(item->label));
    return str_format(arena, "- %.*s (%.*s%s%.*s)", STR_ARG(item->label), STR_ARG(item->scope),
                      item->scope.len ? ":" : "", STR_ARG(item->name));
}

/* Every name is listed. Descriptions then go in, in order, wherever one still fits. */
static void spend_budget(Arena *arena, Catalog *catalog) {
    MenuBudget *budget = &catalog->budget;
    size_t used = budget->reserved;
    for (size_t i = 0; i < catalog->items.count; i++) {
        Item *item = &catalog->items.items[i];
        if (!menu_lists_skill(item)) continue;
        item->line = bare_line(arena, item);
        used += width_of(item->line) + 1;
        if (item->shown.len) item->line = str_format(arena, "%s: %.*s", item->line.data, STR_ARG(item->shown));
        budget->wanted += width_of(item->line) + 1;
    }
    for (size_t i = 0; i < catalog->items.count; i++) {
        Item *item = &catalog->items.items[i];
        if (!menu_lists_skill(item) || !item->shown.len) continue;
        size_t extra = width_of(item->line) - width_of(bare_line(arena, item));
        if (used + extra <= budget->limit) {
            used += extra;
        } else {
            item->line = bare_line(arena, item);
            menu_crowd_out(item, FIT_NAME_ONLY);
        }
    }
}

/* The names that listed items have taken, each to its item's position. Subagents have a list of their own. */
typedef struct {
    Map skills;
    Map subagents;
} Labels;

static void describe_item(Arena *arena, Catalog *catalog, size_t position, Labels *labels) {
    Item *item = &catalog->items.items[position];
    bool is_tool = str_is(item->kind, "tool");
    bool is_subagent = str_is(item->kind, "subagent");
    Map *taken = is_subagent ? &labels->subagents : &labels->skills;
    item->label = is_tool ? menu_tool_label(arena, item) : menu_skill_label(arena, item);
    if (!map_add(arena, taken, item->label, position)) {
        const Item *first = &catalog->items.items[map_get(taken, item->label, 0)];
        menu_unlist(item, str_format(arena, "%.*s has the same name", STR_ARG(first->file)));
    } else if (is_tool) {
        shorten(arena, item, TOOL_LENGTH_MAX, TOOL_LENGTH_MAX, "… [truncated]");
    } else if (is_subagent) {
        /* A selector is shown one list, in which it must be able to tell the two apart. */
        if (map_find(&labels->skills, item->label)) item->label = item->id;
        claude_describe_subagent(arena, item);
    } else {
        describe_skill(arena, &catalog->setup, item);
    }
}

void menu_whole_or_name(Arena *arena, Catalog *catalog) {
    Labels labels = {0};
    for (size_t precedence = 0; precedence < MENU_PRECEDENCES; precedence++) {
        for (size_t i = 0; i < catalog->items.count; i++) {
            const Item *item = &catalog->items.items[i];
            if (item_is_listed(item) && menu_precedence(item) == precedence) describe_item(arena, catalog, i, &labels);
        }
    }
    vec_sort(&catalog->items, compare_items);
    catalog->budget = claude_budget(&catalog->setup, &labels.skills);
    spend_budget(arena, catalog);
}
