#include "data/encodings/keys.h"

#include "base/hash/map.h"
#include "data/read/members.h"

typedef struct Key Key;

typedef struct {
    Key *to;
    size_t weight;
} Edge;

struct Key {
    KeyUse use;
    Key *repeat;      /* the same text's next use in an object */
    Key *latest;      /* in the first of such a chain: the use last seen, */
    size_t latest_in; /* and the object that it was seen in, plus one */
    VEC(Edge) edges;  /* to the common keys that directly follow it somewhere */
    size_t waiting;   /* the weight of the edges into it from keys that are not placed yet */
};

typedef VEC(Key *) KeyList;

/* The keys of some neighbouring objects that all have the same. */
typedef struct {
    KeyList keys;
    size_t weight;
} Shape;

typedef struct {
    Arena *arena;
    Map by_text;
    KeyList keys;
    VEC(Shape) shapes;
} Surveyor;

static Key *add_key(Surveyor *surveyor, const Json *text, bool is_repeat) {
    Key *key = ARENA_NEW(surveyor->arena, Key, 1);
    key->use = (KeyUse){.key = text, .is_repeat = is_repeat};
    vec_push(surveyor->arena, &surveyor->keys, key);
    return key;
}

static Key *find_key(Surveyor *surveyor, const Json *text) {
    bool added;
    MapEntry *entry = map_entry(surveyor->arena, &surveyor->by_text, json_source(text), &added);
    if (added) entry->value = surveyor->keys.count;
    Key *first = added ? add_key(surveyor, text, false) : surveyor->keys.items[entry->value];
    if (first->latest_in != surveyor->shapes.count + 1) {
        first->latest_in = surveyor->shapes.count + 1;
        return first->latest = first;
    }
    if (!first->latest->repeat) first->latest->repeat = add_key(surveyor, text, true);
    return first->latest = first->latest->repeat;
}

static bool has_shape(const Json *object, const Shape *shape) {
    size_t i = 0;
    if (object->type == JSON_ROW) return true;
    JSON_EACH (key, object) {
        if (i == shape->keys.count || !str_equal(json_source(key), json_source(shape->keys.items[i++]->use.key))) {
            return false;
        }
    }
    return i == shape->keys.count;
}

static size_t survey_object(Surveyor *surveyor, const Json *object) {
    if (!surveyor->shapes.count || !has_shape(object, vec_last(&surveyor->shapes))) {
        Shape shape = {0};
        MEMBER_EACH (member, object) vec_push(surveyor->arena, &shape.keys, find_key(surveyor, member.key));
        vec_push(surveyor->arena, &surveyor->shapes, shape);
    }
    Shape *shape = vec_last(&surveyor->shapes);
    shape->weight++;
    MEMBER_EACH (member, object) {
        KeyUse *use = &shape->keys.items[member.index]->use;
        use->count++;
        if (member.value->type >= JSON_ARRAY) vec_push(surveyor->arena, &use->containers, member.value);
    }
    return shape->keys.count;
}

static void add_edge(Arena *arena, Key *from, Key *to, size_t weight) {
    size_t i = 0;
    while (i < from->edges.count && from->edges.items[i].to != to) i++;
    if (i == from->edges.count) vec_push(arena, &from->edges, (Edge){to, 0});
    from->edges.items[i].weight += weight;
    to->waiting += weight;
}

static void link_common_keys(Surveyor *surveyor, size_t count_min) {
    for (size_t s = 0; s < surveyor->shapes.count; s++) {
        const Shape *shape = &surveyor->shapes.items[s];
        Key *previous = NULL;
        for (size_t i = 0; i < shape->keys.count; i++) {
            Key *key = shape->keys.items[i];
            if (key->use.count < count_min) continue;
            if (previous) add_edge(surveyor->arena, previous, key, shape->weight);
            previous = key;
        }
    }
}

/* A topological sort. Where objects disagree, the key that fewest of them hold back goes next. */
static void place_in_order(Arena *arena, KeyList *common, KeySurvey *out) {
    for (size_t placed = 0; placed < common->count; placed++) {
        Key **left = common->items + placed;
        size_t best = 0;
        for (size_t i = 1; i < common->count - placed && left[best]->waiting; i++) {
            if (left[i]->waiting < left[best]->waiting) best = i;
        }
        Key *key = left[best];
        memmove(left + 1, left, best * sizeof *left);
        for (size_t i = 0; i < key->edges.count; i++) key->edges.items[i].to->waiting -= key->edges.items[i].weight;
        vec_push(arena, &out->common, &key->use);
    }
}

bool keys_survey(Arena *arena, const JsonList *objects, size_t count_min, size_t common_max, KeySurvey *out) {
    Surveyor surveyor = {.arena = arena};
    KeyList common = {0};
    *out = (KeySurvey){0};
    for (size_t i = 0; i < objects->count; i++) out->members += survey_object(&surveyor, objects->items[i]);
    for (size_t i = 0; i < surveyor.keys.count; i++) {
        if (surveyor.keys.items[i]->use.count >= count_min) vec_push(arena, &common, surveyor.keys.items[i]);
    }
    if (common.count > common_max) return false;
    link_common_keys(&surveyor, count_min);
    place_in_order(arena, &common, out);
    return true;
}
