/* Claude Code's list of subagents, which stands apart from its skills and has no budget. */
#ifndef GUIDANCE_CLAUDE_SUBAGENTS_H
#define GUIDANCE_CLAUDE_SUBAGENTS_H

#include "guidance/catalog/catalog.h"

/* Sets the `line` of a listed subagent that has its `label`. */
void claude_describe_subagent(Arena *arena, Item *item);

#endif
