#include "guidance/bench/checks.h"

#include "base/text/utf8.h"
#include "guidance/bench/topic.h"
#include "terms/bm25.h"

/* The cosine of two descriptions' words, each weighted by its rarity in the catalog. */
#define LOOK_ALIKE_MIN 0.7

enum { DESCRIPTION_LENGTH_MAX = 1024, TELLING_WORDS_MIN = 2, AMPLE_WORDS = 4, WORDS_NAMED = 6 };

/* Words that could describe any item. */
static const char EMPTY_WORDS[] =
    "skill skills rule rules tool tools instruction instructions guideline guidelines guidance guide practice "
    "practices "
    "general generic common misc miscellaneous stuff useful helpful helper helpers utility utilities task tasks work "
    "working user users ask asks agent claude cursor copilot todo tbd description nice important matters standard "
    "standards handles handle apply applies follow various needed appropriate relevant";

/* An item's distinct words, as positions in the catalog's vocabulary. */
typedef struct {
    VEC(size_t) words;
    StrList spellings;
    size_t telling; /* those that are neither empty nor in its name */
    double length;
    size_t nearest;
    double likeness;
} Profile;

typedef struct {
    VEC(size_t) items;
    double weight;
} WordUse;

typedef struct {
    Arena *arena;
    const Catalog *catalog;
    Profile *profiles;
    Map terms; /* to positions in `vocabulary` */
    VEC(WordUse) vocabulary;
    Findings findings;
} Checker;

const char *check_name(Check check) {
    static const char *const NAMES[CHECKS] = {"skipped",    "cut",   "missing",  "clash",
                                              "look-alike", "vague", "overlong", "untested"};
    return NAMES[check];
}

static void report(Checker *checker, Check check, const Item *item, const Item *other, Str message) {
    if (!item_is_users(item) && !(other && item_is_users(other))) return;
    vec_push(checker->arena, &checker->findings, (Finding){check, item, other, message});
}

/* The description of a rule that is always on decides nothing. */
static bool is_chosen_by_description(const Item *item) {
    return item->description.len && item->trigger != TRIGGER_ALWAYS && !item->is_copy && item_is_listed(item);
}

static bool holds_term(const TopicWords *words, Term term) {
    for (size_t i = 0; i < words->count; i++) {
        if (words->items[i].term == term) return true;
    }
    return false;
}

static void profile_item(Checker *checker, Stemmer *stemmer, size_t position) {
    Arena *arena = checker->arena;
    const Item *item = &checker->catalog->items.items[position];
    Profile *profile = &checker->profiles[position];
    TopicWords name = {0};
    TopicWords words = {0};
    topic_add_words(arena, stemmer, item->name, &name);
    topic_add_words(arena, stemmer, item->description, &words);
    for (const TopicWord *word = words.items; word && word < words.items + words.count; word++) {
        if (!word->word.len || str_among(word->word, EMPTY_WORDS)) continue;
        if (map_add(arena, &checker->terms, topic_key(&word->term), checker->vocabulary.count)) {
            vec_push(arena, &checker->vocabulary, (WordUse){0});
        }
        size_t number = map_get(&checker->terms, topic_key(&word->term), 0);
        WordUse *use = &checker->vocabulary.items[number];
        if (use->items.count && *vec_last(&use->items) == position) continue;
        vec_push(arena, &use->items, position);
        vec_push(arena, &profile->words, number);
        vec_push(arena, &profile->spellings, word->word);
        profile->telling += !holds_term(&name, word->term);
    }
}

/* In a small catalog, the words of a look-alike pair would count as common ones. So it is taken as a part of a larger.
 */
static void profile_items(Checker *checker) {
    enum { UNSEEN_ITEMS = 100 };
    const ItemList *items = &checker->catalog->items;
    Stemmer *stemmer = stemmer_new(STEMMER_FOR_CORPUS);
    for (size_t i = 0; i < items->count; i++) {
        if (is_chosen_by_description(&items->items[i])) profile_item(checker, stemmer, i);
    }
    stemmer_free(stemmer);
    for (size_t i = 0; i < checker->vocabulary.count; i++) {
        WordUse *use = &checker->vocabulary.items[i];
        use->weight = bm25_rarity(use->items.count, items->count + UNSEEN_ITEMS);
        for (size_t k = 0; k < use->items.count; k++) checker->profiles[use->items.items[k]].length += use->weight;
    }
}

static void find_nearest(Checker *checker, size_t position, double *shared) {
    Profile *profile = &checker->profiles[position];
    size_t count = checker->catalog->items.count;
    memset(shared, 0, count * sizeof *shared);
    for (size_t i = 0; i < profile->words.count; i++) {
        const WordUse *use = &checker->vocabulary.items[profile->words.items[i]];
        for (size_t k = 0; k < use->items.count; k++) shared[use->items.items[k]] += use->weight;
    }
    for (size_t other = 0; other < count; other++) {
        if (other == position || shared[other] == 0) continue;
        double likeness = shared[other] / sqrt(profile->length * checker->profiles[other].length);
        if (likeness <= profile->likeness) continue;
        profile->likeness = likeness;
        profile->nearest = other;
    }
}

/* The words that one description has and the other lacks: all that a model has to tell them apart by. */
static Str own_words(const Checker *checker, const Profile *profile, const Profile *other) {
    StrList words = {0};
    for (size_t i = 0; i < profile->words.count && words.count <= WORDS_NAMED; i++) {
        bool is_shared = false;
        for (size_t k = 0; k < other->words.count; k++) is_shared |= other->words.items[k] == profile->words.items[i];
        Str word = words.count == WORDS_NAMED ? S("...") : profile->spellings.items[i];
        if (!is_shared) vec_push(checker->arena, &words, word);
    }
    return words.count ? str_join(checker->arena, &words, ", ") : S("none");
}

