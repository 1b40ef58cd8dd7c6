/* Keeps files of secrets from HTTP clients. The code operations do so themselves; those on data read what they are
 * given.
 */
#ifndef OPS_SECRET_PATHS_H
#define OPS_SECRET_PATHS_H

#include "ops/operation.h"

/* Fails if the request would show the data in a file of secrets. Call it after roots_confine. */
bool secret_paths_refuse(const Request *request, Error *err);

#endif
