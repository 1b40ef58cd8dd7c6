/* Claude Code's installed plugins. */
#ifndef GUIDANCE_CLAUDE_PLUGINS_H
#define GUIDANCE_CLAUDE_PLUGINS_H

#include "guidance/catalog/catalog.h"

/* Adds to the catalog's setup the places of one plugin, whose `key` is NAME@MARKETPLACE. A plugin that is not installed
 * has none. */
void claude_plugin_add_places(Arena *arena, Str key, Catalog *catalog);

#endif
