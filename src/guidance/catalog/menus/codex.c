/* Codex's list of skills. The figures are those of version 0.177.3, and a test holds this file equal to it,
 * but for the few tokens of its budget that long paths to its folders take. */
#include "base/text/path.h"
#include "base/text/utf8.h"
#include "guidance/catalog/menu.h"
#include "os/fs.h"
#include "os/text_file.h"

enum {
    USUAL_WINDOW = 272000,
    WINDOW_PER_TOKEN_OF_BUDGET = 50,
    BYTES_PER_TOKEN = 4,
    LENGTH_MAX = 1024,
    NAME_LENGTH_MAX = 64,
    DEPTH_MAX = 6,
    POLICY_BYTES_MAX = 1 << 20,
};

/* One skill's line, as the budget sees it. */
typedef struct {
    Item *item;  /* NULL for one of Codex's own */
    size_t bare; /* bytes without a description, the line end included */
    size_t full; /* bytes of its description */
    size_t kept; /* of those */
} Share;

typedef VEC(Share) Shares;

/* Its four bundled skills come first, and are cut like any other. */
static const Share BUNDLED[] = {{NULL, 41, 570, 0}, {NULL, 47, 624, 0}, {NULL, 51, 106, 0}, {NULL, 55, 225, 0}};

/* The models whose window is not the usual one, by how their names start. */
static const struct {
    const char *name;
    size_t window;
} MODELS[] = {
    {"gpt-6.2-sol", 500000}, {"gpt-6.1-sol", 500000}, {"gpt-6.1-terra", 500000}, {"gpt-daybreak-red-latest", 372000}};

static size_t window_of(const HostSetup *setup) {
    if (setup->context_window) return setup->context_window;
    for (size_t i = 0; i < COUNT_OF(MODELS); i++) {
        if (str_starts(setup->model, str_from(MODELS[i].name))) return MODELS[i].window;
    }
    return USUAL_WINDOW;
}

static size_t cost_of(const Share *share, size_t kept) {
    return (share->bare + (kept ? kept + 1 : 0) + BYTES_PER_TOKEN - 1) / BYTES_PER_TOKEN;
}

static size_t next_character(Str text, size_t at) {
    uint32_t c;
    size_t len = utf8_decode(text, at, &c);
    return at + MAX(len, 1);
}

static Str line_of(Arena *arena, const Item *item, Str description) {
    size_t root = str_find(item->path, S("/skills/"));
    Str file = root == STR_NONE ? item->file : str_skip(item->path, root + strlen("/skills/"));
    return str_format(arena, "- %.*s: %.*s%s(file: r1/%.*s)", STR_ARG(item->label), STR_ARG(description),
                      description.len ? " " : "", STR_ARG(file));
}

static bool forbids_implicit_use(Arena *arena, const Item *item) {
    Str text;
    Yaml fields;
    YamlFault fault;
    Error ignored;
    Str path = path_join(arena, path_parent(item->path), S("agents/openai.yaml"));
    return text_file_read(arena, path, POLICY_BYTES_MAX, &text, &ignored) &&
           yaml_read(arena, text, 1, &fields, &fault) &&
           str_is(yaml_text(yaml_get(yaml_get(&fields, "policy"), "allow_implicit_invocation")), "false");
}

/* Empty unless the file is where Codex looks. */
static Str path_under_skills(Str path) {
    static const char *const ROOTS[] = {"/.agents/skills/", "/.codex/skills/"};
    for (size_t i = 0; i < COUNT_OF(ROOTS); i++) {
        size_t root = str_find(path, str_from(ROOTS[i]));
        if (root != STR_NONE) return str_skip(path, root + strlen(ROOTS[i]));
    }
    return S("");
}

Str menu_codex_obstacle(const Item *item) {
    if (!str_is(item->kind, "skill")) return S("");
    Str inner = path_under_skills(item->path);
    if (fs_entry_info(item->path).kind == FS_SYMLINK)
        return S("Codex skips a SKILL.md that is a link: link its folder instead");
    if (str_starts(inner, S(".")) || str_contains(inner, S("/."))) return S("Codex does not look in hidden folders");
    if (str_count(inner, '/') > DEPTH_MAX) return S("Codex looks only six folders deep");
    if (item->has_bom) return S("Codex skips a file that starts with a byte order mark");
    if (item->starts_late) return S("Codex skips a file whose first line is not '---'");
    if (utf8_count(item->name) > NAME_LENGTH_MAX) return S("Codex skips a skill whose name has over 64 characters");
    return S("");
}

