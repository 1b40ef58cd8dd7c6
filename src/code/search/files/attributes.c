#include "code/search/files/attributes.h"

#include "base/text/path.h"
#include "code/tree/ignore.h"

static const char *const NAMES[ATTRIBUTES] = {
    [ATTRIBUTE_GENERATED] = "linguist-generated",
    [ATTRIBUTE_VENDORED] = "linguist-vendored",
    [ATTRIBUTE_DOCUMENTATION] = "linguist-documentation",
};

typedef enum { STATE_SET, STATE_CLEARED, STATE_UNSPECIFIED } State;

typedef struct {
    Str directory;              /* of the file that it is written in */
    const IgnoreRules *pattern; /* these have the syntax of ignore rules */
    Attribute attribute;
    State state;
} Setting;

typedef struct {
    bool are_read;
    VEC(Setting) list;
} Settings;

/* A setting is "name", "-name", "!name" or "name=value". */
static void add_setting(Arena *arena, Settings *rules, Str directory, Str pattern, Str setting) {
    State state = STATE_SET;
    if (str_starts(setting, S("-")) || str_ends(setting, S("=false"))) state = STATE_CLEARED;
    if (str_starts(setting, S("!"))) state = STATE_UNSPECIFIED;
    size_t start = str_starts(setting, S("-")) || str_starts(setting, S("!"));
    Str name = str_slice(setting, start, str_find_char(setting, '='));
    for (Attribute attribute = 0; attribute < ATTRIBUTES; attribute++) {
        if (!str_is(name, NAMES[attribute])) continue;
        vec_push(arena, &rules->list,
                 (Setting){directory, ignore_push(arena, NULL, directory, pattern), attribute, state});
    }
}

static void add_file(Corpus *corpus, FileIndex file, Settings *rules) {
    Arena *arena = corpus_memo_arena(corpus);
    Str directory = path_parent(corpus_path(corpus, file));
    Str rest = corpus_source(corpus, file)->text;
    for (Str line; str_next_line(&rest, &line);) {
        if (!str_contains(line, S("linguist-"))) continue;
        Str settings = str_replace_char(arena, str_trim(line), '\t', ' ');
        Str pattern;
        str_next(&settings, ' ', &pattern);
        for (Str setting; str_next(&settings, ' ', &setting);) add_setting(arena, rules, directory, pattern, setting);
    }
}

static const Settings *rules_of(Corpus *corpus) {
    static const char OWNER;
    Settings *rules = corpus_memo(corpus, &OWNER, sizeof *rules);
    for (FileIndex file = 0; !rules->are_read && file < corpus->files.count; file++) {
        Str path = corpus_path(corpus, file);
        bool has_the_name = str_ends(path, S(".gitattributes")) && str_is(path_name(path), ".gitattributes");
        if (has_the_name && corpus_examine(corpus, file)) add_file(corpus, file, rules);
    }
    rules->are_read = true;
    return rules;
}

bool attribute_of(Corpus *corpus, Str path, Attribute attribute, bool otherwise) {
    const Settings *rules = rules_of(corpus);
    const Setting *winner = NULL;
    for (size_t i = 0; i < rules->list.count; i++) {
        const Setting *rule = &rules->list.items[i];
        /* The deepest file decides, and in it the last line. */
        if (rule->attribute != attribute || (winner && rule->directory.len < winner->directory.len)) continue;
        if (path_is_within(path, rule->directory) && ignore_matches(rule->pattern, path, false)) winner = rule;
    }
    if (!winner || winner->state == STATE_UNSPECIFIED) return otherwise;
    return winner->state == STATE_SET;
}
