#include "base/text/path.h"
#include "code/parse/extractor.h"

const TSLanguage *tree_sitter_bash(void);

static void act_command(Extractor *extractor, TSNode node, const Rule *rule) {
    TSNode word = node_child(node_field(node, rule->name), 0);
    Str name = node_text(extractor, word);
    if (str_among(name, "source .")) {
        /* The directory is usually a variable, so the file is found by its name. */
        Str path = node_unquoted(extractor, node_field(node, "argument"));
        extract_import(extractor, str_find_char(path, '$') == STR_NONE ? path : path_name(path), S(""), S(""), node);
    } else if (node_is(word, "word") && expression_last_name(name).len == name.len) {
        extract_ref(extractor, REF_CALL, name, node_line(word));
        TSNode handler = node_field(node, "argument");
        if (str_is(name, "trap")) extract_ref(extractor, REF_USE, node_unquoted(extractor, handler), node_line(word));
    }
}

/* A setting: in capitals, at the margin. */
static void act_setting(Extractor *extractor, TSNode node, const Rule *rule) {
    Str name = node_text(extractor, node_field(node, rule->name));
    bool at_top = node_is(node_ancestor(extractor, node_is(node_ancestor(extractor, 1), "declaration_command") ? 2 : 1),
                          "program");
    if (at_top && name.len && ascii_is_upper(name.data[0])) act_define(extractor, node, rule);
}

static const Rule RULES[] = {
    {"function_definition", act_define, SYMBOL_FUNCTION, .name = "name", .body = "body"},
    {"variable_assignment", act_setting, SYMBOL_VARIABLE, .name = "name"},
    {"command", act_command, .name = "name"},
    {"comment", .action = act_comment},
    {"variable_name", .action = act_name},
    {0},
};

const Language LANGUAGE_BASH = {
    .version = 0,
    .name = "bash",
    .line_comment = "#",
    .family = "bash",
    .extensions = "sh bash",
    .interpreters = "sh bash dash",
    .grammar = tree_sitter_bash,
    .rules = RULES,
    .reach = NAMES_FROM_ANYWHERE,
    .modules = MODULES_INCLUDE,
};
