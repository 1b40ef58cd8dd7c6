/* Text: the quick ways of splitting and counting it against the plain ones, tokenizer files, and its encodings. */
#include "base/json/json_writer.h"
#include "base/text/text.h"
#include "fuzz.h"
#include "os/charsets.h"
#include "tokens/file.h"
#include "tokens/merge.h"
#include "tokens/split.h"

static const SplitRules RULES[] = {
    {.family = SPLIT_O200K, .digits_max = 3, .contractions = true},
    {.family = SPLIT_CL100K, .digits_max = 3, .whole_tail = true},
    {.family = SPLIT_O200K, .digits_max = 1},
    {.family = SPLIT_CL100K, .digits_max = 1, .marks_in_words = true},
    {.family = SPLIT_GPT2, .digits_max = SIZE_MAX},
    {.family = SPLIT_GPT2, .digits_max = 1, .digits_apart = true},
};

typedef void Splitter(const SplitRules *rules, Str text, Pieces *out);

static void add_pieces(Arena *arena, Splitter *splitter, const SplitRules *rules, Str text, StrList *all) {
    Pieces pieces;
    for (; text.len; text = str_skip(text, pieces.bounds[pieces.count])) {
        splitter(rules, text, &pieces);
        require(pieces.count > 0 && pieces.bounds[pieces.count] <= text.len);
        for (size_t i = 0; i < pieces.count; i++) {
            require(pieces.bounds[i] < pieces.bounds[i + 1]);
            vec_push(arena, all, str_slice(text, pieces.bounds[i], pieces.bounds[i + 1]));
        }
    }
}

static void splitting(Arena *arena, Str text) {
    size_t seam = split_seam(text, text.len / 2);
    for (const SplitRules *rules = RULES; rules < RULES + COUNT_OF(RULES); rules++) {
        StrList plain = {0};
        StrList quick = {0};
        add_pieces(arena, split_pieces_portably, rules, text, &plain);
        add_pieces(arena, split_pieces, rules, str_slice(text, 0, seam), &quick);
        add_pieces(arena, split_pieces, rules, str_skip(text, seam), &quick);
        for (size_t i = 0; i < MIN(plain.count, quick.count); i++) require_equal(quick.items[i], plain.items[i]);
        require(plain.count == quick.count);
    }
}

/* With no cache, no batch and no vector instructions. */
static size_t count_plainly(Arena *arena, const Tokenizer *tokenizer, Str text) {
    StrList pieces = {0};
    size_t total = 0;
    add_pieces(arena, split_pieces_portably, &tokenizer->split, text, &pieces);
    for (size_t i = 0; i < pieces.count; i++) {
        bool is_token = vocabulary_rank(tokenizer->vocabulary, pieces.items[i]) != RANK_NONE;
        total += is_token ? 1 : merge_count_long(tokenizer, pieces.items[i]);
    }
    return total;
}

static void check_counter(const Tokenizer *tokenizer, Str text, size_t total) {
    TokenCounter counter = token_counter_new(tokenizer, 0);
    size_t len;
    require(token_counter_count(&counter, text) == total);
    require(token_counter_count_up_to(&counter, text, total) == total);
    require(!total || token_counter_count_up_to(&counter, text, total - 1) >= total);
    size_t start = token_counter_count_start(&counter, str_slice(text, 0, text.len / 2), &len);
    require(start + token_counter_count(&counter, str_skip(text, len)) == total);
    size_t line_end = str_find_char(text, '\n');
    require(line_end == STR_NONE || token_counter_count_after_line(&counter, text, total) ==
                                        token_counter_count(&counter, str_skip(text, line_end + 1)));
    token_counter_free(&counter);
}

static void counting(Arena *arena, Str text) {
    const Tokenizer *tokenizer = text.len % 2 ? tokenizer_o200k() : tokenizer_cl100k();
    size_t total = count_plainly(arena, tokenizer, text);
    require(tokens_count(tokenizer, text) == total);
    check_counter(tokenizer, text, total);
}

static void tokenizer_file(Arena *arena, Str input) {
    Str path = fuzz_file("tokenizer.json", fuzz_take(arena, &input));
    const Tokenizer *tokenizer;
    Error err;
    if (tokenizer_load(arena, path, &tokenizer, &err)) {
        check_counter(tokenizer, input, tokens_count(tokenizer, input));
    } else {
        require_named(err, path);
    }
}

static void require_no_control(Str text) {
    require_of(fuzz_is_utf8(text), text);
    for (size_t i = 0; i < text.len; i++) require_of((uint8_t)text.data[i] >= ' ' || text.data[i] == '\t', text);
}

static void encodings(Arena *arena, Str bytes) {
    Str text = text_decode(arena, bytes).text;
    Buf out = {0};
    require_of(fuzz_is_utf8(text), text);
    text_add_one_line(&out, bytes);
    require_no_control(buf_finish(&out, arena));
    json_add_quoted(&out, bytes);
    Str quoted = buf_finish(&out, arena);
    require_no_control(quoted);
    Str back = json_text(arena, fuzz_require_json(arena, quoted));
    if (fuzz_is_utf8(bytes)) require_equal(back, bytes);
}

const FuzzPart FUZZ_PARTS[] = {{'s', splitting}, {'c', counting}, {'f', tokenizer_file}, {'e', encodings}, {0}};
