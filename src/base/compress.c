#include "base/compress.h"

#include <zstd.h>

enum { LEVEL = 1 };

void compressor_free(Compressor *compressor) {
    ZSTD_freeCCtx(compressor->packer);
    ZSTD_freeDCtx(compressor->unpacker);
    *compressor = (Compressor){0};
}

Str compressor_pack(Compressor *compressor, Arena *arena, Str bytes) {
    if (!compressor->packer) compressor->packer = ZSTD_createCCtx();
    if (!compressor->packer) return S("");
    ZSTD_CCtx_setParameter(compressor->packer, ZSTD_c_compressionLevel, LEVEL);
    ZSTD_CCtx_setParameter(compressor->packer, ZSTD_c_checksumFlag, 1);
    size_t room = ZSTD_compressBound(bytes.len);
    char *packed = arena_bytes(arena, room);
    size_t len = ZSTD_compress2(compressor->packer, packed, room, bytes.data, bytes.len);
    return ZSTD_isError(len) ? S("") : (Str){packed, len};
}

Str compressor_unpack(Compressor *compressor, Arena *arena, Str bytes, size_t limit) {
    unsigned long long size = ZSTD_getFrameContentSize(bytes.data, bytes.len);
    if (size > limit) return S("");
    if (!compressor->unpacker) compressor->unpacker = ZSTD_createDCtx();
    if (!compressor->unpacker) return S("");
    char *plain = arena_bytes(arena, (size_t)size);
    size_t len = ZSTD_decompressDCtx(compressor->unpacker, plain, (size_t)size, bytes.data, bytes.len);
    return ZSTD_isError(len) ? S("") : (Str){plain, len};
}
