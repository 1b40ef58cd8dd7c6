/* Runs a fuzzer's saved cases once each, with any compiler and without libFuzzer. */
#include <stdio.h>

#include "fuzz.h"
#include "os/fs.h"

int main(int argc, char **argv) {
    bool tried[256] = {0};
    for (int i = 1; i < argc; i++) {
        Arena arena = {0};
        Str bytes;
        Error err;
        require_ok(fs_read(&arena, str_from(argv[i]), SIZE_MAX / 2, &bytes, &err), err);
        fprintf(stderr, "%s\n", argv[i]);
        require(LLVMFuzzerTestOneInput((const uint8_t *)bytes.data, bytes.len) == 0);
        tried[(uint8_t)bytes.data[0]] = true;
        arena_free(&arena);
    }
    for (const FuzzPart *part = FUZZ_PARTS; part->letter; part++)
        require_of(tried[(uint8_t)part->letter], ((Str){&part->letter, 1}));
    return 0;
}
