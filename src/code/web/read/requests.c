#include "code/web/read/requests.h"

#include "code/parse/expression.h"
#include "code/web/read/reader.h"
#include "code/web/read/strings.h"
#include "code/web/url.h"

enum { URL_POSITIONS = 3, VERB_BYTES_MAX = 7, VERB_CODE_BYTES_MAX = 40 };

static const char CLIENTS[] = "axios client http https request requests supertest agent cy mock nock fetchmock ky got";
/* These send a GET unless they are told otherwise. */
static const char FETCHERS[] = "fetch $fetch ofetch useFetch useLazyFetch useSWR axios ky got ajax urlopen visit "
                               "EventSource WebSocket";
/* These name their verb among their arguments, or elsewhere. */
static const char SENDERS[] = "request Request NewRequest NewRequestWithContext inject open call json uri exchange";
/* What may follow a verb in a method's name. */
static const char VERB_ENDINGS[] = "Json JSON Async AsJsonAsync FromJsonAsync StringAsync StreamAsync ForObject "
                                   "ForEntity Form _json";

/* "GET" for `get` or `getJson`. */
static Str verb_of_method(Str name) {
    if (str_is(name, "del")) return S("DELETE");
    size_t end = 1;
    while (end < name.len && ascii_is_lower(name.data[end])) end++;
    if (end > VERB_BYTES_MAX) return S("");
    Str verb = url_verb(str_slice(name, 0, end));
    if (!verb.len) return url_verb(name);
    return end == name.len || str_among(str_skip(name, end), VERB_ENDINGS) ? verb : S("");
}

bool web_is_client(Extractor *extractor, TSNode receiver) {
    if (ts_node_is_null(receiver)) return false;
    Str code = str_slice(node_text(extractor, receiver), 0, EXPRESSION_BYTES_MAX);
    const WebName *known = web_name_find(extractor, code, receiver);
    if (known) return known->holds == HOLDS_CLIENT;
    Str lower = str_lower(extractor->arena, code);
    Str last = expression_last_name(lower);
    return str_among(expression_first_name(lower), CLIENTS) || str_ends(last, S("client")) || str_is(last, "http");
}

static bool looks_like_url(Str path) {
    if (!web_path_has_text(path) || str_starts(path, S("."))) return false;
    path = str_slice(path, 0, str_find_char(path, '?'));
    return str_find_char(path, '/') != STR_NONE && str_find_char(path, ' ') == STR_NONE;
}

static Str find_url(Extractor *extractor, const WebCall *call) {
    for (size_t i = 0; i < URL_POSITIONS; i++) {
        TSNode argument = web_argument(call, i);
        if (web_is_option(argument) || node_is(argument, "object"))
            argument = web_option(extractor, call->arguments, "url uri");
        Str path = web_path(extractor, argument);
        if (looks_like_url(path)) return path;
    }
    return S("");
}

/* "" when some code names no one verb. */
static Str only_verb(Extractor *extractor, TSNode node) {
    Str code = node_text(extractor, node);
    if (code.len > VERB_CODE_BYTES_MAX || str_find_char(code, '/') != STR_NONE) return S("");
    StrList verbs = web_verbs_in(extractor, code);
    return verbs.count == 1 && !str_equal(verbs.items[0], WEB_ANY_VERB) ? verbs.items[0] : S("");
}

static Str find_verb(Extractor *extractor, const WebCall *call) {
    TSNode option = web_option(extractor, call->arguments, "method type");
    if (!ts_node_is_null(option)) return only_verb(extractor, option);
    if (str_among(call->name, FETCHERS)) {
        TSNode options = web_argument(call, 1);
        bool is_plain = node_is(options, "object") && !str_contains(node_text(extractor, options), S("...")) &&
                        !str_contains(node_text(extractor, options), S("method"));
        return ts_node_is_null(options) || is_plain ? S("GET") : S("");
    }
    Str verb = only_verb(extractor, web_argument(call, 0));
    return verb.len ? verb : only_verb(extractor, web_argument(call, 1));
}

void web_read_request(Extractor *extractor, Str name, TSNode arguments) {
    if (!name.len) return;
    Str verb = verb_of_method(name);
    if (!verb.len && !str_among(name, FETCHERS) && !str_among(name, SENDERS)) return;
    WebCall call = {name, .arguments = arguments};
    Str url = find_url(extractor, &call);
    if (!url.len) return;
    if (!verb.len) verb = find_verb(extractor, &call);
    if (!verb.len && str_among(name, "open call json")) return;

    TSNode receiver = web_call(extractor, node_ancestor(extractor, 1)).receiver;
    const WebName *client = web_name_find(extractor, node_text(extractor, receiver), arguments);
    if (client && client->holds == HOLDS_CLIENT) url = url_join(extractor->arena, client->text, url);
    web_add_fact(extractor, (WebFact){WEB_REQUEST, .verb = verb, .path = url}, arguments);
}

void act_web_request(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    web_read_request(extractor, web_name_before(extractor, node), node);
}
