#include "tokens/file.h"

#include <inttypes.h>

#include "base/hash/hash.h"
#include "base/json/json.h"
#include "base/limits.h"
#include "base/text/utf8.h"
#include "os/charsets.h"
#include "os/fs.h"
#include "tokens/tokenizer.h"

typedef struct {
    Arena *arena;
    Arena scratch;
    Str path;
    Error *err;
    Tokenizer *tokenizer;
} Loader;

static bool refuse(const Loader *loader, const char *what, Str name) {
    return error_set(loader->err, ERROR_INPUT, "%.*s: %s '%.*s' is not supported; only byte-level BPE tokenizers are",
                     STR_ARG(loader->path), what, STR_ARG(name));
}

static Str text_of(Loader *loader, const Json *object, const char *key) {
    return json_text(&loader->scratch, json_get(object, key));
}

static bool is_set(const Json *object, const char *key) {
    const Json *value = json_get(object, key);
    return value && value->type != JSON_NULL && !str_among(json_source(value), "false \"\" 0 0.0");
}

#define CONTRACTIONS "(?i:'s|'t|'re|'ve|'m|'ll|'d)"
#define LEAD "[^\\r\\n\\p{L}\\p{N}]?"
#define UPPER "[\\p{Lu}\\p{Lt}\\p{Lm}\\p{Lo}\\p{M}]"
#define LOWER "[\\p{Ll}\\p{Lm}\\p{Lo}\\p{M}]"
#define SPACES "\\s*[\\r\\n]+|\\s+(?!\\S)|\\s+"
#define CL100K_PATTERN(digits) CONTRACTIONS "|" LEAD "\\p{L}+|" digits "| ?[^\\s\\p{L}\\p{N}]+[\\r\\n]*|" SPACES
#define O200K_PATTERN(ending, digits)                                              \
    LEAD UPPER "*" LOWER "+" ending "|" LEAD UPPER "+" LOWER "*" ending "|" digits \
               "| ?[^\\s\\p{L}\\p{N}]+[\\r\\n/]*|" SPACES

static const struct {
    const char *pattern;
    SplitRules rules;
} PATTERNS[] = {
    {CL100K_PATTERN("\\p{N}{1,3}"), {.family = SPLIT_CL100K, .digits_max = 3}},
    {CL100K_PATTERN("\\p{N}"), {.family = SPLIT_CL100K, .digits_max = 1}},
    {CONTRACTIONS "|" LEAD "[\\p{L}\\p{M}]+|\\p{N}| ?[^\\s\\p{L}\\p{M}\\p{N}]+[\\r\\n]*|" SPACES,
     {.family = SPLIT_CL100K, .digits_max = 1, .marks_in_words = true}},
    {O200K_PATTERN(CONTRACTIONS "?", "\\p{N}{1,3}"), {.family = SPLIT_O200K, .digits_max = 3, .contractions = true}},
    {O200K_PATTERN("", "\\p{N}"), {.family = SPLIT_O200K, .digits_max = 1}},
};

static bool read_pattern(Loader *loader, const Json *step) {
    Str pattern = text_of(loader, json_get(step, "pattern"), "Regex");
    Str behavior = text_of(loader, step, "behavior");
    /* Every character is in some match, so keeping only the matches is the same. */
    if (!str_is(behavior, is_set(step, "invert") ? "Removed" : "Isolated")) {
        return refuse(loader, "the split behavior", behavior);
    }
    for (size_t i = 0; i < COUNT_OF(PATTERNS); i++) {
        if (!str_is(pattern, PATTERNS[i].pattern)) continue;
        loader->tokenizer->split = PATTERNS[i].rules;
        return true;
    }
    return error_set(loader->err, ERROR_INPUT, "%.*s: the split pattern '%.*s' is not one that winnow knows",
                     STR_ARG(loader->path), STR_ARG(pattern));
}

