#include "code/pack/sent.h"

#include "base/hash/hash.h"

/* Stands for a definition's place and whole text. */
static uint64_t fingerprint(SentLines *sent, Node node) {
    Corpus *corpus = node.corpus;
    size_t number = int_map_number(corpus->arena, &sent->numbers, node_key(node));
    if (number < sent->fingerprints.count) return sent->fingerprints.items[number];
    const Symbol *symbol = node_symbol(node);
    uint64_t hash = hash64_seeded(node_id(node), hash64(corpus->root));
    for (uint32_t line = symbol->first_line; line <= symbol->end_line; line++) {
        hash = hash64_seeded(corpus_line(node.corpus, node.file, line), hash);
    }
    vec_push(corpus->arena, &sent->fingerprints, hash);
    return hash;
}

static uint64_t line_key(SentLines *sent, Corpus *corpus, FileIndex file, uint32_t line, Fidelity fidelity) {
    Node owner = {corpus, file, corpus_line_owners(corpus, file)[line]};
    uint32_t fields[] = {line - node_symbol(owner)->first_line, fidelity};
    return hash64_seeded((Str){(const char *)fields, sizeof fields}, fingerprint(sent, owner));
}

static bool can_track(const SentLines *sent, Corpus *corpus, FileIndex file, uint32_t line) {
    return sent->ledger && file != NO_FILE && line <= corpus_source(corpus, file)->line_count;
}

bool sent_has(SentLines *sent, Corpus *corpus, FileIndex file, uint32_t line, Fidelity least) {
    if (!can_track(sent, corpus, file, line) || !sent->ledger->known.count) return false;
    return int_map_find(&sent->ledger->known, line_key(sent, corpus, file, line, least)) != INT_MAP_NONE;
}

void sent_add(SentLines *sent, Corpus *corpus, FileIndex file, uint32_t line, Fidelity fidelity) {
    if (!can_track(sent, corpus, file, line)) return;
    for (Fidelity included = SENT_AS_MATCH; included <= fidelity; included++) {
        vec_push(sent->arena, &sent->ledger->added, line_key(sent, corpus, file, line, included));
    }
}
