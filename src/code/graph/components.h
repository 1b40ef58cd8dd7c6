/* A Vue or Svelte file is a component, and goes by names that come from its path. */
#ifndef CODE_COMPONENTS_H
#define CODE_COMPONENTS_H

#include "code/corpus/node.h"

bool node_is_component(Node node);

/* "components/rain/level-gauge.vue" is LevelGauge; and where Nuxt imports it, RainLevelGauge or LazyRainLevelGauge. */
StrList component_names(Node component);

/* The components that have that name. */
Nodes components_named(Corpus *corpus, Str name);

#endif