/* ByteLevel with its own pattern, perhaps after Digits; or Split, then ByteLevel without one. */
static bool read_pre_tokenizer(Loader *loader, const Json *whole) {
    const Json *steps = json_get(whole, "pretokenizers");
    const Json *first = json_is(steps, JSON_ARRAY) ? json_first(steps) : whole;
    const Json *last = first;
    JSON_EACH (step, steps) last = step;
    Str first_type = text_of(loader, first, "type");
    Str last_type = text_of(loader, last, "type");
    if (!str_is(last_type, "ByteLevel"))
        return refuse(loader, "the pre-tokenizer", last_type.len ? last_type : S("none"));
    if (is_set(last, "add_prefix_space")) return refuse(loader, "the setting", S("add_prefix_space"));
    if (json_count(steps) > 2) return refuse(loader, "more than one step such as", first_type);
    bool has_own_pattern = !json_is(json_get(last, "use_regex"), JSON_FALSE);
    if (!has_own_pattern && str_is(first_type, "Split")) return read_pattern(loader, first);
    bool digits_apart = str_is(first_type, "Digits") && is_set(first, "individual_digits");
    if (!has_own_pattern || (first != last && !digits_apart)) return refuse(loader, "this use of", first_type);
    loader->tokenizer->split =
        (SplitRules){.family = SPLIT_GPT2, .digits_max = digits_apart ? 1 : SIZE_MAX, .digits_apart = digits_apart};
    return true;
}

static bool read_normalizer(Loader *loader, const Json *normalizer) {
    Str type = text_of(loader, normalizer, "type");
    if (str_is(type, "Sequence")) {
        JSON_EACH (step, json_get(normalizer, "normalizers")) {
            if (!read_normalizer(loader, step)) return false;
        }
        return true;
    }
    loader->tokenizer->composes |= str_is(type, "NFC");
    return !type.len || str_is(type, "NFC") || refuse(loader, "the normalizer", type);
}

/* These files spell a printable byte as itself, and the 68 others as U+0100 onwards. False for any other character. */
static bool add_bytes(Buf *out, Str spelled) {
    enum { FIRST_STAND_IN = 0x100, LOW_COUNT = 33, MIDDLE_COUNT = 34, DELETE = 0x7F, SOFT_HYPHEN = 0xAD };
    uint32_t c;
    for (size_t at = 0, len; (len = utf8_decode(spelled, at, &c)); at += len) {
        if (c >= FIRST_STAND_IN) {
            c -= FIRST_STAND_IN;
            if (c > LOW_COUNT + MIDDLE_COUNT) return false;
            if (c >= LOW_COUNT) c = c == LOW_COUNT + MIDDLE_COUNT ? SOFT_HYPHEN : c - LOW_COUNT + DELETE;
        } else if (c <= ' ' || (c >= DELETE && c < DELETE + MIDDLE_COUNT) || c == SOFT_HYPHEN) {
            return false;
        }
        buf_add_char(out, (char)c);
    }
    return true;
}

static bool read_vocabulary(Loader *loader, const Json *vocab) {
    size_t count = json_is(vocab, JSON_OBJECT) ? json_count(vocab) : 0;
    if (!count || count > VOCABULARY_TOKENS_MAX) {
        return error_set(loader->err, ERROR_INPUT, "%.*s: model.vocab must hold 1 to %d tokens", STR_ARG(loader->path),
                         VOCABULARY_TOKENS_MAX);
    }
    StrList tokens = {0};
    Buf bytes = {0};
    JSON_EACH (key, vocab) {
        bytes.len = 0;
        if (add_bytes(&bytes, json_text(&loader->scratch, key))) {
            vec_push(&loader->scratch, &tokens, str_copy(&loader->scratch, buf_str(&bytes)));
        }
    }
    size_t single_bytes = 0;
    for (size_t i = 0; i < tokens.count; i++) single_bytes += tokens.items[i].len == 1;
    loader->tokenizer->lacks_bytes = single_bytes <= UINT8_MAX;
    bytes.len = 0;
    vocabulary_build(&tokens, &bytes);
    loader->tokenizer->vocabulary = memcpy(arena_array(loader->arena, bytes.len, 1), bytes.data, bytes.len);
    buf_free(&bytes);
    return true;
}

/* A merge is "left right", or [left, right]. */
static uint32_t merged_token(Loader *loader, const Json *merge, Buf *bytes, size_t *left_len) {
    Str right = json_text(&loader->scratch, merge);
    Str left = S("");
    if (merge->type == JSON_ARRAY && merge->span == 3) {
        left = json_text(&loader->scratch, merge + 1);
        right = json_text(&loader->scratch, merge + 2);
    } else {
        str_next(&right, ' ', &left);
    }
    bytes->len = 0;
    if (!left.len || !right.len || !add_bytes(bytes, left)) return RANK_NONE;
    *left_len = bytes->len;
    return add_bytes(bytes, right) ? vocabulary_rank(loader->tokenizer->vocabulary, buf_str(bytes)) : RANK_NONE;
}