static bool is_switched_off(Arena *arena, const HostSetup *setup, const Item *item) {
    Str real;
    Error ignored;
    return setup->disabled_files.count && fs_resolve(arena, item->path, &real, &ignored) &&
           str_list_has(&setup->disabled_files, real);
}

static void describe_skill(Arena *arena, const HostSetup *setup, Item *item, bool with_description) {
    item->label = item->name;
    if (is_switched_off(arena, setup, item)) {
        menu_unlist(item, S("[[skills.config]] in your config.toml switches it off"));
    } else if (!item->description.len) {
        menu_unlist(item, S("Codex skips a skill that has no description"));
    } else if (forbids_implicit_use(arena, item)) {
        menu_unlist(item, S("its agents/openai.yaml has 'allow_implicit_invocation: false'"));
    } else if (!with_description) {
        menu_cut(item, S(""), S("Codex sends no descriptions"));
    } else if (utf8_count(item->shown) > LENGTH_MAX) {
        size_t end = 0;
        for (size_t i = 0; i < LENGTH_MAX - strlen("..."); i++) end = next_character(item->shown, end);
        menu_cut(item, str_format(arena, "%.*s...", (int)end, item->shown.data), S("it is cut at 1024 characters"));
    }
}

/* Gives every description one more character in turn, until none fits. */
static void deal_characters(Shares *shares, size_t left) {
    for (bool dealt = true; dealt;) {
        dealt = false;
        for (Share *share = shares->items; share < shares->items + shares->count; share++) {
            if (share->kept >= share->full) continue;
            size_t next = share->item ? next_character(share->item->shown, share->kept) : share->kept + 1;
            size_t extra = cost_of(share, next) - cost_of(share, share->kept);
            if (extra > left) continue;
            left -= extra;
            share->kept = next;
            dealt = true;
        }
    }
}

/* Names come first. When not all of them fit, the rest are left out and no description is shown. */
static void spend_budget(Arena *arena, Shares *shares, MenuBudget *budget) {
    size_t left = budget->limit;
    bool all_fit = true;
    for (Share *share = shares->items; share < shares->items + shares->count; share++) {
        bool fits = cost_of(share, 0) <= left;
        all_fit &= fits;
        if (fits) left -= cost_of(share, 0);
        if (!fits && share->item) menu_crowd_out(share->item, FIT_UNLISTED);
        if (share->item) budget->wanted += cost_of(share, share->full);
    }
    if (all_fit) deal_characters(shares, left);
    for (Share *share = shares->items; share < shares->items + shares->count; share++) {
        Item *item = share->item;
        if (!item) budget->reserved += cost_of(share, share->kept);
        if (!item || !item_is_listed(item)) continue;
        if (share->full && !share->kept) {
            menu_crowd_out(item, FIT_NAME_ONLY);
        } else if (share->kept < share->full) {
            menu_cut(item, str_slice(item->shown, 0, share->kept), S("the budget is spent"));
        }
        item->line = line_of(arena, item, item->shown);
    }
}

static int compare_items(const void *a, const void *b) {
    const Item *left = a;
    const Item *right = b;
    int order = str_compare(left->kind, right->kind);
    if (!order) order = str_compare(left->name, right->name);
    return order ? order : str_compare(left->id, right->id);
}

static void arrange(Arena *arena, Catalog *catalog, bool with_descriptions) {
    Shares shares = {0};
    for (size_t i = 0; i < COUNT_OF(BUNDLED); i++) {
        vec_push(arena, &shares, (Share){.bare = BUNDLED[i].bare, .full = with_descriptions ? BUNDLED[i].full : 0});
    }
    vec_sort(&catalog->items, compare_items);
    for (size_t i = 0; i < catalog->items.count; i++) {
        Item *item = &catalog->items.items[i];
        if (str_is(item->kind, "tool")) item->label = menu_tool_label(arena, item);
        if (menu_lists_skill(item)) describe_skill(arena, &catalog->setup, item, with_descriptions);
        if (menu_lists_skill(item))
            vec_push(arena, &shares, (Share){item, line_of(arena, item, S("")).len + 1, item->shown.len, 0});
    }
    catalog->budget =
        (MenuBudget){.unit = "tokens", .limit = MAX(window_of(&catalog->setup) / WINDOW_PER_TOKEN_OF_BUDGET, 1)};
    spend_budget(arena, &shares, &catalog->budget);
}

void menu_names_only(Arena *arena, Catalog *catalog) { arrange(arena, catalog, false); }

void menu_cut_evenly(Arena *arena, Catalog *catalog) { arrange(arena, catalog, true); }
