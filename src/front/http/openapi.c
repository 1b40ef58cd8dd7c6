#include "front/http/openapi.h"

#include "base/version.h"
#include "front/schema.h"
#include "ops/code/lode.h"

#define ERROR_RESPONSE                                                                                  \
    "{\"description\":\"An error\",\"content\":{\"application/json\":{\"schema\":{\"type\":\"object\"," \
    "\"required\":[\"ok\",\"error\"],\"properties\":{\"ok\":{\"const\":false},\"error\":{\"type\":\"string\"}}}}}}"

static const Param AS_TEXT = {"as_text", PARAM_FLAG, .help = "Reply with the command's text and its count of tokens"};

/* Over HTTP, a path's default is the server's affair. */
static void put_schema(JsonWriter *json, Arena *arena, const Route *route, const char *key, const Param *param) {
    json_open_object(json, key);
    schema_put_type(json, arena, param);
    json_put_c(json, "description", param->help);
    if (param->type != PARAM_PATH) schema_put_default(json, param, lode_fallback(route->operation, param));
    json_close_object(json);
}

static bool is_required(const Route *route, const Param *param) {
    if (route_is_in_project(route) && str_is(str_from(param->name), "repo")) return false;
    /* The command line may take its subject from elsewhere, and a route cannot. */
    bool is_subject =
        route->kind == ROUTE_LODE && param == route->operation->params && param->traits & PARAM_POSITIONAL;
    return param->traits & PARAM_REQUIRED || is_subject;
}

static void put_query(JsonWriter *json, Arena *arena, const Route *route) {
    json_open_array(json, "parameters");
    for (const Param *param = route->operation->params; param->name; param++) {
        if (param->traits & PARAM_LOCAL) continue;
        json_open_object(json, NULL);
        json_put_c(json, "name", param->name);
        json_put_c(json, "in", "query");
        json_put_bool(json, "required", is_required(route, param));
        put_schema(json, arena, route, "schema", param);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_body(JsonWriter *json, Arena *arena, const Route *route) {
    static const char *const NESTING[] = {"requestBody", "content", HTTP_JSON, "schema"};
    StrList required = {0};
    for (size_t i = 0; i < COUNT_OF(NESTING); i++) json_open_object(json, NESTING[i]);
    json_put_c(json, "type", "object");
    json_open_object(json, "properties");
    for (const Param *param = route->operation->params; param->name; param++) {
        if (param->traits & PARAM_LOCAL) continue;
        put_schema(json, arena, route, param->name, param);
        if (is_required(route, param)) vec_push(arena, &required, str_from(param->name));
    }
    for (const DocumentKey *key = route->operation->document_keys; key && key->name; key++)
        json_put_source(json, key->name, str_from(key->schema));
    if (route->kind == ROUTE_COMMAND) put_schema(json, arena, route, AS_TEXT.name, &AS_TEXT);
    json_close_object(json);
    json_put_strs(json, "required", &required);
    for (size_t i = 0; i < COUNT_OF(NESTING); i++) json_close_object(json);
}

static void put_method(JsonWriter *json, Arena *arena, const Route *route, Str method) {
    const Operation *operation = route->operation;
    Str name = operation ? str_from(operation->name) : str_from(route->path + 1);
    /* Its operation may have another route, and no two may share an id. */
    if (route->kind == ROUTE_COMMAND) name = str_format(arena, "api_%s", name.data);
    json_open_object(json, method.data);
    json_put_str(json, "operationId", str_format(arena, "%s_%s", method.data, name.data));
    json_put_c(json, "summary", operation ? operation->summary : route->summary);
    if (operation) (str_is(method, "post") ? put_body : put_query)(json, arena, route);
    json_open_object(json, "responses");
    json_put_source(json, "200", S("{\"description\":\"The reply\"}"));
    json_put_source(json, "default", S("{\"$ref\":\"#/components/responses/Error\"}"));
    json_close_object(json);
    json_close_object(json);
}

void openapi_write(Arena *arena, const Site *site, const Route *routes, Buf *out) {
    JsonWriter json = {.out = out, .indent = 2};
    json_open_object(&json, NULL);
    json_put_c(&json, "openapi", "3.1.0");
    json_put_source(&json, "info", S("{\"title\":\"winnow\",\"version\":\"" WINNOW_VERSION "\"}"));
    json_open_object(&json, "paths");
    for (const Route *route = routes; route->path; route++) {
        json_open_object(&json, route->path);
        for (Str rest = str_from(route->methods), method; str_next(&rest, ' ', &method);)
            put_method(&json, arena, route, str_lower(arena, method));
        json_close_object(&json);
    }
    json_close_object(&json);
    json_open_object(&json, "components");
    json_put_source(&json, "responses", S("{\"Error\":" ERROR_RESPONSE "}"));
    json_put_source(&json, "securitySchemes", S("{\"token\":{\"type\":\"http\",\"scheme\":\"bearer\"}}"));
    json_close_object(&json);
    if (site->needs_token) json_put_source(&json, "security", S("[{\"token\":[]}]"));
    reply_close_json(&json);
}
