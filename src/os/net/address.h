/* IP addresses, written as text. */
#ifndef OS_ADDRESS_H
#define OS_ADDRESS_H

#include "base/str.h"

/* Of version 4 or 6, with no port, brackets or zone. */
bool address_is_ip(Str text);
/* Connects to a TCP port, and hangs up. False when nothing listens there. */
bool address_knock(Str ip, int port);
/* Whether `message` holds the system's words for a port that is taken. */
bool address_is_said_to_be_in_use(Str message);

#endif