static int compare_likeness(const void *a, const void *b) {
    const Profile *left = *(const Profile *const *)a;
    const Profile *right = *(const Profile *const *)b;
    return left->likeness != right->likeness ? COMPARE(right->likeness, left->likeness) : COMPARE(left, right);
}

/* Each item is set beside its nearest alone, so that ten copies give nine findings and not forty-five. */
static void find_look_alikes(Checker *checker) {
    const ItemList *items = &checker->catalog->items;
    double *shared = ARENA_NEW(checker->arena, double, items->count);
    VEC(const Profile *) alike = {0};
    for (size_t i = 0; i < items->count; i++) {
        const Profile *profile = &checker->profiles[i];
        find_nearest(checker, i, shared);
        bool is_told = profile->nearest < i && checker->profiles[profile->nearest].nearest == i;
        if (profile->likeness >= LOOK_ALIKE_MIN && !is_told) vec_push(checker->arena, &alike, profile);
    }
    vec_sort(&alike, compare_likeness);
    for (size_t i = 0; i < alike.count; i++) {
        const Profile *profile = alike.items[i];
        const Profile *nearest = &checker->profiles[profile->nearest];
        const Item *item = &items->items[profile - checker->profiles];
        const Item *other = &items->items[profile->nearest];
        Str message =
            str_equal(item->description, other->description)
                ? str_format(checker->arena, "it has the same description as %.*s", STR_ARG(other->id))
                : str_format(checker->arena, "%.0f%% like %.*s (its own words: %s; the other's: %s)",
                             profile->likeness * 100, STR_ARG(other->id), own_words(checker, profile, nearest).data,
                             own_words(checker, nearest, profile).data);
        report(checker, CHECK_LOOK_ALIKE, item, other, message);
    }
}

/* A description that repeats a name of many words is not vague: the name was not. */
static bool is_vague(const Profile *profile) {
    return profile->telling < TELLING_WORDS_MIN && profile->words.count < AMPLE_WORDS;
}

/* A plugin's items go by its name too, and subagents have a list of their own. */
static bool clashes(const Item *item, const Item *namesake) {
    if (!namesake || namesake == item || item->is_copy || !item_is_users(item)) return false;
    return str_is(item->kind, "subagent") == str_is(namesake->kind, "subagent");
}

/* Most commands are there for a user to type. */
static bool needs_description(const Item *item) {
    return item->trigger == TRIGGER_MODEL && !str_is(item->kind, "command");
}

static void check_item(Checker *checker, Check check, size_t position) {
    const Item *item = &checker->catalog->items.items[position];
    const Profile *profile = &checker->profiles[position];
    const Item *namesake = catalog_find(checker->catalog, item->name);
    size_t length = utf8_count(item->description);
    if (check == CHECK_SKIPPED && item->obstacle.len) {
        report(checker, check, item, NULL, item->obstacle);
    } else if (check == CHECK_CUT && item->is_crowded_out) {
        const char *loss = item_is_listed(item) ? "the model sees only its name" : "the model does not see it";
        report(checker, check, item, NULL,
               str_format(checker->arena, "the budget is spent, so %s: shorten or remove other skills", loss));
    } else if (check == CHECK_MISSING && !length && needs_description(item)) {
        report(checker, check, item, NULL, S("it has no description, so a model has only its name to go by"));
    } else if (check == CHECK_MISSING && item->trigger == TRIGGER_MANUAL) {
        report(checker, check, item, NULL,
               S("it has no description and no file pattern, so it applies only when a user names it"));
    } else if (check == CHECK_CLASH && clashes(item, namesake)) {
        report(
            checker, check, item, namesake,
            str_format(checker->arena, "%.*s has the name '%.*s' too", STR_ARG(namesake->file), STR_ARG(item->name)));
    } else if (check == CHECK_VAGUE && is_chosen_by_description(item) && is_vague(profile)) {
        report(checker, check, item, NULL,
               str_format(checker->arena, "'%.*s' says little more than its name: say when to use it",
                          STR_ARG(item->description)));
    } else if (check == CHECK_OVERLONG && length > DESCRIPTION_LENGTH_MAX) {
        report(checker, check, item, NULL,
               str_format(checker->arena, "it has %zu characters; past %d, some hosts cut or refuse it", length,
                          DESCRIPTION_LENGTH_MAX));
    }
}

static void find_untested(Checker *checker, const AskList *asks) {
    const ItemList *items = &checker->catalog->items;
    Map expected = {0};
    for (size_t i = 0; i < asks->count; i++) {
        const StrList *ids = &asks->items[i].expected;
        for (size_t k = 0; k < ids->count; k++) map_add(checker->arena, &expected, ids->items[k], 0);
    }
    for (size_t i = 0; i < items->count; i++) {
        const Item *item = &items->items[i];
        if (!item_is_listed(item) || item->origin != ORIGIN_PROJECT || map_find(&expected, item->id)) continue;
        report(checker, CHECK_UNTESTED, item, NULL, S("no ask expects it, so the bench says nothing about it"));
    }
}

Findings checks_run(Arena *arena, const Catalog *catalog, const AskList *asks) {
    Checker checker = {.arena = arena, .catalog = catalog, .profiles = ARENA_NEW(arena, Profile, catalog->items.count)};
    profile_items(&checker);
    for (Check check = 0; check < CHECK_UNTESTED; check++) {
        if (check == CHECK_LOOK_ALIKE) find_look_alikes(&checker);
        for (size_t i = 0; i < catalog->items.count; i++) check_item(&checker, check, i);
    }
    if (asks) find_untested(&checker, asks);
    return checker.findings;
}
