/* Claude Code keeps each kind of item in a folder of its own, under .claude or at the top of a plugin. */
#ifndef GUIDANCE_CLAUDE_FOLDERS_H
#define GUIDANCE_CLAUDE_FOLDERS_H

#include "guidance/catalog/catalog.h"

/* The name of the plugin whose top is `root`, or "". */
Str claude_plugin_at(Arena *arena, Str root);

/* The folder of that `name`, such as "commands", that holds `path` at any depth; or "". */
Str claude_folder_of(Arena *arena, Str path, const char *name);

/* Sets the item's `scope` to its plugin, and its `name` to `last` after the folders between that folder and `path`, as
 * in "git:push". */
void claude_name_item(Arena *arena, const Source *source, const char *folder, Str path, Str last, Item *item);

#endif
