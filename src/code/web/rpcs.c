#include "code/web/rpcs.h"

#include "base/text/path.h"
#include "code/parse/expression.h"
#include "code/search/priors.h"
#include "code/web/keys.h"
#include "terms/words.h"

static Str service_of(const WebFact *fact) { return str_slice(fact->target, 0, str_find_char(fact->target, '#')); }
static Str method_of(const WebFact *fact) { return str_skip(fact->target, service_of(fact).len + 1); }

static Str in_snake_case(Arena *arena, Str name) {
    StrList parts = {0};
    for (Str part; words_next_part(&name, &part);) vec_push(arena, &parts, str_lower(arena, part));
    return str_join(arena, &parts, "_");
}

/* Whether `text` has `name`, in any case and with any underscores. */
static bool mentions(Arena *arena, Str text, Str name) {
    Buf plain = {0};
    for (Str part; str_next(&text, '_', &part);) buf_add(&plain, part);
    return str_contains(str_lower(arena, buf_finish(&plain, arena)), str_lower(arena, name));
}

static bool is_generated(Corpus *corpus, FileIndex file) {
    Str name = path_name(corpus_path(corpus, file));
    bool is_named_so = str_contains(name, S(".pb.")) || str_contains(name, S("_pb2")) ||
                       str_contains(name, S("_pb.")) || str_contains(name, S("Grpc."));
    return is_named_so || corpus_file(corpus, file)->flags & FILE_GENERATED;
}

static bool names_stub(Arena *arena, Str text) {
    return mentions(arena, text, S("client")) || mentions(arena, text, S("stub"));
}

/* From weakest to strongest. */
typedef enum { SERVES_NOT, SERVES_IN_TEST, SERVES_PERHAPS, SERVES_CONNECT, SERVES } Serving;

static Serving serving_of(Node node, const WebFact *fact) {
    Arena *arena = node.corpus->arena;
    const Symbol *symbol = node_symbol(node);
    if (!symbol_is_callable(symbol->kind) || symbol->flags & SYMBOL_DECLARATION) return SERVES_NOT;
    Str owner = node_owner_name(node);
    bool is_stub = names_stub(arena, owner) && !names_stub(arena, service_of(fact));
    if (is_stub || is_generated(node.corpus, node.file)) return SERVES_NOT;

    Str signature = node_signature(node);
    bool takes_request =
        !str_is(fact->router, "Empty") && words_has_identifier(signature, str_c(node.corpus->arena, fact->router));
    bool extends_service = symbol->parent && mentions(arena, node_signature(node_parent(node)), service_of(fact));
    if (!(takes_request && owner.len) && !extends_service && !mentions(arena, owner, service_of(fact))) {
        bool is_near = str_contains(node_source(node)->text, service_of(fact));
        return is_near && !prior_is_test(node) ? SERVES_PERHAPS : SERVES_NOT;
    }
    if (prior_is_test(node)) return SERVES_IN_TEST;
    return str_contains(signature, S("connect.Request")) ? SERVES_CONNECT : SERVES;
}

Nodes rpcs_servers(Node route, const WebFact *fact, Certainty *certainty) {
    Corpus *corpus = route.corpus;
    Nodes named = nodes_named(corpus, S(""), method_of(fact));
    Str snake = in_snake_case(corpus->arena, method_of(fact));
    Nodes more = snake.len > method_of(fact).len ? nodes_named(corpus, S(""), snake) : (Nodes){0};
    for (size_t i = 0; i < more.count; i++) vec_push(corpus->arena, &named, more.items[i]);

    /* A gateway calls the gRPC server. The RPC itself is also served by a handler of the Connect protocol. */
    bool is_gateway = node_symbol(route)->kind == SYMBOL_ROUTE;
    Nodes servers = {0};
    Serving best = SERVES_IN_TEST;
    for (size_t i = 0; i < named.count; i++) {
        Serving serving = serving_of(named.items[i], fact);
        if (serving == SERVES_CONNECT && !is_gateway) serving = SERVES;
        if (serving < best) continue;
        if (serving > best) servers.count = 0;
        best = serving;
        vec_push(corpus->arena, &servers, named.items[i]);
    }
    *certainty = best >= SERVES_CONNECT ? EDGE_CERTAIN : EDGE_NAME_ONLY;
    return servers;
}

