/* For a front end that runs all day: indexes are made early, kept open between its requests, and lent to commands. */
#ifndef FRONT_SERVING_H
#define FRONT_SERVING_H

#include "base/str.h"

/* Call before any other thread starts. */
void serving_begin(void);
/* Call once it is sure to serve. `projects` are as warm_up_start takes them. */
void serving_warm_up(Str data_dir, const StrList *projects);
/* Call after the front end's threads have ended. */
void serving_end(void);

#endif
