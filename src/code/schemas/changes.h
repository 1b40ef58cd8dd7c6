/* What a later statement does to a table, a column or a type. It is that entry's `value`, in words for a reader. An
 * entry with no value defines its name. */
#ifndef CODE_SCHEMAS_CHANGES_H
#define CODE_SCHEMAS_CHANGES_H

#include "code/parse/outline.h"

#define CHANGE_ADDED S("added")
#define CHANGE_ALTERED S("altered")
#define CHANGE_DROPPED S("dropped")
#define CHANGE_EXTENDED S("extended")
/* The other name follows these. A renaming is two entries, one under each name. */
#define CHANGE_RENAMED_FROM S("renamed from ")
#define CHANGE_RENAMED_TO S("renamed to ")

/* "" for a definition. */
static inline Str change_of(const Symbol *symbol) {
    bool can_change = symbol->kind == SYMBOL_SCHEMA || symbol->kind == SYMBOL_FIELD;
    return can_change && symbol->flags & SYMBOL_OVERLAY ? symbol->value : S("");
}

/* The name that it had before this change, or "". */
static inline Str change_former_name(const Symbol *symbol) {
    Str change = change_of(symbol);
    return str_starts(change, CHANGE_RENAMED_FROM) ? str_skip(change, CHANGE_RENAMED_FROM.len) : S("");
}

/* Whether the name is gone after this change. */
static inline bool change_ends_name(const Symbol *symbol) {
    return str_equal(change_of(symbol), CHANGE_DROPPED) || str_starts(change_of(symbol), CHANGE_RENAMED_TO);
}

#endif
