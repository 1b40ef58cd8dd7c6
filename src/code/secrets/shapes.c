#include "code/secrets/shapes.h"

#include "os/thread.h"

/* A token is judged by its first JUDGED_BYTES, so that a long run of prefixes costs no more than other text. */
enum { JUDGED_BYTES = 128, DISTINCT_BYTES_MIN = 7, AWS_SECRET_BYTES = 40, LABEL_REACH = 48 };

typedef enum {
    PLAIN = 0,
    MIXED = 1,    /* names start so too, so its body must have both cases */
    CAPITALS = 2, /* its body is just `least` capitals and digits */
    LABELLED = 4, /* the prefix is the name of a setting, and stays */
    DOTTED = 8,   /* it is a token only with its third part, the signature */
} Trait;

typedef struct {
    const char *prefix;
    const char *kind;
    size_t least;      /* bytes after the prefix */
    const char *signs; /* that its body may have, beside letters and digits */
    unsigned traits;
} Shape;

#define BASE64 "+/="
#define AWS_SECRET_KIND "aws-secret"

/* Of two prefixes that start alike, the longer is first. */
static const Shape SHAPES[] = {
    {"AKIA", "aws-key", 16, "", CAPITALS},
    {"ASIA", "aws-key", 16, "", CAPITALS},
    {"AIza", "google-key", 35, "_-", MIXED},
    {"GOCSPX-", "google-secret", 28, "_-", PLAIN},
    {"ya29.", "google-token", 40, "_-.", MIXED},
    {"AccountKey=", "azure-key", 86, BASE64, LABELLED},
    {"SharedAccessKey=", "azure-key", 43, BASE64, LABELLED},
    {"dop_v1_", "digitalocean-token", 64, "", PLAIN},
    {"doo_v1_", "digitalocean-token", 64, "", PLAIN},
    {"ghp_", "github-token", 36, "", PLAIN},
    {"gho_", "github-token", 36, "", PLAIN},
    {"ghu_", "github-token", 36, "", PLAIN},
    {"ghs_", "github-token", 36, "", PLAIN},
    {"ghr_", "github-token", 36, "", PLAIN},
    {"github_pat_", "github-token", 82, "_", PLAIN},
    {"glpat-", "gitlab-token", 20, "_-.", MIXED},
    {"gldt-", "gitlab-token", 20, "_-.", MIXED},
    {"glrt-", "gitlab-token", 20, "_-.", MIXED},
    {"glptt-", "gitlab-token", 20, "_-", PLAIN},
    {"gloas-", "gitlab-token", 64, "_-", PLAIN},
    {"ATATT3", "atlassian-token", 100, "_-=", MIXED},
    {"npm_", "npm-token", 36, "", MIXED},
    {"pypi-AgE", "pypi-token", 50, "_-", MIXED},
    {"rubygems_", "rubygems-token", 48, "", PLAIN},
    {"dckr_pat_", "docker-token", 27, "_-", MIXED},
    {"hf_", "huggingface-token", 34, "", MIXED},
    {"sk-ant-", "anthropic-key", 40, "_-", MIXED},
    {"sk-or-v1-", "openrouter-key", 64, "", PLAIN},
    {"sk-", "openai-key", 48, "_-", MIXED},
    {"sk_live_", "stripe-key", 24, "", PLAIN},
    {"rk_live_", "stripe-key", 24, "", PLAIN},
    {"sk_test_", "stripe-key", 24, "", MIXED},
    {"whsec_", "webhook-secret", 32, BASE64, MIXED},
    {"shpat_", "shopify-token", 32, "", PLAIN},
    {"shpss_", "shopify-token", 32, "", PLAIN},
    {"xoxb-", "slack-token", 40, "-", PLAIN},
    {"xoxp-", "slack-token", 40, "-", PLAIN},
    {"xapp-", "slack-token", 40, "-", PLAIN},
    {"hooks.slack.com/services/", "slack-webhook", 43, "/", LABELLED | MIXED},
    {"SG.", "sendgrid-key", 66, "_-.", MIXED},
    {"hvs.", "vault-token", 24, "_-", MIXED},
    {"AGE-SECRET-KEY-1", "private-key", 58, "", PLAIN},
    /* The first line of a PEM key in base64, as Kubernetes keeps one: PKCS #8, RSA, EC and OpenSSH. */
    {"LS0tLS1CRUdJTiBQUklWQVRFIEtFW", "private-key", 40, BASE64, PLAIN},
    {"LS0tLS1CRUdJTiBSU0EgUFJJVkFURS", "private-key", 40, BASE64, PLAIN},
    {"LS0tLS1CRUdJTiBFQyBQUklWQVRFIE", "private-key", 40, BASE64, PLAIN},
    {"LS0tLS1CRUdJTiBPUEVOU1NIIFBSSV", "private-key", 40, BASE64, PLAIN},
    {"eyJ", "jwt", 60, "_-.", MIXED | DOTTED},
};

