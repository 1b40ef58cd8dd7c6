#include "data/stream/input.h"

#include <stdlib.h>
#include <zlib.h>

enum { PACKED_STEP = 64 << 10, MEGABYTE_BITS = 20, WITH_GZIP_HEADER = 16 };

struct Inflater {
    z_stream zlib;
    bool is_between_members; /* a gzip file may be several, end to end */
    char packed[PACKED_STEP];
};

bool onlooker_tell(Onlooker onlooker, Str name, uint64_t done, uint64_t total, Error *err) {
    progress_report(onlooker.progress, "reading MB", MIN(done, total) >> MEGABYTE_BITS, total >> MEGABYTE_BITS);
    return !stop_is_wanted(onlooker.stop) || error_set(err, ERROR_LIMIT, "reading %.*s was stopped", STR_ARG(name));
}

void input_close(Input *input) {
    if (input->inflater) inflateEnd(&input->inflater->zlib);
    free(input->inflater);
    input->inflater = NULL;
}

static bool read_plain(Input *input, char *into, size_t most, size_t *got, Error *err) {
    bool ok = spool_read(input->spool, input->offset, into, most, got, err);
    input->offset += *got;
    return ok;
}

static bool fail_to_inflate(const Input *input, const char *cause, Error *err) {
    uint64_t at = input->offset - input->inflater->zlib.avail_in;
    return error_set(err, ERROR_INPUT, "%.*s: the gzip data is damaged at byte %zu: %s", STR_ARG(input->spool->name),
                     (size_t)at, cause);
}

static bool read_gzip(Input *input, char *into, size_t most, size_t *got, Error *err) {
    if (!input->inflater) {
        input->inflater = memory_zeroed(1, sizeof(Inflater));
        if (inflateInit2(&input->inflater->zlib, MAX_WBITS + WITH_GZIP_HEADER) != Z_OK) memory_checked(NULL);
    }
    Inflater *inflater = input->inflater;
    z_stream *zlib = &inflater->zlib;
    zlib->next_out = (Bytef *)into;
    zlib->avail_out = (uInt)most;
    while (zlib->avail_out) {
        if (!zlib->avail_in) {
            size_t packed;
            if (!read_plain(input, inflater->packed, PACKED_STEP, &packed, err)) return false;
            if (!packed && inflater->is_between_members) break;
            zlib->next_in = (Bytef *)inflater->packed;
            zlib->avail_in = (uInt)packed;
        }
        /* Some writers pad the file with zeros. */
        if (inflater->is_between_members && !*zlib->next_in) {
            zlib->next_in++;
            zlib->avail_in--;
            continue;
        }
        int status = inflate(zlib, Z_NO_FLUSH);
        inflater->is_between_members = status == Z_STREAM_END;
        if (status == Z_STREAM_END) {
            inflateReset(zlib);
        } else if (status != Z_OK) {
            return fail_to_inflate(input, zlib->msg ? zlib->msg : "the file ends too early", err);
        }
    }
    *got = most - zlib->avail_out;
    return true;
}

bool input_read(Input *input, size_t most, Buf *out, Error *err) {
    size_t got = 0;
    char *into = buf_reserve(out, most);
    bool ok = input->is_gzip ? read_gzip(input, into, most, &got, err) : read_plain(input, into, most, &got, err);
    out->len += got;
    return ok && onlooker_tell(input->onlooker, input->spool->name, input->offset, input->spool->size, err);
}
