/* Which commands a running server may answer, and which servers. */
#ifndef OPS_CODE_LENDING_H
#define OPS_CODE_LENDING_H

#include "ops/operation.h"
#include "os/channel.h"

/* For a server: see shelf_open and shelf_close. */
void lending_open_shelf(const Listener *listener);
void lending_close_shelf(void);
/* For a server that is ending: none of its threads waits for another writer of an index any more. */
void lending_stop_waiting(void);

/* The operation of that name, if it only reads a repository and says nothing of the process that runs it; or NULL. */
const Operation *lending_operation(Str name);

/* For the command: where the servers of its first repository advertise. False when it must work alone. */
bool lending_board(const Request *request, Str *out);
/* For the server: whether it has each of the request's repositories open, and not taken up by slow work. A command that
 * must borrow waits for such work. */
bool lending_is_ready(const Request *request);

#endif
