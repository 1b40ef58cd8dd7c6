#include "ops/hints.h"

const char *hint_parameter(const Request *request, const char *name) {
    if (request->is_tool_call) return name;
    Str flag = str_format(request->arena, "--%s", name);
    return str_replace_char(request->arena, flag, '_', '-').data;
}

const char *hint_setting(const Request *request, const char *name, size_t value) {
    char joiner = request->is_tool_call ? '=' : ' ';
    return str_format(request->arena, "%s%c%zu", hint_parameter(request, name), joiner, value).data;
}

const char *hint_operation(const Request *request, const char *name) {
    if (request->is_tool_call) return name;
    return str_format(request->arena, "winnow %s", name).data;
}
