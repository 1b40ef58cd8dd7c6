/* An operation's parameters as JSON Schema, for MCP and OpenAPI. */
#ifndef FRONT_SCHEMA_H
#define FRONT_SCHEMA_H

#include "ops/operation.h"

/* The type and choices of a parameter, inside an object that is open. */
void schema_put_type(JsonWriter *json, Arena *arena, const Param *param);
/* The same for one of its values, and for a list of them. */
void schema_put_item_type(JsonWriter *json, Arena *arena, const Param *param);
void schema_put_list_type(JsonWriter *json, Arena *arena, const Param *param);
/* `"default": value`, in the parameter's type. Nothing when `value` is NULL. */
void schema_put_default(JsonWriter *json, const Param *param, const char *value);
/* Fails with ERROR_USAGE when text is given as anything else. Numbers and flags may be strings, as models write them.
 */
bool schema_check(const Param *param, const Json *value, Error *err);

#endif
