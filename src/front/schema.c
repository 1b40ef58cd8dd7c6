#include "front/schema.h"

static bool is_text(const Param *param) { return param->type == PARAM_TEXT || param->type == PARAM_PATH; }

void schema_put_item_type(JsonWriter *json, Arena *arena, const Param *param) {
    static const char *const TYPES[] = {[PARAM_TEXT] = "string",
                                        [PARAM_PATH] = "string",
                                        [PARAM_INTEGER] = "integer",
                                        [PARAM_NUMBER] = "number",
                                        [PARAM_FLAG] = "boolean"};
    json_put_c(json, "type", TYPES[param->type]);
    StrList choices = {0};
    for (Str rest = str_from(param->choices), choice; str_next(&rest, ' ', &choice);) vec_push(arena, &choices, choice);
    if (choices.count) json_put_strs(json, "enum", &choices);
}

void schema_put_list_type(JsonWriter *json, Arena *arena, const Param *param) {
    json_put_c(json, "type", "array");
    json_open_object(json, "items");
    schema_put_item_type(json, arena, param);
    json_close_object(json);
}

static void put_one_or_list(JsonWriter *json, Arena *arena, const Param *param) {
    json_open_array(json, "anyOf");
    json_open_object(json, NULL);
    schema_put_item_type(json, arena, param);
    json_close_object(json);
    json_open_object(json, NULL);
    schema_put_list_type(json, arena, param);
    json_close_object(json);
    json_close_array(json);
}

void schema_put_type(JsonWriter *json, Arena *arena, const Param *param) {
    if (param->traits & PARAM_USUALLY_ONE) {
        put_one_or_list(json, arena, param);
    } else if (param->traits & PARAM_REPEATED) {
        schema_put_list_type(json, arena, param);
    } else {
        schema_put_item_type(json, arena, param);
    }
}

void schema_put_default(JsonWriter *json, const Param *param, const char *value) {
    if (!value) return;
    if (is_text(param)) {
        json_put_c(json, "default", value);
    } else {
        json_put_source(json, "default", str_from(value));
    }
}

bool schema_check(const Param *param, const Json *value, Error *err) {
    if (!value || !is_text(param) || json_is(value, JSON_NULL) || json_is(value, JSON_STRING)) return true;
    if (!(param->traits & PARAM_REPEATED)) return error_set(err, ERROR_USAGE, "%s must be a string", param->name);
    bool ok = json_is(value, JSON_ARRAY);
    JSON_EACH (item, value) ok = ok && json_is(item, JSON_STRING);
    const char *or_one = param->traits & PARAM_USUALLY_ONE ? "a string, or " : "";
    return ok || error_set(err, ERROR_USAGE, "%s must be %sa list of strings", param->name, or_one);
}
