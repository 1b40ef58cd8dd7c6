/* YAML as JSON, by the rules of YAML 1.2: `no` and `2024-01-31` are text. Aliases and `<<` are spelled out. */
#ifndef DATA_STREAM_YAML_JSON_H
#define DATA_STREAM_YAML_JSON_H

#include "data/stream/input.h"

/* Adds a line to `out` for each document that is not empty, and counts them. Only what has an anchor is held in memory.
 * Errors give the line and column. */
bool yaml_to_json(Input input, Spool *out, size_t *documents, Error *err);

#endif
