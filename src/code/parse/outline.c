#include "code/parse/outline.h"

/* Of one function's imports and inner definitions: this is done for each of its references. */
enum { SEARCHED_MAX = 64 };

uint32_t outline_own_count(const Outline *outline) {
    uint32_t count = (uint32_t)outline->symbols.count;
    while (count > 1 && outline->symbols.items[count - 1].flags & SYMBOL_OVERLAY) count--;
    return count;
}

uint32_t *outline_line_owners(Arena *arena, const Outline *outline) {
    uint32_t *owners = ARENA_NEW(arena, uint32_t, outline->symbols.items[0].end_line + 1);
    uint32_t count = outline_own_count(outline);
    for (uint32_t i = 1; i < count; i++) {
        const Symbol *symbol = &outline->symbols.items[i];
        for (uint32_t line = symbol->first_line; line <= symbol->end_line; line++) owners[line] = i;
    }
    return owners;
}

uint32_t outline_symbol_at(const Outline *outline, uint32_t line) {
    for (size_t i = outline_own_count(outline); i-- > 1;) {
        const Symbol *symbol = &outline->symbols.items[i];
        if (symbol->first_line <= line && line <= symbol->end_line) return (uint32_t)i;
    }
    return 0;
}

Str outline_owner_name(const Outline *outline, const Symbol *symbol) {
    if (symbol->owner.len) return expression_last_name(symbol->owner);
    const Symbol *parent = &outline->symbols.items[symbol->parent];
    return symbol_has_members(parent->kind) || symbol_is_entry(parent->kind) ? parent->name : S("");
}

/* Imports are in source order. */
static size_t first_import_after(const Outline *outline, uint32_t line) {
    size_t low = 0;
    for (size_t high = outline->imports.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (outline->imports.items[middle].line <= line) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* False when a line of the function is in a definition inside it, or comes after too many to tell. */
static bool is_own_line(const Outline *outline, uint32_t function, uint32_t line) {
    for (size_t i = function + 1; i < outline->symbols.count && outline->symbols.items[i].start_line <= line; i++) {
        const Symbol *inner = &outline->symbols.items[i];
        if (i - function > SEARCHED_MAX || (inner->parent == function && line <= inner->end_line)) return false;
    }
    return true;
}

const Import *outline_local_import(const Outline *outline, uint32_t function, Str alias) {
    const Symbol *symbol = &outline->symbols.items[function];
    if (!symbol_is_callable(symbol->kind)) return NULL;
    size_t first = first_import_after(outline, symbol->name_line);
    for (size_t i = first; i < MIN(outline->imports.count, first + SEARCHED_MAX); i++) {
        const Import *import = &outline->imports.items[i];
        if (import->line > symbol->end_line) break;
        if (str_equal(import->alias, alias)) return is_own_line(outline, function, import->line) ? import : NULL;
    }
    return NULL;
}

Str outline_target_name(const Outline *outline, const Ref *ref) {
    Str name = expression_last_name(ref->expression);
    if (name.len < ref->expression.len) return name;
    const Import *local = outline_local_import(outline, ref->from, name);
    if (local) return local->name.len && !import_takes_default(local) ? local->name : name;
    for (size_t i = 0; i < outline->imports.count; i++) {
        const Import *import = &outline->imports.items[i];
        if (import->name.len && !import_takes_default(import) && str_equal(import->alias, name)) return import->name;
    }
    return name;
}
