#include "data/encodings/paths.h"

ObjectWriter object_open(Buf *out) {
    buf_add_char(out, '{');
    return (ObjectWriter){.out = out};
}

void object_add_key(ObjectWriter *writer, KeyPath path) {
    KeyPath last = writer->last;
    size_t shared = 0;
    while (shared + 1 < MIN(last.count, path.count) && str_equal(last.items[shared], path.items[shared])) shared++;
    for (size_t i = shared + 1; i < last.count; i++) buf_add_char(writer->out, '}');
    if (last.count) buf_add_char(writer->out, ',');
    for (size_t i = shared; i < path.count; i++) {
        if (i > shared) buf_add_char(writer->out, '{');
        buf_add(writer->out, path.items[i]);
        buf_add_char(writer->out, ':');
    }
    writer->last = path;
}

void object_close(ObjectWriter *writer) {
    for (size_t i = 0; i < MAX(writer->last.count, 1); i++) buf_add_char(writer->out, '}');
}
