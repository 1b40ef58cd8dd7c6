#include "front/channel/borrow.h"

#include "base/limits.h"
#include "base/text/path.h"
#include "front/channel/messages.h"
#include "ops/code/lending.h"
#include "os/channel.h"
#include "os/clock.h"
#include "os/env.h"

/* A server takes up a question at once. All of them together get this long to do so. */
enum { TAKING_UP_MS = 250 };
/* In place of every deadline, for a command that may not work alone. */
enum { INSISTING_MS = 30000 };

static bool must_borrow(void) { return env_get(ENV_WINNOW_MUST_BORROW).len > 0; }

static bool write_question(const Request *request, Buf *out) {
    Arena *arena = request->arena;
    Question question = {message_identity(arena), fs_absolute(arena, S(".")), .request = *request};
    for (const char **setting = env_for_child(arena, NULL); *setting; setting++)
        vec_push(arena, &question.environment, str_from(*setting));
    question_encode(&question, out);
    return path_is_absolute(question.folder) && out->len <= LIMIT_BORROW_QUESTION_BYTES;
}

/* `*outcome` points into `received`. */
static bool await_outcome(File line, const Request *request, int64_t patience_ms, Buf *received, Note *outcome) {
    while (message_receive(line, received, LIMIT_BORROW_REPLY_BYTES, patience_ms)) {
        if (!note_decode(buf_str(received), outcome)) return false;
        if (outcome->kind != NOTE_WORKING) return true;
        if (outcome->text.len && request->progress)
            progress_report(request->progress, str_c(request->arena, outcome->text), outcome->done, outcome->total);
        patience_ms = must_borrow() ? INSISTING_MS : LIMIT_BORROW_SILENT_MS;
    }
    return false;
}

static bool ask_servers(const Request *request, Str board, Buf *received, Note *outcome) {
    int64_t deadline_ns = clock_steady_ns() + (must_borrow() ? INSISTING_MS : TAKING_UP_MS) * NS_PER_MS;
    Buf question = {0};
    bool is_answered = false;
    for (size_t number = 0; number < LIMIT_LENDERS && !is_answered; number++) {
        int64_t patience_ms = (deadline_ns - clock_steady_ns()) / NS_PER_MS;
        if (patience_ms <= 0) break;
        File line = channel_connect(board, number);
        if (line == FILE_NONE) continue;
        question.len = 0;
        is_answered = write_question(request, &question) &&
                      message_send(line, buf_str(&question), LIMIT_BORROW_QUESTION_BYTES, patience_ms) &&
                      await_outcome(line, request, patience_ms, received, outcome);
        file_close(line);
    }
    buf_free(&question);
    return is_answered;
}

static bool take_outcome(Arena *arena, const Note *outcome, Reply *reply, Error *err) {
    if (outcome->kind == NOTE_ERROR) return error_set(err, outcome->error, "%.*s", STR_ARG(outcome->text));
    buf_add(&reply->body, outcome->text);
    reply->gate_failed = outcome->gate_failed;
    reply->failed = outcome->failed;
    reply->verbatim = outcome->verbatim;
    reply->failure = str_copy(arena, outcome->failure);
    return true;
}

bool borrow_or_run(const Request *request, Reply *reply, Error *err) {
    bool is_lent = lending_operation(str_from(request->operation->name)) == request->operation;
    if (!is_lent) return operation_run(request, reply, err);

    bool is_allowed = !env_get(ENV_WINNOW_NO_BORROW).len && !env_get(ENV_WINNOW_NO_WATCH).len;
    Str board;
    Buf received = {0};
    Note outcome;
    bool is_answered = is_allowed && lending_board(request, &board) && ask_servers(request, board, &received, &outcome);
    bool ok = is_answered && take_outcome(request->arena, &outcome, reply, err);
    buf_free(&received);
    if (is_answered) return ok;
    if (must_borrow()) return error_set(err, ERROR_SYSTEM, "no server answered, and WINNOW_MUST_BORROW is set");
    return operation_run(request, reply, err);
}
