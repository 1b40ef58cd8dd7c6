/* winnow's server and hook in the hosts' JSON files. */
#include "base/text.h"
#include "base/text_file.h"
#include "hosts/host.h"
#include "hosts/jsonc.h"
#include "hosts/shell.h"

enum { HOOK_TIMEOUT_SECONDS = 10, CHAIN_MAX = 6 };

static bool check_type(const Edit *edit, const Jsonc *file, const Json *value, const char *key, JsonType type,
                       Error *err) {
    size_t line, column;
    if (!value || json_is(value, type)) return true;
    text_position(file->plain, (size_t)(value->start - file->plain.data), &line, &column);
    return error_set(err, ERROR_INPUT, "%.*s:%zu:%zu: \"%s\" is not %s", STR_ARG(edit->path), line, column, key,
                     type == JSON_ARRAY ? "a list" : "an object");
}

static bool append(Edit *edit, const Jsonc *file, const Json *parent, const char *key, Str source, Error *err) {
    const Json *value;
    if (!json_parse(edit->arena, S("winnow's entry"), source, &value, err)) return false;
    edit->text = jsonc_append(file, parent, key, value);
    return true;
}

/* Sets root[outer][inner], making root[outer] if it is missing. */
static bool append_nested(Edit *edit, const Jsonc *file, const char *outer, const char *inner, Str source, Error *err) {
    const Json *parent = json_get(file->root, outer);
    if (parent) return append(edit, file, parent, inner, source, err);
    return append(edit, file, file->root, outer, str_format(edit->arena, "{\"%s\":%s}", inner, source.data), err);
}

bool edit_json_server(Edit *edit, Error *err) {
    Arena *arena = edit->arena;
    Jsonc file;
    if (!jsonc_parse(arena, edit->path, edit->text, &file, err)) return false;
    const Json *servers = json_get(file.root, "mcpServers");
    if (!check_type(edit, &file, servers, "mcpServers", JSON_OBJECT, err)) return false;
    const Json *entry = json_get(servers, "winnow");
    const Json *command = json_get(entry, "command");
    Str program = edit_quote(arena, edit->program);
    edit->found = entry != NULL;
    edit->started = json_text(arena, command);
    if (entry && !command)
        return error_set(err, ERROR_INPUT, "%.*s has another server named winnow", STR_ARG(edit->path));
    if (edit->remove) {
        if (entry) edit->text = jsonc_remove(&file, (const Json *[]){file.root, servers, entry}, 3);
    } else if (!entry) {
        Str source = str_format(arena, "{\"type\":\"stdio\",\"command\":%s,\"args\":%s}", program.data,
                                edit_server_arguments(edit).data);
        return append_nested(edit, &file, "mcpServers", "winnow", source, err);
    } else if (!str_equal(edit->started, edit->program)) {
        edit->text = jsonc_replace(&file, command, program);
    }
    return true;
}

/* winnow's hook in a file. */
typedef struct {
    const Json *chain[CHAIN_MAX]; /* down from the root, to the most that is winnow's alone */
    size_t depth;
    const Json *command; /* NULL when there is none */
    Str position;
} HookPlace;

static bool runs_hook(Arena *arena, const Host *host, const Json *hook) {
    Str command = json_text(arena, json_get(hook, "command"));
    return str_contains(command, S("winnow")) && str_contains(command, str_format(arena, " hook %s", host->name));
}

static HookPlace find_hook(Arena *arena, const Host *host, const Json *root) {
    const Json *events = json_get(root, "hooks");
    const Json *groups = json_get(events, host->hook_event);
    size_t group_number = 0;
    JSON_EACH (group, json_is(groups, JSON_ARRAY) ? groups : NULL) {
        const Json *hooks = json_get(group, "hooks");
        size_t number = 0;
        if (runs_hook(arena, host, group))
            return (HookPlace){{root, events, groups, group}, CHAIN_MAX - 2, json_get(group, "command"), S("")};
        JSON_EACH (hook, json_is(hooks, JSON_ARRAY) ? hooks : NULL) {
            if (runs_hook(arena, host, hook)) {
                return (HookPlace){{root, events, groups, group, hooks, hook},
                                   json_count(hooks) > 1 ? CHAIN_MAX : CHAIN_MAX - 2,
                                   json_get(hook, "command"),
                                   str_format(arena, "%zu:%zu", group_number, number)};
            }
            number++;
        }
        group_number++;
    }
    return (HookPlace){.position = S("")};
}

static Str hook_source(const Edit *edit, Str command) {
    const Host *host = edit->host;
    Str members = str_format(edit->arena, "\"command\":%s,\"timeout\":%d", command.data, HOOK_TIMEOUT_SECONDS);
    if (host->groups_hooks) members = str_format(edit->arena, "\"hooks\":[{\"type\":\"command\",%s}]", members.data);
    return str_format(edit->arena, "{\"matcher\":\"%s\",%s}", host->hook_matcher, members.data);
}

/* A command that the user has added to is theirs, and is left as it is. */
static void update_hook(Edit *edit, const Jsonc *file, const HookPlace *place, Str command) {
    StrList words;
    if (!shell_split(edit->arena, json_text(edit->arena, place->command), &words) || words.count != 3) return;
    edit->started = words.items[0];
    if (!str_equal(edit->started, edit->program)) edit->text = jsonc_replace(file, place->command, command);
}

bool edit_json_hook(Edit *edit, Error *err) {
    Arena *arena = edit->arena;
    const char *event = edit->host->hook_event;
    Jsonc file;
    if (!jsonc_parse(arena, edit->path, edit->text, &file, err)) return false;
    const Json *groups = json_get(json_get(file.root, "hooks"), event);
    if (!check_type(edit, &file, json_get(file.root, "hooks"), "hooks", JSON_OBJECT, err) ||
        !check_type(edit, &file, groups, event, JSON_ARRAY, err)) {
        return false;
    }
    HookPlace place = find_hook(arena, edit->host, file.root);
    Str command = edit_quote(
        arena, str_format(arena, "%.*s hook %s", STR_ARG(shell_quote(arena, edit->program)), edit->host->name));
    edit->found = place.command != NULL;
    if (edit->found && edit->remove) edit->text = jsonc_remove(&file, place.chain, place.depth);
    if (edit->found && !edit->remove) update_hook(edit, &file, &place, command);
    if (edit->found || edit->remove) return true;
    Str source = hook_source(edit, command);
    return groups ? append(edit, &file, groups, NULL, source, err)
                  : append_nested(edit, &file, "hooks", event, str_format(arena, "[%s]", source.data), err);
}

Str hook_position(Arena *arena, const Host *host, Str path) {
    Str text;
    Jsonc file;
    Error ignored;
    bool ok = text_file_read(arena, path, CONFIG_BYTES_MAX, &text, &ignored) &&
              jsonc_parse(arena, path, text, &file, &ignored);
    return ok ? find_hook(arena, host, file.root).position : S("");
}
