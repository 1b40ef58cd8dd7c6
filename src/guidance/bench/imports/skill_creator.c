/* skill-creator's trigger file: [{"query": "...", "should_trigger": true}], all about one skill that it does not name.
 */
#include "base/text/path.h"
#include "guidance/bench/imports/import.h"
#include "os/fs.h"

/* By its key and not its shape, so that a damaged file is told what is wrong with its JSON. */
static bool recognises(Str text) {
    bool has_assertions = str_contains(text, S("\"assert\"")) || str_contains(text, S(" assert:\n"));
    return str_contains(text, S("\"should_trigger\"")) && !has_assertions;
}

/* The skill in whose folder the file is. skill-creator also works in NAME-workspace, beside that folder. */
static const Item *owner_of(const Import *import, Str path) {
    Arena *arena = import->arena;
    Str file = fs_absolute(arena, path);
    for (size_t i = 0; i < import->catalog->items.count; i++) {
        const Item *item = &import->catalog->items.items[i];
        if (!str_is(path_name(item->path), "SKILL.md")) continue;
        Str folder = path_parent(item->path);
        Str workspace = str_format(arena, "%.*s-workspace", STR_ARG(folder));
        if (path_is_within(file, folder) || path_is_within(file, workspace)) return item;
    }
    return NULL;
}

static void read_test(Import *import, Str path, size_t line, const Json *test, const Item *skill) {
    Ask ask = {.text = json_get_text(import->arena, test, "query"), .title = S("from skill-creator")};
    const Json *verdict = json_get(test, "should_trigger");
    if (!str_trim(ask.text).len) {
        import_refuse(import, path, line, S("it has no text in 'query'"));
    } else if (!json_is(verdict, JSON_TRUE) && !json_is(verdict, JSON_FALSE)) {
        import_refuse(import, path, line, S("'should_trigger' must be true or false, with no quotes"));
    } else {
        /* False rules out this skill only: another may well be right. */
        StrList *label = json_is(verdict, JSON_TRUE) ? &ask.expected : &ask.poison;
        vec_push(import->arena, label, skill->id);
        import_add(import, path, line, ask);
    }
}

static bool read_triggers(Import *import, Str path, Str text, Error *err) {
    const Json *tests;
    if (!json_parse(import->arena, path, text, &tests, err)) return false;
    if (!json_is(tests, JSON_ARRAY))
        return error_set(err, ERROR_INPUT,
                         "%.*s:1: a trigger file is one list of {query, should_trigger}, with nothing round it",
                         STR_ARG(path));
    const Item *skill = import->skill.len ? catalog_find(import->catalog, import->skill) : owner_of(import, path);
    if (!skill)
        return error_set(err, ERROR_USAGE, "%.*s is in no skill's folder: say which it tests with --skill ID",
                         STR_ARG(path));
    size_t line = 1;
    const char *counted = text.data;
    JSON_EACH (test, tests) {
        line += str_count((Str){counted, (size_t)(test->start - counted)}, '\n');
        counted = test->start;
        read_test(import, path, line, test, skill);
    }
    return true;
}

const ImportFormat IMPORT_SKILL_CREATOR = {.recognises = recognises, .read = read_triggers};
