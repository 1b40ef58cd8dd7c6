/* The server's end of the channel: runs a command's question as the command would have, in its working directory and
 * its environment, but on the checkouts that this process keeps open. */
#ifndef FRONT_CHANNEL_LEND_H
#define FRONT_CHANNEL_LEND_H

#include "os/channel.h"

typedef struct Lender Lender;

/* Answers on threads of its own. */
Lender *lender_start(Listener *listener);
/* Hangs up on the commands that still wait, which then work alone. Takes NULL. */
void lender_stop(Lender *lender);

#endif
