#include "front/http/guard.h"

#include "base/hash/hash.h"
#include "os/net/http_client.h"

static bool is_from_another_origin(const Exchange *exchange) {
    Str own = str_format(exchange->arena, "http://%.*s", STR_ARG(http_header(exchange, "Host")));
    return http_has_header(exchange, "Origin") && !str_equal_caseless(http_header(exchange, "Origin"), own);
}

/* A link to the page may be followed from anywhere. */
static bool is_from_another_site(const Exchange *exchange) {
    bool opens_page = str_is(http_header(exchange, "Sec-Fetch-Mode"), "navigate") && str_is(exchange->path, "/");
    return !opens_page && str_among(http_header(exchange, "Sec-Fetch-Site"), "cross-site same-site");
}

/* A page elsewhere can make a browser send requests here: under its own host name, by rebinding that name to this
 * machine, or under ours, and then the browser says where it came from. The port in Host is free, for tunnels. */
static const char *refusal(const Exchange *exchange, bool has_token) {
    if (!has_token && !http_is_loopback(http_header(exchange, "Host")))
        return "refused: the Host must be 127.0.0.1 or localhost";
    if (is_from_another_origin(exchange)) return "refused: the request comes from another origin";
    if (is_from_another_site(exchange)) return "refused: the request comes from another site";
    return NULL;
}

/* Hashes are compared, so the time taken says nothing of the token. */
static bool bears_token(const Exchange *exchange, Str token) {
    Str given = http_header(exchange, "Authorization");
    Str scheme = S("Bearer ");
    return str_equal_caseless(str_slice(given, 0, scheme.len), scheme) &&
           str_equal(hash_sha256(exchange->arena, str_skip(given, scheme.len)), hash_sha256(exchange->arena, token));
}

bool guard_admits(Exchange *exchange, Str token) {
    const char *reason = refusal(exchange, token.len > 0);
    if (reason) {
        http_respond_error(exchange, 403, reason);
        return false;
    }
    if (token.len && !bears_token(exchange, token)) {
        http_respond_error(exchange, 401, "refused: the bearer token is missing or wrong");
        return false;
    }
    return true;
}
