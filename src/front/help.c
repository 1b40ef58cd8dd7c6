#include "front/help.h"

#include "front/arguments.h"
#include "front/commands.h"
#include "front/names.h"
#include "ops/code/lode.h"

enum { PAGE_WIDTH = 100, LABEL_WIDTH = 26, COMMAND_WIDTH = 13 };

/* Appends one paragraph whose first line is already `indent` columns in. */
static void add_wrapped(Buf *out, Str text, size_t indent) {
    size_t column = indent;
    for (Str word; str_next(&text, ' ', &word);) {
        if (column > indent && column + 1 + word.len > PAGE_WIDTH) {
            buf_format(out, "\n%*s", (int)indent, "");
            column = indent;
        }
        if (column > indent) {
            buf_add_char(out, ' ');
            column++;
        }
        buf_add(out, word);
        column += word.len;
    }
    buf_add_char(out, '\n');
}

static void add_row(Buf *out, Str label, Str text, int width) {
    buf_format(out, "  %-*.*s", width - 2, STR_ARG(label));
    if ((int)label.len + 3 > width) buf_format(out, "\n%*s", width, "");
    add_wrapped(out, text, (size_t)width);
}

static void add_common_flags(Buf *out) {
    add_row(out, S("--json"), S("Reply in JSON"), LABEL_WIDTH);
    add_row(out, S("--data-dir DIR"),
            program_name()->is_lode
                ? S("Where the indexes are (default: $LODE_DATA_DIR, else $KG_DATA_DIR, else ~/.local/share/lode)")
                : S("Where winnow keeps its files (default: $WINNOW_DATA_DIR, else $XDG_DATA_HOME/winnow, else "
                    "~/.local/share/winnow)"),
            LABEL_WIDTH);
}

void help_overview(Arena *arena, Buf *out) {
    buf_format(out, "winnow decides what gets into an AI agent's context window.\n\nUsage: %s COMMAND [FLAGS]\n",
               program_name()->name);
    for (const OperationGroup *const *group = command_groups(arena); *group; group++) {
        buf_format(out, "\n%s:\n", (*group)->title);
        for (const Operation *const *operation = (*group)->operations; *operation; operation++) {
            add_row(out, str_from((*operation)->name), str_from((*operation)->summary), COMMAND_WIDTH);
        }
    }
    buf_add_c(out, "\nFlags for every command:\n");
    add_common_flags(out);
    add_row(out, S("-h, --help"), S("Show help; after a command, that command's"), LABEL_WIDTH);
    add_row(out, S("-V, --version"), S("Show the version"), LABEL_WIDTH);
    buf_add_c(out, "\nExit status: 0 success (also with no results), 1 error, 2 wrong usage, 3 a check failed.\n");
}

Str help_command_line(Arena *arena, const Operation *operation) {
    const ProgramName *program = program_name();
    return operation && !program->command ? str_format(arena, "%s %s", program->name, operation->name)
                                          : str_from(program->name);
}

static void add_usage(Arena *arena, Buf *out, const Operation *operation) {
    buf_format(out, "Usage: %s", help_command_line(arena, operation).data);
    for (const Param *param = operation->params; param->name; param++) {
        if (!(param->traits & PARAM_POSITIONAL)) continue;
        buf_format(out, param->traits & PARAM_REQUIRED ? " %s%s" : " [%s%s]", param->placeholder,
                   param->traits & PARAM_REPEATED ? "..." : "");
    }
    buf_add_c(out, " [FLAGS]\n\n");
}

static void add_param(Arena *arena, Buf *out, const Operation *operation, const Param *param) {
    Str label = arguments_label(arena, param);
    bool is_flag = !(param->traits & PARAM_POSITIONAL);
    if (is_flag && param->placeholder) label = str_format(arena, "%.*s %s", STR_ARG(label), param->placeholder);
    Buf text = {0};
    buf_add_c(&text, param->help);
    if (param->choices) buf_format(&text, " (one of: %s)", param->choices);
    const char *fallback = program_name()->is_lode ? lode_fallback(operation, param) : param->fallback;
    if (fallback) buf_format(&text, " (default: %s)", fallback);
    if (is_flag && param->traits & PARAM_REPEATED) buf_add_c(&text, " (repeatable)");
    add_row(out, label, buf_finish(&text, arena), LABEL_WIDTH);
}

void help_operation(Arena *arena, const Operation *operation, Buf *out) {
    buf_format(out, "%s\n\n", operation->summary);
    add_usage(arena, out, operation);
    Str details = str_from(operation->details);
    for (Str paragraph; str_next_line(&details, &paragraph);) add_wrapped(out, paragraph, 0);
    if (operation->details) buf_add_char(out, '\n');
    for (const Param *param = operation->params; param->name; param++) add_param(arena, out, operation, param);
    add_common_flags(out);
    Str examples = str_from(operation->examples);
    if (examples.len) buf_add_c(out, "\nExamples:\n");
    for (Str example; str_next_line(&examples, &example);) buf_format(out, "  %.*s\n", STR_ARG(example));
}