/* By the first two bytes of a word: whether some prefix starts so. */
static bool may_start[UINT8_MAX + 1][UINT8_MAX + 1];

static void note_starts(void) {
    for (size_t i = 0; i < COUNT_OF(SHAPES); i++)
        may_start[(uint8_t)SHAPES[i].prefix[0]][(uint8_t)SHAPES[i].prefix[1]] = true;
}

/* The letters, digits and `signs` at the start of `text`. */
static Str take_body(Str text, const char *signs) {
    size_t len = 0;
    while (len < text.len && (ascii_is_alnum(text.data[len]) || (text.data[len] && strchr(signs, text.data[len]))))
        len++;
    return str_slice(text, 0, len);
}

static bool has_any(Str text, bool (*is_wanted)(char)) {
    for (size_t i = 0; i < text.len; i++) {
        if (is_wanted(text.data[i])) return true;
    }
    return false;
}

static bool has_both_cases(Str text) { return has_any(text, ascii_is_upper) && has_any(text, ascii_is_lower); }

/* As manuals write them. */
static bool is_placeholder(Str body) {
    bool is_seen[UINT8_MAX + 1] = {0};
    size_t distinct = 0;
    for (size_t i = 0; i < body.len; i++) {
        distinct += !is_seen[(uint8_t)body.data[i]];
        is_seen[(uint8_t)body.data[i]] = true;
    }
    return distinct < DISTINCT_BYTES_MIN || str_contains(body, S("EXAMPLE")) || str_contains(body, S("XXXXXXXX")) ||
           str_contains(body, S("xxxxxxxx"));
}

static bool fits(const Shape *shape, Str body) {
    if (body.len < shape->least || is_placeholder(body)) return false;
    if (shape->traits & CAPITALS) return body.len == shape->least && !has_any(body, ascii_is_lower);
    /* A JWT's second part is JSON too. Other JSON in base64, such as a source map, has no dot. */
    if (shape->traits & DOTTED) return str_contains(body, S(".ey"));
    return !(shape->traits & MIXED) || has_both_cases(body);
}

static Secret match(const Shape *shape, Str text, size_t at) {
    Str prefix = str_from(shape->prefix);
    if (!str_starts(str_skip(text, at), prefix)) return (Secret){0};
    size_t start = at + prefix.len;
    /* A JWT's first part may name a key or a certificate. */
    size_t judged = shape->traits & DOTTED ? 4 * JUDGED_BYTES : JUDGED_BYTES;
    if (!fits(shape, take_body(str_slice(text, start, start + judged), shape->signs))) return (Secret){0};
    size_t end = start + take_body(str_skip(text, start), shape->signs).len;
    while (text.data[end - 1] == '.') end--;
    return (Secret){shape->kind, shape->traits & LABELLED ? start : at, end};
}

/* Whether the words just before `at` name AWS's secret key, however they are joined. */
static bool follows_aws_label(Str text, size_t at) {
    char letters[LABEL_REACH];
    size_t count = 0;
    for (size_t i = at - MIN(at, LABEL_REACH); i < at; i++) {
        if (ascii_is_alpha(text.data[i])) letters[count++] = ascii_lower(text.data[i]);
    }
    Str label = {letters, count};
    return str_ends(label, S("secretaccesskey")) || str_ends(label, S("awssecretkey")) ||
           str_ends(label, S("awssecret"));
}

/* It has no prefix, so only its setting's name tells it from a hash. It may start with the sign before `at`. */
static Secret match_aws_secret(Str text, size_t at) {
    while (at && (text.data[at - 1] == '+' || text.data[at - 1] == '/')) at--;
    if (!at || text.data[at - 1] == '_' || ascii_is_alnum(text.data[at - 1])) return (Secret){0};
    Str body = take_body(str_slice(text, at, at + AWS_SECRET_BYTES + 1), "+/");
    if (body.len != AWS_SECRET_BYTES || !follows_aws_label(text, at) || is_placeholder(body)) return (Secret){0};
    return (Secret){AWS_SECRET_KIND, at, at + body.len};
}

Secret shapes_find_token(Str text, size_t at) {
    static Once once;
    once_run(&once, note_starts);
    if (at + 1 >= text.len) return (Secret){0};
    bool may_have_prefix = may_start[(uint8_t)text.data[at]][(uint8_t)text.data[at + 1]];
    for (size_t i = 0; may_have_prefix && i < COUNT_OF(SHAPES); i++) {
        Secret secret = match(&SHAPES[i], text, at);
        if (secret.kind) return secret;
    }
    return match_aws_secret(text, at);
}

const char *shapes_kind(size_t number) {
    if (number < COUNT_OF(SHAPES)) return SHAPES[number].kind;
    return number == COUNT_OF(SHAPES) ? AWS_SECRET_KIND : NULL;
}
