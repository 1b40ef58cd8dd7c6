/* What a command and a server say on their channel.
 *
 * Each message is its length in four bytes, low first, and then a record of base/wire.h. The command sends one
 * question. The server sends notes: some of progress, and then the outcome. To decline, it hangs up. */
#ifndef FRONT_CHANNEL_MESSAGES_H
#define FRONT_CHANNEL_MESSAGES_H

#include "ops/operation.h"
#include "os/file.h"

/* Both ends must be this same file, with the same home folder: all else that differs is in the question. */
Str message_identity(Arena *arena);

typedef struct {
    Str identity;
    Str folder;          /* the command's working directory */
    StrList environment; /* "NAME=value" */
    Request request;     /* its operation, values, `json` and `data_dir` */
} Question;

void question_encode(const Question *question, Buf *out);
/* `out` points into `bytes` and `arena`. False unless it is what a command line could have made. */
bool question_decode(Arena *arena, Str bytes, Question *out);

typedef enum { NOTE_WORKING, NOTE_REPLY, NOTE_ERROR, NOTE_KINDS } NoteKind;

typedef struct {
    NoteKind kind;
    Str text;    /* the stage of the work, or none; the reply's body; or the error's message */
    size_t done; /* of the stage */
    size_t total;
    ErrorKind error;
    bool gate_failed; /* the rest are as in Reply */
    bool failed;
    bool verbatim;
    Str failure;
} Note;

void note_encode(const Note *note, Buf *out);
/* `out` points into `bytes`. */
bool note_decode(Str bytes, Note *out);

/* Each gives up after `patience_ms`, and on a message over `limit` bytes. */
bool message_send(File line, Str bytes, size_t limit, int64_t patience_ms);
bool message_receive(File line, Buf *out, size_t limit, int64_t patience_ms);

#endif
