#include "guidance/catalog/menus/claude_subagents.h"

/* At commas and spaces, but not inside a rule such as "Bash(git add, git diff)". */
static void split_tools(Arena *arena, Str text, StrList *tools) {
    size_t start = 0;
    bool is_in_rule = false;
    for (size_t at = 0; at <= text.len; at++) {
        char c = at < text.len ? text.data[at] : '\0';
        if (c == '(' || c == ')') is_in_rule = c == '(';
        bool is_gap = !is_in_rule && (c == ',' || c == ' ');
        if (c && !is_gap) continue;
        if (at > start) vec_push(arena, tools, str_slice(text, start, at));
        start = at + 1;
    }
}

static StrList tools_in(Arena *arena, const Item *item, const char *key) {
    const Yaml *field = yaml_get(&item->fields, key);
    StrList tools = {0};
    split_tools(arena, yaml_text(field), &tools);
    for (size_t i = 0; field && i < field->children.count; i++)
        split_tools(arena, yaml_text(&field->children.items[i]), &tools);
    return tools;
}

static Str tools_of(Arena *arena, const Item *item) {
    StrList allowed = tools_in(arena, item, "tools");
    StrList denied = tools_in(arena, item, "disallowedTools");
    if (!allowed.count || str_list_has(&allowed, S("*"))) {
        if (!denied.count) return S("All tools");
        return str_format(arena, "All tools except %s", str_join(arena, &denied, ", ").data);
    }
    StrList left = {0};
    for (size_t i = 0; i < allowed.count; i++) {
        if (!str_list_has(&denied, allowed.items[i])) vec_push(arena, &left, allowed.items[i]);
    }
    return left.count ? str_join(arena, &left, ", ") : S("None");
}

void claude_describe_subagent(Arena *arena, Item *item) {
    if (!item->shown.len) item->shown = str_format(arena, "Agent from %.*s plugin", STR_ARG(item->scope));
    item->line = str_format(arena, "- %.*s: %.*s (Tools: %s)", STR_ARG(item->label), STR_ARG(item->shown),
                            tools_of(arena, item).data);
}
