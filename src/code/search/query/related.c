#include "code/search/query/related.h"

#include "code/search/fitted/associations.h"

#define DOER 0.4
#define VERB 0.25

/* Inflection leaves this many letters of a word alone. */
enum { STEADY_LETTERS = 3, ROOT_LETTERS_MIN = 4 };

static const char NO_NOUNS_OF_VERBS[] = "comment statement basement";

static int compare_starts(const char *entry, Str word) {
    return str_compare(str_slice(str_from(entry), 0, STEADY_LETTERS), str_slice(word, 0, STEADY_LETTERS));
}

static void add_associations(Arena *arena, Stemmer *stemmer, Str word, RelatedWords *out) {
    size_t low = 0;
    for (size_t high = ASSOCIATION_COUNT; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_starts(ASSOCIATIONS[middle].prose, word) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    Term term = stemmer_term(stemmer, word);
    for (; low < ASSOCIATION_COUNT && compare_starts(ASSOCIATIONS[low].prose, word) == 0; low++) {
        const Association *entry = &ASSOCIATIONS[low];
        if (stemmer_term(stemmer, str_from(entry->prose)) == term)
            vec_push(arena, out, (RelatedWord){str_from(entry->code), entry->strength});
    }
}

/* What is left of "parsing" or "parser" to put another ending on. */
static Str root_of(Str word) {
    static const char *const ENDINGS[] = {"ing", "ers", "ors", "ify", "er", "or", "ed", "es", "e", "s"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
        Str ending = str_from(ENDINGS[i]);
        if (str_ends(word, ending) && word.len >= ending.len + ROOT_LETTERS_MIN)
            return str_slice(word, 0, word.len - ending.len);
    }
    return word;
}

/* The stemmer keeps a deed apart from its doer, and programmers name things after the doer: "parsing", `parser`. */
static void add_derivations(Arena *arena, Str word, RelatedWords *out) {
    Str root = root_of(word);
    if (root.len < ROOT_LETTERS_MIN) return;
    static const char *const ENDINGS[] = {"er", "ify"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        vec_push(arena, out, (RelatedWord){str_format(arena, "%.*s%s", STR_ARG(root), ENDINGS[i]), DOER});
}

/* It also keeps a short verb apart from its noun: "payment", `pay`. */
static void add_verb(Arena *arena, Str word, RelatedWords *out) {
    Str singular = str_ends(word, S("s")) ? str_slice(word, 0, word.len - 1) : word;
    if (!str_ends(singular, S("ment")) || str_among(singular, NO_NOUNS_OF_VERBS)) return;
    Str verb = str_slice(singular, 0, singular.len - strlen("ment"));
    if (verb.len >= STEADY_LETTERS) vec_push(arena, out, (RelatedWord){verb, VERB});
}

RelatedWords related_words(Arena *arena, Stemmer *stemmer, Str word) {
    RelatedWords related = {0};
    word = str_lower(arena, word);
    add_associations(arena, stemmer, word, &related);
    add_derivations(arena, word, &related);
    add_verb(arena, word, &related);
    return related;
}
