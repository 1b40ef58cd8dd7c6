#include "front/cli/cli.h"

#include "base/text/text.h"
#include "base/version.h"
#include "front/channel/borrow.h"
#include "front/cli/arguments.h"
#include "front/cli/help.h"
#include "front/cli/lode.h"
#include "front/cli/names.h"
#include "front/cli/terminal.h"
#include "os/file.h"
#include "os/fs.h"
#include "os/process/interrupt.h"

static ExitCode report_error(Arena *arena, const Invocation *invocation, const Error *err) {
    Buf out = {0};
    if (invocation->json && !(program_name()->is_lode && err->kind == ERROR_USAGE)) {
        reply_add_json_error(&out, err->message);
    } else {
        buf_add_c(&out, "error: ");
        text_add_printable(&out, str_from(err->message));
        buf_add_char(&out, '\n');
        if (err->kind == ERROR_USAGE) {
            buf_format(&out, "Try '%s --help'.\n", help_command_line(arena, invocation->operation).data);
        }
    }
    file_write(STANDARD_ERROR, buf_str(&out));
    buf_free(&out);
    bool unattended = invocation->operation && invocation->operation->unattended;
    return err->kind == ERROR_USAGE && !unattended ? EXIT_USAGE : EXIT_ERROR;
}

static bool was_interrupted(void *context) {
    (void)context;
    return interrupt_seen();
}

static bool print_reply(const Invocation *invocation, const Reply *reply, Error *err) {
    Buf rendered = {0};
    bool for_a_person = file_is_terminal(STANDARD_OUTPUT);
    if (for_a_person) terminal_render(&rendered, buf_str(&reply->body), !invocation->json && !reply->verbatim);
    /* A reader that has seen enough, such as head, is no error. */
    bool ok = file_write(STANDARD_OUTPUT, buf_str(for_a_person ? &rendered : &reply->body)) || file_reader_has_left() ||
              error_system(err, "write to", S("standard output"));
    buf_free(&rendered);
    return ok;
}

static bool make_reply(Arena *arena, const Invocation *invocation, Reply *reply, Error *err) {
    if (invocation->version && invocation->json) {
        JsonWriter json = reply_open_json(reply);
        json_put_c(&json, "version", WINNOW_VERSION);
        reply_close_json(&json);
    } else if (invocation->version) {
        buf_add_c(&reply->body, "winnow " WINNOW_VERSION "\n");
    } else if (!invocation->operation) {
        help_overview(arena, &reply->body);
    } else if (invocation->help) {
        help_operation(arena, invocation->operation, &reply->body);
    } else {
        ProgressBar bar;
        Request request = invocation->request;
        request.adds_roots = true;
        request.progress = terminal_progress(&bar);
        request.caller = &(Caller){.has_cancelled = was_interrupted};
        if (request.operation->cancellable) interrupt_catch();
        bool ok =
            program_name()->is_lode ? lode_run_command(&request, reply, err) : borrow_or_run(&request, reply, err);
        terminal_clear_progress(&bar);
        return ok;
    }
    return true;
}

/* It cannot wait to see whether any comes: an agent's shell often leaves its input open and silent. */
static void warn_of_unread_input(const Operation *operation) {
    if (operation && operation->is_taken_for_a_filter && file_is_filled_pipe(STANDARD_INPUT))
        file_write(STANDARD_ERROR, S("note: this searched the repository, not what was piped in\n"));
}

static ExitCode exit_code(const Invocation *invocation, const Reply *reply) {
    if (!invocation->operation && !invocation->help && !invocation->version) return EXIT_USAGE;
    if (reply->failed) return EXIT_ERROR;
    return reply->gate_failed ? EXIT_GATE : EXIT_OK;
}

static StrList command_line(Arena *arena, int argc, char **argv) {
    StrList words = {0};
    Str defaults = str_from(program_name()->defaults);
    if (program_name()->command) vec_push(arena, &words, str_from(program_name()->command));
    for (Str word; str_next(&defaults, ' ', &word);) vec_push(arena, &words, word);
    for (int i = 1; i < argc; i++) vec_push(arena, &words, str_from(argv[i]));
    return words;
}

ExitCode cli_main(int argc, char **argv) {
    Arena arena = {0};
    Invocation invocation;
    Reply reply = {0};
    Error err = {0};
    program_name_choose(str_from(argv[0]));
    StrList words = command_line(&arena, argc, argv);
    bool ok = arguments_parse(&arena, &words, &invocation, &err) && make_reply(&arena, &invocation, &reply, &err) &&
              print_reply(&invocation, &reply, &err);
    if (ok) warn_of_unread_input(invocation.operation);
    if (ok && reply.failure.len) ok = error_set(&err, ERROR_INPUT, "%.*s", STR_ARG(reply.failure));
    ExitCode code = ok ? exit_code(&invocation, &reply) : report_error(&arena, &invocation, &err);
    buf_free(&reply.body);
    arena_free(&arena);
    return code;
}
