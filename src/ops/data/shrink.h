/* `shrink`, but for reading its input, which is left to the command line. */
#ifndef OPS_DATA_SHRINK_H
#define OPS_DATA_SHRINK_H

#include "data/read/document.h"
#include "data/read/format.h"
#include "ops/operation.h"

enum { SHRINK_START_BYTES = FORMAT_START_BYTES, SHRINK_BYTES_MAX = DOCUMENT_BYTES_MAX };

extern const Param SHRINK_PARAMS[];

/* Whether input that starts so is worth keeping until it ends. */
bool shrink_may_be_data(const Request *request, Str start);
/* For the whole input. What cannot be read as data is no error: it is the reply, as it is. */
bool shrink_answer(const Request *request, Str input, Reply *reply, Error *err);

#endif
