/* Zstandard at a fast setting, with a checksum. A Compressor belongs to one thread at a time, and is ready when zeroed.
 */
#ifndef BASE_COMPRESS_H
#define BASE_COMPRESS_H

#include "base/str.h"

typedef struct {
    struct ZSTD_CCtx_s *packer;
    struct ZSTD_DCtx_s *unpacker;
} Compressor;

void compressor_free(Compressor *compressor);

/* Both results live in `arena`, and are empty on failure: for unpacking, when the bytes are damaged or claim to hold
 * more than `limit`. */
Str compressor_pack(Compressor *compressor, Arena *arena, Str bytes);
Str compressor_unpack(Compressor *compressor, Arena *arena, Str bytes, size_t limit);

#endif
