#include "code/secrets/mask.h"

#include "base/buf.h"
#include "base/hash/hash.h"
#include "code/secrets/shapes.h"
#include "os/byte_set.h"
#include "os/thread.h"

#define KEY_KIND "private-key"
#define PASSWORD_KIND "url-password"

enum {
    KEY_LINE_BYTES_MIN = 32, /* of any line of a key but its last */
    KEY_HEADERS_BYTES_MAX = 300,
    KEY_GAP_BYTES_MAX = 100, /* between two of its lines: quotes, escapes and indentation */
    AUTHORITY_BYTES_MAX = 512,
    PASSWORD_BYTES_MIN = 6,
    KIND_BYTES_MAX = 24,
};

typedef struct {
    Arena *arena;
    Str text;
    VEC(Secret) found;
} Search;

static void add(Search *search, Secret secret) { vec_push(search->arena, &search->found, secret); }

static ByteSet alphanumerics;
static ByteSet token_bytes;

static void note_token_bytes(void) {
    for (int byte = 1; byte <= INT8_MAX; byte++) {
        if (ascii_is_alnum((char)byte)) byte_set_add(&alphanumerics, (char)byte);
        if (ascii_is_alnum((char)byte) || strchr(TOKEN_SIGNS, byte)) byte_set_add(&token_bytes, (char)byte);
    }
}

/* The "n" of "\n" and the digits of "%3D" are no part of the word after them. */
static bool starts_word(Str text, size_t at) {
    if (!ascii_is_alnum(text.data[at])) return false;
    if (!at || !ascii_is_alnum(text.data[at - 1])) return true;
    return (at >= 2 && text.data[at - 2] == '\\') || (at >= 3 && text.data[at - 3] == '%');
}

/* A block can tell of a place only if the shortest token from there lies within it. */
enum { PLACES_IN_BLOCK = BYTE_SET_BLOCK - TOKEN_BYTES_MIN + 1 };

/* A bit for each of the first PLACES_IN_BLOCK bytes of `block` at which a token might start. */
static uint64_t find_places(Str block) {
    uint64_t in_token = byte_set_mask(&token_bytes, block);
    /* A bit stays where `known` bytes of a token follow, and each step doubles that, up to TOKEN_BYTES_MIN. */
    uint64_t has_room = in_token;
    for (unsigned known = 1; known < TOKEN_BYTES_MIN; known *= 2)
        has_room &= has_room >> MIN(known, TOKEN_BYTES_MIN - known);
    if (!has_room) return 0;
    uint64_t in_word = byte_set_mask(&alphanumerics, block);
    uint64_t follows_no_word = ~(in_word << 1);
    /* The "\" or "%" that starts_word looks for, two or three bytes back, is no byte of a token. */
    uint64_t may_follow_escape = ~(in_token << 2) | ~(in_token << 3);
    return has_room & in_word & (follows_no_word | may_follow_escape);
}

static void find_tokens(Search *search) {
    static Once once;
    once_run(&once, note_token_bytes);
    Str text = search->text;
    size_t done = 0;
    for (size_t block = 0; block + TOKEN_BYTES_MIN <= text.len; block += PLACES_IN_BLOCK) {
        for (uint64_t places = find_places(str_skip(text, block)); places; places &= places - 1) {
            size_t at = block + (size_t)__builtin_ctzll(places);
            if (at < done || at + TOKEN_BYTES_MIN > text.len || !starts_word(text, at)) continue;
            Secret secret = shapes_find_token(text, at);
            if (secret.kind) add(search, secret);
            done = MAX(done, secret.end);
        }
    }
}

static bool is_base64(char c) { return ascii_is_alnum(c) || c == '+' || c == '/' || c == '='; }

/* Where the base64 at `at` ends. JSON may write a slash as "\/". */
static size_t base64_end(Str text, size_t at) {
    while (at < text.len && (is_base64(text.data[at]) || str_starts(str_skip(text, at), S("\\/")))) at++;
    return at;
}

/* Masks the lines of the key that follows `at`, however they are quoted, and returns where it stopped. Code that only
 * names the first and last line has none. */
static size_t search_key(Search *search, size_t at) {
    Str text = search->text;
    size_t reach = at + KEY_HEADERS_BYTES_MAX;
    bool follows_line = false;
    while (at < MIN(text.len, reach) && !str_starts(str_skip(text, at), S("-----"))) {
        size_t end = base64_end(text, at);
        if (end == at) {
            bool is_escape = text.data[at] == '\\' && at + 1 < text.len && ascii_is_alpha(text.data[at + 1]);
            at += is_escape ? 2 : 1;
            continue;
        }
        bool is_full = end - at >= KEY_LINE_BYTES_MIN;
        /* A lone sign joins two strings, and a lone letter is a string's prefix. */
        bool is_last =
            follows_line && end - at > 1 && str_contains(str_slice(text, end, end + KEY_GAP_BYTES_MAX), S("-----END"));
        if (is_full || is_last) {
            add(search, (Secret){KEY_KIND, at, end});
            follows_line = true;
            reach = end + KEY_GAP_BYTES_MAX;
        }
        at = end;
    }
    return at;
}