static Str receiver_of(const Ref *ref) {
    return str_slice(ref->expression, 0, ref->expression.len - expression_last_name(ref->expression).len);
}

/* False when the reference is no call of the RPC's stub. */
static bool calls_stub(Binder *binder, FileIndex file, const Ref *ref, const WebFact *fact, Certainty *certainty) {
    Arena *arena = binder->corpus->arena;
    Str receiver = receiver_of(ref);
    if (ref->kind != REF_CALL || !receiver.len) return false;
    Binding binding = bind_ref(binder, file, ref);
    if (binding.kind == BOUND) {
        if (!is_generated(binder->corpus, binding.target.file)) return false;
        receiver = node_owner_name(binding.target);
    }
    bool names_service = mentions(arena, receiver, service_of(fact));
    *certainty = names_service ? EDGE_CERTAIN : EDGE_NAME_ONLY;
    return names_stub(arena, receiver) && (names_service || binding.kind != BOUND);
}

static void add_callers_in(Binder *binder, FileIndex file, Str name, const WebFact *fact, Edges *edges) {
    Corpus *corpus = binder->corpus;
    const Outline *outline = corpus_outline(corpus, file);
    for (size_t i = 0; i < outline->refs.count; i++) {
        const Ref *ref = &outline->refs.items[i];
        Str written = expression_last_name(ref->expression);
        Certainty certainty;
        if (!str_equal(written, name) || !calls_stub(binder, file, ref, fact, &certainty)) continue;
        Edge edge = {EDGE_REQUESTS, certainty, {corpus, file, ref->from}, file, ref->line, .detail = written};
        vec_push(corpus->arena, &edges->list, edge);
    }
}

void rpcs_add_callers(Binder *binder, const WebFact *fact, size_t file_limit, Edges *edges) {
    Corpus *corpus = binder->corpus;
    Arena *arena = corpus->arena;
    Str method = method_of(fact);
    Str spellings[] = {method, str_splice(arena, method, 0, 1, str_lower(arena, str_slice(method, 0, 1))),
                       in_snake_case(arena, method), str_format(arena, "%.*sAsync", STR_ARG(method))};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (i && str_equal(spellings[i], spellings[i - 1])) continue;
        FileIndexes files = corpus_files_with(corpus, clue_reference(spellings[i]));
        edges->partial |= files.count > file_limit;
        for (size_t j = 0; j < MIN(files.count, file_limit); j++) {
            if (!is_generated(corpus, files.items[j]))
                add_callers_in(binder, files.items[j], spellings[i], fact, edges);
        }
    }
}

/* As names_stub, without a copy: it is asked of every call. The first letter may be a capital. */
static bool may_be_stub(Str receiver) { return str_contains(receiver, S("lient")) || str_contains(receiver, S("tub")); }

void rpcs_add_called(Binder *binder, FileIndex file, const Ref *ref, Edges *edges) {
    Corpus *corpus = binder->corpus;
    if (!may_be_stub(receiver_of(ref)) || is_generated(corpus, file)) return;
    Str written = expression_last_name(ref->expression);
    Str name = str_ends(written, S("Async")) ? str_slice(written, 0, written.len - strlen("Async")) : written;
    Str key = web_key_of_handler(corpus->arena, name);
    FileIndexes files = corpus_files_with(corpus, clue_reference(key));
    for (size_t i = 0; i < files.count; i++) {
        const Outline *outline = corpus_outline(corpus, files.items[i]);
        for (size_t j = 0; j < outline->web.count; j++) {
            const WebFact *fact = &outline->web.items[j];
            Node rpc = {corpus, files.items[i], fact->symbol};
            if (!(fact->flags & WEB_HANDLED_AS_RPC) || node_symbol(rpc)->kind == SYMBOL_ROUTE) continue;
            Certainty certainty;
            if (str_equal(web_key_of_handler(corpus->arena, method_of(fact)), key) &&
                calls_stub(binder, file, ref, fact, &certainty))
                vec_push(corpus->arena, &edges->list,
                         (Edge){EDGE_REQUESTS, certainty, rpc, file, ref->line, .detail = written});
        }
    }
}
