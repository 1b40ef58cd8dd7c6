/* Puts winnow's entry into the text of a host's file, or takes it out. Every other byte stays as it is. */
#ifndef HOSTS_EDIT_H
#define HOSTS_EDIT_H

#include "hosts/host.h"

struct Edit {
    Arena *arena;
    const Host *host;
    Str path;    /* for errors */
    Str program; /* what the entry is to start */
    bool remove;
    bool tool_results; /* the hook is to swap those too */

    Str text;    /* the file before, and then after */
    bool found;  /* it had an entry */
    Str started; /* what that entry started, if anything */
    bool had_tool_results;
    Str note; /* what was left alone, and why; may be empty */
};

/* An entry that is there keeps all that the user added to it. Fails on a file that cannot be understood. */
Editor edit_json_server, edit_json_hook, edit_toml_server, edit_skill;

/* For a Host's `files`. */
#define EMPTY_OBJECT "{\n}\n"
#define SKILL_FILE \
    { edit_skill, "skills/winnow/SKILL.md", "skills/winnow/SKILL.md", "" }

/* For a server named winnow that is the user's own: a failure to install, and nothing to remove. */
bool edit_leave_server(Edit *edit, Error *err);

/* "GROUP:HOOK", the position of winnow's hook in the file that holds `root`; "" when it has none. */
Str hook_position(Arena *arena, const Host *host, const Json *root);

/* The line end that `text` uses. */
static inline Str edit_line_end(Str text) { return str_contains(text, S("\r\n")) ? S("\r\n") : S("\n"); }
/* `text` in double quotes, as both JSON and TOML read it. */
Str edit_quote(Arena *arena, Str text);
/* The host's arguments for the server, as a list that both JSON and TOML read. */
Str edit_server_arguments(const Edit *edit);

#endif
