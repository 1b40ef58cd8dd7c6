/* Has a server's projects indexed, open and watched before its first question, on a thread of its own.
 *
 * The parsing is done at a low priority until a query, in this process or another, has to wait for it. */
#ifndef OPS_CODE_WARM_UP_H
#define OPS_CODE_WARM_UP_H

#include "base/str.h"

typedef struct WarmUp WarmUp;

/* `addresses` are as --repo takes them; none means the default. What is no project is passed over, and so is any
 * failure, which the first question meets again and reports. Both must last until warm_up_stop. */
WarmUp *warm_up_start(Str data_dir, const StrList *addresses);
/* Drops an index that is half made. Call it when no query is running. Takes NULL. */
void warm_up_stop(WarmUp *warm_up);

#endif
