#include "guidance/catalog/formats/markdown.h"

#include "guidance/catalog/frontmatter.h"

Item *markdown_add_item(Arena *arena, const Source *source, Str kind, const char *lenient, Catalog *catalog) {
    Frontmatter front = frontmatter_read(arena, source->text);
    for (size_t i = 0; i < front.faults.count; i++) {
        const FrontmatterFault *fault = &front.faults.items[i];
        if (fault->key.len && str_among(fault->key, lenient)) continue;
        Str part = fault->key.len ? str_format(arena, "'%.*s'", STR_ARG(fault->key)) : S("frontmatter");
        catalog_warn(arena, catalog, source->file, fault->line,
                     str_format(arena, "%.*s: %.*s", STR_ARG(part), STR_ARG(fault->cause)));
    }
    vec_push(arena, &catalog->items,
             (Item){.kind = kind,
                    .description = str_trim(yaml_text(yaml_get(&front.fields, "description"))),
                    .body = str_trim(front.body),
                    .file = source->file,
                    .path = source->path,
                    .fields = front.fields,
                    .starts_late = front.is_present && !str_starts(source->text, S("---")),
                    .has_bom = source->has_bom});
    return vec_last(&catalog->items);
}

bool markdown_reword(Arena *arena, const Item *item, Str bytes, Str description, Str *out, Error *err) {
    return frontmatter_set(arena, item->file, bytes, "description", description, out, err);
}
