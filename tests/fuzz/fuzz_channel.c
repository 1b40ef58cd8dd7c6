/* All that either end of the channel reads: a message's frame, a question, a note, and a server's advert. */
#include <sys/socket.h>

#include "base/text/path.h"
#include "front/channel/messages.h"
#include "fuzz.h"
#include "ops/code/lending.h"
#include "os/advert_text.h"
#include "os/env.h"

enum { STREAM_BYTES_MAX = 4096, MESSAGE_BYTES_MAX = 256, LENGTH_BYTES = 4 };

static Str encoded_question(Arena *arena, const Question *question) {
    Buf bytes = {0};
    question_encode(question, &bytes);
    return buf_finish(&bytes, arena);
}

static void question(Arena *arena, Str input) {
    Question first;
    Question second;
    if (!question_decode(arena, input, &first)) return;
    const Request *request = &first.request;
    require(lending_operation(str_from(request->operation->name)) == request->operation);
    require(path_is_absolute(first.folder) && path_is_absolute(request->data_dir));
    Str again = encoded_question(arena, &first);
    require(question_decode(arena, fuzz_exact(arena, again), &second));
    require_equal(encoded_question(arena, &second), again);

    /* A child gets the settings as they came, and the thread's own come back. */
    Str own_path = env_get(ENV_PATH);
    env_adopt(arena, &first.environment);
    const char **settings = env_for_child(arena, NULL);
    env_adopt(NULL, NULL);
    for (size_t i = 0; i < first.environment.count; i++)
        require_equal(str_from(settings[i]), first.environment.items[i]);
    require(!settings[first.environment.count]);
    require_equal(env_get(ENV_PATH), own_path);
}

static Str encoded_note(Arena *arena, const Note *note) {
    Buf bytes = {0};
    note_encode(note, &bytes);
    return buf_finish(&bytes, arena);
}

static void note(Arena *arena, Str input) {
    Note first;
    Note second;
    if (!note_decode(input, &first)) return;
    Str again = fuzz_exact(arena, encoded_note(arena, &first));
    require(note_decode(again, &second));
    require_equal(encoded_note(arena, &second), again);
    /* So that a reply which was cut short is never printed. */
    require(!note_decode(str_slice(again, 0, again.len - 1), &second));
}

static void stream(Arena *arena, Str input) {
    (void)arena;
    File ends[2];
    Buf message = {0};
    input = str_slice(input, 0, STREAM_BYTES_MAX);
    require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 && file_write(ends[0], input));
    file_close(ends[0]);
    while (message_receive(ends[1], &message, MESSAGE_BYTES_MAX, 0)) {
        require(message.len <= MESSAGE_BYTES_MAX);
        require_equal(buf_str(&message), str_slice(input, LENGTH_BYTES, LENGTH_BYTES + message.len));
        input = str_skip(input, LENGTH_BYTES + message.len);
    }
    file_close(ends[1]);
    buf_free(&message);
}

static void advert(Arena *arena, Str input) {
    Advertised server;
    if (!advert_parse(input, &server)) return;
    require(server.process > 0 && server.handle >= 0);
    Advertised again;
    require(advert_parse(fuzz_exact(arena, advert_text(arena, server)), &again));
    require(again.process == server.process && again.handle == server.handle && again.inode == server.inode);
}

const FuzzPart FUZZ_PARTS[] = {{'q', question}, {'n', note}, {'s', stream}, {'a', advert}, {0}};
