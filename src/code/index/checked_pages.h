/* A layer under SQLite that ends each page of a database with a checksum, and reports SQLITE_CORRUPT on reading one
 * that does not match. SQLite alone notices damage to its trees but not to the values in them, which would make a wrong
 * answer. Its own layer for this is not in the library as Debian builds it. */
#ifndef CODE_CHECKED_PAGES_H
#define CODE_CHECKED_PAGES_H

#include <stdbool.h>

/* What a database must reserve in each page before it is first written. */
enum { CHECKED_PAGES_RESERVE = 8 };

/* The name to open a database with. The first page goes unchecked when its user_version is above `version`, so that a
 * later format can be told from damage. With `blind` nothing that is read is checked: for emptying a damaged file. */
const char *checked_pages_name(unsigned version, bool blind);

#endif
