/* The masker, and the names of files of secrets. */
#include "code/secrets/files.h"
#include "code/secrets/mask.h"
#include "fuzz.h"

static void text(Arena *arena, Str input) {
    Masked masked = mask_secrets(arena, input);
    require(str_count(masked.text, '\n') == str_count(input, '\n'));
    require(!fuzz_is_utf8(input) || fuzz_is_utf8(masked.text));
    require(masked.count ? mask_is_in(masked.text) : str_equal(masked.text, input));
}

/* Whatever surrounds a token, it is hidden. */
static void planted(Arena *arena, Str input) {
    Str body = S("q7Zr2Lm9Xc4Vb8Nn1Kd5"
                 "Hs3Jf6Gt0WyPaEuI");
    if (str_contains(input, body)) return;
    Str before = fuzz_take(arena, &input);
    Str parts[] = {before, S(" ghp_"), body, S(" "), input};
    Str all = fuzz_exact(arena, str_join(arena, &(StrList){parts, COUNT_OF(parts), 0}, ""));
    require_of(!str_contains(mask_secrets(arena, all).text, body), all);
}

static void name(Arena *arena, Str input) {
    Str backup = str_splice(arena, input, input.len, input.len, S("~"));
    bool is_whole_name = input.len && ascii_is_alnum(input.data[input.len - 1]);
    bool may_be_example = str_count(input, '.') > 1;
    if (secret_file_by_name(arena, S(""), input) && is_whole_name && !may_be_example)
        require_of(secret_file_by_name(arena, S(""), backup), input);
}

const FuzzPart FUZZ_PARTS[] = {{'t', text}, {'p', planted}, {'n', name}, {0}};
