/* Compares another process with this one, by what Linux shows in /proc. */
#ifndef OS_PEER_H
#define OS_PEER_H

#include <stdbool.h>
#include <stdint.h>

/* Whether it is not suspended, and sees and may do the same as this process: so neither gains anything by having the
 * other work for it. False when that cannot be told. */
bool peer_is_awake_equal(int64_t process);

#endif
