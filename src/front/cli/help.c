#include "front/cli/help.h"

#include "front/cli/arguments.h"
#include "front/cli/commands.h"
#include "front/cli/names.h"
#include "ops/code/lode.h"

enum { PAGE_WIDTH = 100, LABEL_WIDTH = 26, COMMAND_WIDTH = 13, STEP_WIDTH = 23 };

#define JSON_PARAM \
    { "json", PARAM_FLAG, .help = "Reply in JSON; an error is JSON too, on standard error" }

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

const Param *help_common_params(void) {
    static const Param OWN[] = {
        JSON_PARAM,
        {"data_dir", PARAM_PATH, 0, "DIR",
         .help = "Where winnow keeps its files (default: $WINNOW_DATA_DIR, else $XDG_DATA_HOME/winnow, else "
                 "the system's usual place: on Linux, ~/.local/share/winnow)"},
        {0},
    };
    static const Param LODE[] = {
        JSON_PARAM,
        {"data_dir", PARAM_PATH, 0, "DIR",
         .help = "Where the indexes are (default: $LODE_DATA_DIR, else $KG_DATA_DIR, else ~/.local/share/lode)"},
        {0},
    };
    return program_name()->is_lode ? LODE : OWN;
}

Str help_label(Arena *arena, const Operation *operation, const Param *param) {
    Str label = arguments_label(arena, param);
    char letter = operation_letter(operation, param);
    if (letter) label = str_format(arena, "-%c, %.*s", letter, STR_ARG(label));
    bool has_value = !(param->traits & PARAM_POSITIONAL) && param->placeholder;
    return has_value ? str_format(arena, "%.*s %s", STR_ARG(label), param->placeholder) : label;
}

Str help_description(Arena *arena, const Operation *operation, const Param *param) {
    Buf text = {0};
    buf_add_c(&text, param->help);
    if (param->choices) buf_format(&text, " (one of: %s)", param->choices);
    const char *fallback = operation && program_name()->is_lode ? lode_fallback(operation, param) : param->fallback;
    if (fallback) buf_format(&text, " (default: %s)", fallback);
    if (!(param->traits & PARAM_POSITIONAL) && param->traits & PARAM_REPEATED) buf_add_c(&text, " (repeatable)");
    return buf_finish(&text, arena);
}

static void add_params(Arena *arena, Buf *out, const Operation *operation, const Param *params) {
    for (const Param *param = params; param->name; param++)
        add_row(out, help_label(arena, operation, param), help_description(arena, operation, param), LABEL_WIDTH);
}

static void add_first_steps(Buf *out) {
    static const struct {
        const char *command;
        const char *purpose;
    } STEPS[] = {
        {"install", "Hand winnow to your coding agents"},
        {"context \"some words\"", "Find the code for a task"},
        {"grep PATTERN", "Search, as with ripgrep"},
        {"read NAME", "Show a definition, a range or a file"},
        {"select FILE", "Shrink a data file, and lose nothing"},
        {"catalog", "Check the skills that your agent picks from"},
        {"serve", "Do all this in a browser"},
    };
    buf_add_c(out, "\nStart here:\n");
    for (size_t i = 0; i < COUNT_OF(STEPS); i++)
        buf_format(out, "  $ winnow %-*s%s\n", STEP_WIDTH, STEPS[i].command, STEPS[i].purpose);
}

void help_overview(Arena *arena, Buf *out) {
    buf_format(out, "winnow " HELP_PURPOSE ".\n\nUsage: %s COMMAND [FLAGS]\n", program_name()->name);
    if (!program_name()->is_lode) add_first_steps(out);
    for (const OperationGroup *const *group = command_groups(arena); *group; group++) {
        buf_format(out, "\n%s:\n", (*group)->title);
        for (const Operation *const *operation = (*group)->operations; *operation; operation++) {
            add_row(out, str_from((*operation)->name), str_from((*operation)->summary), COMMAND_WIDTH);
        }
    }
    buf_add_c(out, "\nFlags for every command:\n");
    add_params(arena, out, NULL, help_common_params());
    add_row(out, S("-h, --help"), S("Show help; after a command, that command's"), LABEL_WIDTH);
    add_row(out, S("-V, --version"), S("Show the version"), LABEL_WIDTH);
    buf_add_c(out, "\nExit status: " HELP_EXIT_STATUS "\n");
}

Str help_command_line(Arena *arena, const Operation *operation) {
    const ProgramName *program = program_name();
    return operation && !program->command ? str_format(arena, "%s %s", program->name, operation->name)
                                          : str_from(program->name);
}

Str help_usage(Arena *arena, const Operation *operation) {
    Buf out = {0};
    buf_add(&out, help_command_line(arena, operation));
    for (const Param *param = operation->params; param->name; param++) {
        if (!(param->traits & PARAM_POSITIONAL)) continue;
        buf_format(&out, param->traits & PARAM_REQUIRED ? " %s%s" : " [%s%s]", param->placeholder,
                   param->traits & PARAM_REPEATED ? "..." : "");
    }
    buf_add_c(&out, " [FLAGS]");
    return buf_finish(&out, arena);
}

void help_operation(Arena *arena, const Operation *operation, Buf *out) {
    buf_format(out, "%s\n\nUsage: %s\n\n", operation->summary, help_usage(arena, operation).data);
    Str details = str_from(operation->details);
    for (Str paragraph; str_next_line(&details, &paragraph);) add_wrapped(out, paragraph, 0);
    if (operation->details) buf_add_char(out, '\n');
    add_params(arena, out, operation, operation->params);
    add_params(arena, out, NULL, help_common_params());
    Str examples = str_from(operation->examples);
    if (examples.len) buf_add_c(out, "\nExamples:\n");
    for (Str example; str_next_line(&examples, &example);) buf_format(out, "  %.*s\n", STR_ARG(example));
}
