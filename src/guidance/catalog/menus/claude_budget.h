/* How many characters Claude Code gives its list of skills. The figures are those of version 2.1.358, and a test holds
 * them equal to it. */
#ifndef GUIDANCE_CLAUDE_BUDGET_H
#define GUIDANCE_CLAUDE_BUDGET_H

#include "guidance/catalog/catalog.h"

/* All but `wanted`. `labels` holds the catalog's listed skills, which displace the host's own of the same names. */
MenuBudget claude_budget(const HostSetup *setup, const Map *labels);

/* The length at which it cuts one skill's description. */
size_t claude_description_max(const HostSetup *setup);

#endif