static bool read_merges(Loader *loader, const Json *merges) {
    size_t token_count = loader->tokenizer->vocabulary->token_count;
    MergeRule *rules = ARENA_NEW(loader->arena, MergeRule, json_count(merges));
    uint32_t *first_rule = ARENA_NEW(loader->arena, uint32_t, token_count);
    for (size_t i = 0; i < token_count; i++) first_rule[i] = RANK_NONE;
    uint32_t count = 0;
    Buf bytes = {0};
    bool ok = json_is(merges, JSON_ARRAY);
    JSON_EACH (merge, merges) {
        size_t left_len = 0;
        uint32_t token = merged_token(loader, merge, &bytes, &left_len);
        ok = ok && token != RANK_NONE && count < MERGE_RULES_MAX;
        if (!ok) break;
        rules[count] = (MergeRule){(uint32_t)left_len, first_rule[token]};
        first_rule[token] = count++;
    }
    buf_free(&bytes);
    loader->tokenizer->rules = rules;
    loader->tokenizer->first_rule = first_rule;
    return ok ||
           error_set(loader->err, ERROR_INPUT, "%.*s: model.merges[%" PRIu32 "] does not join two parts into a token",
                     STR_ARG(loader->path), count);
}

static bool read_added_tokens(Loader *loader, const Json *list) {
    AddedTokens *added = ARENA_NEW(loader->arena, AddedTokens, 1);
    JSON_EACH (entry, list) {
        Str text = str_copy(loader->arena, text_of(loader, entry, "content"));
        if (is_set(entry, "single_word")) return refuse(loader, "single_word on the added token", text);
        if (!text.len) continue;
        added->starts[(uint8_t)text.data[0]] = true;
        vec_push(loader->arena, &added->tokens, (AddedToken){text, is_set(entry, "lstrip"), is_set(entry, "rstrip")});
    }
    loader->tokenizer->added = added;
    return true;
}

static bool read_tokenizer(Loader *loader, const Json *root) {
    static const char *const UNSUPPORTED[] = {"byte_fallback", "dropout", "continuing_subword_prefix",
                                              "end_of_word_suffix"};
    const Json *model = json_get(root, "model");
    Str type = text_of(loader, model, "type");
    if (!model)
        return error_set(loader->err, ERROR_INPUT, "%.*s is not a tokenizer.json: it has no model",
                         STR_ARG(loader->path));
    /* Old files leave the type out. */
    if (!type.len && json_get(model, "merges")) type = S("BPE");
    if (!type.len) type = json_is(json_get(model, "vocab"), JSON_ARRAY) ? S("Unigram") : S("WordPiece");
    if (!str_is(type, "BPE")) return refuse(loader, "the model type", type);
    for (size_t i = 0; i < COUNT_OF(UNSUPPORTED); i++) {
        if (is_set(model, UNSUPPORTED[i])) return refuse(loader, "BPE with", str_from(UNSUPPORTED[i]));
    }
    loader->tokenizer->always_merges = !is_set(model, "ignore_merges");
    return read_pre_tokenizer(loader, json_get(root, "pre_tokenizer")) &&
           read_normalizer(loader, json_get(root, "normalizer")) &&
           read_added_tokens(loader, json_get(root, "added_tokens")) &&
           read_vocabulary(loader, json_get(model, "vocab")) && read_merges(loader, json_get(model, "merges")) &&
           (!loader->tokenizer->lacks_bytes || !is_set(model, "unk_token") ||
            refuse(loader, "BPE that needs an", S("unk_token")));
}

bool tokenizer_load(Arena *arena, Str path, const Tokenizer **out, Error *err) {
    Loader loader = {.arena = arena, .path = path, .err = err, .tokenizer = ARENA_NEW(arena, Tokenizer, 1)};
    Str bytes;
    const Json *root;
    bool ok = fs_read(&loader.scratch, path, LIMIT_TOKENIZER_BYTES, &bytes, err) &&
              json_parse(&loader.scratch, path, text_decode(&loader.scratch, bytes).text, &root, err) &&
              read_tokenizer(&loader, root);
    if (ok) loader.tokenizer->name = str_format(arena, "file-%016" PRIx64, hash64(bytes)).data;
    *out = loader.tokenizer;
    arena_free(&loader.scratch);
    return ok;
}