static void find_private_keys(Search *search) {
    Str text = search->text;
    Str words = S("PRIVATE KEY");
    for (size_t at = 0, ahead; (ahead = str_find(str_skip(text, at), words)) != STR_NONE;) {
        bool is_end =
            str_contains(str_slice(text, at + ahead - MIN(ahead, strlen("END ENCRYPTED ")), at + ahead), S("END "));
        at += ahead + words.len;
        if (str_starts(str_skip(text, at), S(" BLOCK"))) at += strlen(" BLOCK");
        if (!is_end && str_starts(str_skip(text, at), S("-----"))) at = search_key(search, at + strlen("-----"));
    }
}

/* A variable, a format, or a word such as manuals and tests use. */
static bool stands_for_password(Str user, Str password) {
    if (password.len < PASSWORD_BYTES_MIN || str_equal(user, password)) return true;
    if (password.data[0] == '$' || password.data[0] == '%' || str_contains(password, S("***"))) return true;
    if (str_contains(password, S("xxx")) || str_contains(password, S("XXX"))) return true;
    bool is_words = true;
    for (size_t i = 0; i < password.len; i++)
        is_words &= ascii_is_alpha(password.data[i]) || password.data[i] == '_' || password.data[i] == '-';
    static const char *const WORDS[] = {"pass", "pwd", "secret", "token", "key", "changeme", "example", "test"};
    for (size_t at = 0; is_words && at < password.len; at++) {
        for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
            Str word = str_from(WORDS[i]);
            if (str_equal_caseless(str_slice(password, at, at + word.len), word)) return true;
        }
    }
    return false;
}

/* What follows the "://" of a URL, up to its path or the end of its string. */
static Str take_authority(Str rest) {
    size_t len = 0;
    size_t most = MIN(rest.len, AUTHORITY_BYTES_MAX);
    while (len < most && (uint8_t)rest.data[len] > ' ' && !strchr("/?\"'`<>[]{}\\,", rest.data[len])) len++;
    return str_slice(rest, 0, len);
}

static void find_url_passwords(Search *search) {
    Str text = search->text;
    for (size_t at = 0, ahead; (ahead = str_find(str_skip(text, at), S("://"))) != STR_NONE;) {
        at += ahead + strlen("://");
        Str authority = take_authority(str_skip(text, at));
        size_t colon = str_find_char(authority, ':');
        size_t end = str_find_last(authority, '@');
        if (end == STR_NONE || colon > end) continue;
        if (!stands_for_password(str_slice(authority, 0, colon), str_slice(authority, colon + 1, end)))
            add(search, (Secret){PASSWORD_KIND, at + colon + 1, at + end});
    }
}

static int by_place(const void *left, const void *right) {
    const Secret *a = left;
    const Secret *b = right;
    if (a->start != b->start) return COMPARE(a->start, b->start);
    return a->end != b->end ? COMPARE(b->end, a->end) : strcmp(a->kind, b->kind);
}

Masked mask_secrets(Arena *arena, Str text) {
    Search search = {.arena = arena, .text = text};
    find_tokens(&search);
    find_private_keys(&search);
    find_url_passwords(&search);
    Masked masked = {.text = text};
    if (!search.found.count) return masked;

    vec_sort(&search.found, by_place);
    Buf out = {0};
    size_t done = 0;
    for (size_t i = 0; i < search.found.count; i++) {
        Secret secret = search.found.items[i];
        /* Secrets that overlap share the first one's mask. */
        if (secret.start >= done) {
            buf_add(&out, str_slice(text, done, secret.start));
            buf_format(&out, MASK_OPENING "%s]", secret.kind);
            masked.count++;
        }
        masked.digest = hash64_seeded(str_slice(text, secret.start, secret.end), masked.digest);
        done = MAX(done, secret.end);
    }
    buf_add(&out, str_skip(text, done));
    masked.text = buf_finish(&out, arena);
    return masked;
}

static bool is_kind(Str word) {
    for (size_t i = 0; shapes_kind(i); i++) {
        if (str_is(word, shapes_kind(i))) return true;
    }
    return str_is(word, PASSWORD_KIND);
}

Str mask_every_form(Arena *arena) {
    Buf out = {0};
    buf_add_c(&out, MASK_OPENING PASSWORD_KIND "]" MASK_OPENING KEY_KIND "]");
    for (size_t i = 0; shapes_kind(i); i++) buf_format(&out, MASK_OPENING "%s]", shapes_kind(i));
    return buf_finish(&out, arena);
}

bool mask_is_in(Str text) {
    for (size_t ahead; (ahead = str_find(text, S(MASK_OPENING))) != STR_NONE;) {
        text = str_skip(text, ahead + strlen(MASK_OPENING));
        Str near = str_slice(text, 0, KIND_BYTES_MAX);
        Str kind = str_slice(near, 0, str_find_char(near, ']'));
        if (is_kind(kind)) return true;
    }
    return false;
}
