/* What every fuzzer includes. Each is a fuzz_NAME.c that defines FUZZ_PARTS: see docs/maintainers/fuzzing.md. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "base/buf.h"
#include "base/json/json.h"

typedef struct {
    char letter; /* an input's first byte, which picks the part */
    /* `input` is the rest, in a block of its own size. The arena is released after the call. */
    void (*run)(Arena *arena, Str input);
} FuzzPart;

/* Ends with a zeroed entry. */
extern const FuzzPart FUZZ_PARTS[];

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

_Noreturn void fuzz_fail(const char *file, int line, const char *property, Str first, Str second);

#define require(property) require_of(property, S(""))
/* Shows `evidence` on failure. */
#define require_of(property, evidence) \
    ((property) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #property, (evidence), S("")))
#define require_equal(a, b) fuzz_require_equal(__FILE__, __LINE__, #a " equals " #b, (a), (b))
/* A call that must succeed, and a refusal that must name its input. */
#define require_ok(call, err) require_of(call, str_from((err).message))
#define require_named(err, name) \
    require_ok((err).kind != ERROR_NONE && str_contains(str_from((err).message), name), err)

void fuzz_require_equal(const char *file, int line, const char *property, Str a, Str b);

/* A copy with no NUL after it, so that the sanitizer sees any read beyond it. */
Str fuzz_exact(Arena *arena, Str text);
/* Takes the text before the next form feed off `rest`, for a part that has several inputs. */
Str fuzz_take(Arena *arena, Str *rest);
/* Writes a file in the working directory, which is a temporary folder of this process's own. Returns `path`. */
Str fuzz_file(const char *path, Str bytes);
/* The value of text that winnow wrote as JSON. */
const Json *fuzz_require_json(Arena *arena, Str text);
/* Whether any string in `value` could be a path that leads out of the working directory. */
bool fuzz_may_lead_out(Arena *arena, const Json *value);
bool fuzz_is_utf8(Str text);

#endif
