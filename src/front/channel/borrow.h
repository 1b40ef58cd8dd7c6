/* The command's end of the channel. */
#ifndef FRONT_CHANNEL_BORROW_H
#define FRONT_CHANNEL_BORROW_H

#include "ops/operation.h"

/* As operation_run, and with the same outcome, but done by a server that watches the repository if one will. Nothing of
 * a server's reply is used until all of it has come. */
bool borrow_or_run(const Request *request, Reply *reply, Error *err);

#endif
