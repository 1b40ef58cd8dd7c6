/* Goes through an object's members, whether it holds its keys or shares them as a delimited file's rows do. */
#ifndef DATA_MEMBERS_H
#define DATA_MEMBERS_H

#include "base/json/json.h"

static inline bool has_keys(const Json *value) { return value->type >= JSON_OBJECT; }

/* An array's item is a member with no key. */
typedef struct {
    const Json *key;
    const Json *value; /* NULL after the last */
    size_t index;
} Member;

/* The member that starts at node `at` of `parent`. */
static inline Member member_at(const Json *parent, const Json *at, size_t index) {
    if (at == parent + parent->span) return (Member){.index = index};
    if (parent->type == JSON_OBJECT) return (Member){at, at + 1, index};
    return (Member){parent->type == JSON_ROW ? parent->keys + index : NULL, at, index};
}

static inline Member member_first(const Json *parent) { return member_at(parent, parent + 1, 0); }

static inline Member member_next(const Json *parent, Member member) {
    return member_at(parent, member.value + member.value->span, member.index + 1);
}

#define MEMBER_EACH(member, parent) \
    for (Member member = member_first(parent); (member).value; (member) = member_next((parent), (member)))

#endif
