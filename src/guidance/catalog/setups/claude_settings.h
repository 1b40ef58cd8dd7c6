/* Finds Claude Code's settings, and passes on parts of them for when it is started in a temporary project. */
#ifndef GUIDANCE_CLAUDE_SETTINGS_H
#define GUIDANCE_CLAUDE_SETTINGS_H

#include "base/json/json.h"
#include "base/json/json_writer.h"

/* The settings of a project that shape the menu. Its others could start programs. */
#define CLAUDE_MENU_SETTINGS \
    "model skillOverrides skillListingBudgetFraction skillListingMaxDescChars disableBundledSkills"

/* The settings files of the project at `top` that it reads when it is started here, each over the last. Only the shared
 * one when `project_only`. The paths are relative to `top`. */
StrList claude_settings_files(Arena *arena, Str top, bool project_only);

/* NULL for a file that is missing or broken, which Claude Code passes over too. */
const Json *claude_settings_read(Arena *arena, Str path);

/* Writes the file's members that are among `keys` into an open object. */
void claude_settings_put(Arena *arena, JsonWriter *json, Str path, const char *keys);

#endif
