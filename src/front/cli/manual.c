/* The `manual` command: the man page, in roff, made from the operations' declarations. */
#include "base/version.h"
#include "front/cli/commands.h"
#include "front/cli/help.h"

static const struct {
    const char *names;
    const char *meaning;
} VARIABLES[] = {
    {"WINNOW_DATA_DIR, XDG_DATA_HOME", "Where indexes, sidecars and runs are kept; see --data-dir"},
    {"WINNOW_TOKEN", "The secret that serve requires of each request, as a bearer token"},
    {"WINNOW_NO_BORROW", "1 keeps commands from getting their answers from a running mcp or serve"},
    {"WINNOW_MUST_BORROW", "1 makes a code command fail when no running server answers it"},
    {"WINNOW_NO_WARM_UP", "1 keeps mcp and serve from indexing their project before the first question"},
    {"WINNOW_NO_WATCH", "1 makes mcp and serve check every file on every query"},
    {"NO_COLOR", "Any value turns colour off"},
    {"CLAUDE_CONFIG_DIR, CODEX_HOME", "Where those hosts keep their settings and transcripts"},
    {"ANTHROPIC_MODEL, CLAUDE_CODE_DISABLE_1M_CONTEXT, SLASH_COMMAND_TOOL_CHAR_BUDGET",
     "Size the menu of --host claude-code, as they do Claude Code's"},
    {"CONTEXT_CONTROL_BASE_URL, CONTEXT_CONTROL_MODEL, CONTEXT_CONTROL_API_KEY", "The model that the bench asks"},
    {"SSL_CERT_FILE", "Private certificate authorities for that model's address"},
    {"CONTEXT_SELECTOR_MODEL", "The model whose tokens the hook counts"},
    {"CONTEXT_OPTIMIZER_*", "The hook's settings, listed in hook.md, and the tokenizer's, in tokens.md"},
};

/* One line of text that roff leaves as it is, so that a flag or a quote can be copied from the page. */
static void add_text(Buf *out, const char *font, Str text) {
    buf_format(out, "\\f%s", font);
    for (size_t i = 0; i < text.len; i++) {
        static const char SPECIAL[] = "\\-'`^~";
        static const char *const ESCAPES[] = {"\\e", "\\-", "\\(aq", "\\(ga", "\\(ha", "\\(ti"};
        const char *special = strchr(SPECIAL, text.data[i]);
        buf_add(out, special ? str_from(ESCAPES[special - SPECIAL]) : str_slice(text, i, i + 1));
    }
    buf_add_c(out, "\\fR\n");
}

static void add_item(Buf *out, Str label, Str text) {
    buf_add_c(out, ".TP\n");
    add_text(out, "B", label);
    add_text(out, "R", text);
}

static void add_params(Arena *arena, Buf *out, const Operation *operation, const Param *params) {
    for (const Param *param = params; param->name; param++)
        add_item(out, help_label(arena, operation, param), help_description(arena, operation, param));
}

static void add_command(Arena *arena, Buf *out, const Operation *operation) {
    buf_add_c(out, ".SS\n");
    add_text(out, "B", help_usage(arena, operation));
    add_text(out, "R", str_format(arena, "%s.", operation->summary));
    for (Str rest = str_from(operation->details), paragraph; str_next_line(&rest, &paragraph);) {
        buf_add_c(out, ".PP\n");
        add_text(out, "R", paragraph);
    }
    add_params(arena, out, operation, operation->params);
    if (!operation->examples) return;
    buf_add_c(out, ".PP\nExamples:\n.RS\n.EX\n");
    for (Str rest = str_from(operation->examples), line; str_next_line(&rest, &line);) add_text(out, "R", line);
    buf_add_c(out, ".EE\n.RE\n");
}

static bool run_manual(const Request *request, Reply *reply, Error *err) {
    Arena *arena = request->arena;
    Buf *out = &reply->body;
    if (request->json) return error_set(err, ERROR_USAGE, "the manual has no JSON form");
    buf_add_c(out, ".TH WINNOW 1 \"\" \"winnow " WINNOW_VERSION "\"\n.nh\n.ad l\n"
                   ".SH NAME\nwinnow \\- " HELP_PURPOSE "\n"
                   ".SH SYNOPSIS\n.B winnow\nCOMMAND [FLAGS]\n"
                   ".SH OPTIONS\nFlags go before or after the command. Every command takes these:\n");
    add_params(arena, out, NULL, help_common_params());
    add_item(out, S("-h, --help"), S("Show help; after a command, that command's"));
    add_item(out, S("-V, --version"), S("Show the version"));
    for (const OperationGroup *const *group = command_groups(arena); *group; group++) {
        buf_add_c(out, ".SH ");
        for (const char *c = (*group)->title; *c; c++)
            buf_add_char(out, (char)(ascii_is_lower(*c) ? *c - 'a' + 'A' : *c));
        buf_add_char(out, '\n');
        for (const Operation *const *command = (*group)->operations; *command; command++)
            add_command(arena, out, *command);
    }
    buf_add_c(out, ".SH ENVIRONMENT\n");
    for (size_t i = 0; i < COUNT_OF(VARIABLES); i++)
        add_item(out, str_from(VARIABLES[i].names), str_from(VARIABLES[i].meaning));
    buf_add_c(out, ".SH EXIT STATUS\n" HELP_EXIT_STATUS "\n"
                   ".SH SEE ALSO\nThe guides in share/doc/winnow, under the prefix that winnow is installed in.\n");
    reply->verbatim = true;
    return true;
}

const Operation COMMAND_MANUAL = {
    .name = "manual",
    .summary = "Print the man page",
    .examples = "winnow manual | man -l -",
    .params = (const Param[]){{0}},
    .run = run_manual,
};
