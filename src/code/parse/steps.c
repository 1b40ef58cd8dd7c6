#include "code/parse/steps.h"

#include "base/buf.h"

#define CALL S("()")
#define LIST_OF S("[]")
#define ITEM_OF S("[*]")
#define UNWRAP S("[?]")

static bool ends_name(char c) { return c == '.' || c == ':' || c == '(' || c == '[' || c == '\0'; }

Str expression_first_name(Str expression) {
    size_t end = 0;
    while (end < expression.len && !ends_name(expression.data[end])) end++;
    return str_slice(expression, 0, end);
}

Str expression_last_name(Str expression) {
    while (str_ends(expression, CALL)) expression.len -= CALL.len;
    size_t start = expression.len;
    while (start && expression.data[start - 1] != '.' && expression.data[start - 1] != ':') start--;
    return str_skip(expression, start);
}

static Step take_name(Str *rest) {
    Step step = step_named(expression_first_name(*rest));
    *rest = str_skip(*rest, step.name.len);
    step.is_called = !rest->len || rest->data[0] == '(';
    step.is_scope = str_starts(*rest, S(":"));
    return step;
}

static StepKind kind_of_first(Str name) {
    if (str_equal(name, EXPRESSION_SELF)) return STEP_SELF;
    if (str_equal(name, EXPRESSION_SUPER)) return STEP_SUPER;
    if (str_equal(name, EXPRESSION_BUILTIN)) return STEP_BUILTIN;
    if (str_equal(name, EXPRESSION_UNKNOWN) || !name.len) return STEP_UNKNOWN;
    return STEP_NAME;
}

Step step_take_first(Str *rest) {
    Step step = take_name(rest);
    step.kind = kind_of_first(step.name);
    return step;
}

static Step take_mark(Str *rest, Str mark, StepKind kind) {
    *rest = str_skip(*rest, mark.len);
    return (Step){kind, .name = S("")};
}

Step step_take_later(Str *rest) {
    if (str_starts(*rest, CALL)) return take_mark(rest, CALL, STEP_CALL);
    if (str_starts(*rest, LIST_OF)) return take_mark(rest, LIST_OF, STEP_LIST_OF);
    if (str_starts(*rest, UNWRAP)) return take_mark(rest, UNWRAP, STEP_UNWRAP);
    if (str_starts(*rest, S("["))) return take_mark(rest, ITEM_OF, STEP_ITEM_OF);
    *rest = str_skip(*rest, strlen("."));
    return take_name(rest);
}

bool expression_is_nameless(Str expression) {
    return str_equal(expression, EXPRESSION_UNKNOWN) || str_equal(expression, EXPRESSION_BUILTIN);
}

bool expression_ends_in_result(Str expression) { return str_ends(expression, CALL) || str_ends(expression, S("]")); }

bool expression_is_path(Str expression) {
    return kind_of_first(expression_first_name(expression)) == STEP_NAME && !str_contains(expression, CALL);
}

Str expression_as_written(Arena *arena, Str path) {
    Buf out = {0};
    for (Str part; str_next(&path, ':', &part);) buf_format(&out, "%s%.*s", out.len ? "::" : "", STR_ARG(part));
    return buf_finish(&out, arena);
}

Str expression_then(Arena *arena, Str expression, StepKind kind) {
    Str mark = CALL;
    if (kind == STEP_LIST_OF) mark = LIST_OF;
    if (kind == STEP_ITEM_OF) mark = ITEM_OF;
    return str_splice(arena, expression, expression.len, expression.len, mark);
}
