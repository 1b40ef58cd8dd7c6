#include "guidance/catalog/frontmatter.h"

#include "base/json/json_writer.h"
#include "base/text/text.h"
#include "guidance/catalog/user_file.h"

/* A key at the margin, and the lines under it up to the last that is neither blank nor a comment. */
typedef struct {
    Str key;
    Str text;
    size_t line;
} Entry;

typedef VEC(Entry) Entries;

static Str key_of(Str line) {
    size_t len = 0;
    while (len < line.len &&
           (ascii_is_alnum(line.data[len]) || line.data[len] == '_' || (len && line.data[len] == '-')))
        len++;
    Str after = str_trim(str_skip(line, len));
    return str_slice(line, 0, str_starts(after, S(":")) && !str_starts(after, S("://")) ? len : 0);
}

static Entries entries_of(Arena *arena, Str block, size_t number) {
    Entries entries = {0};
    for (Str line; str_next_line(&block, &line); number++) {
        Str key = key_of(line);
        if (key.len) {
            vec_push(arena, &entries, (Entry){key, line, number});
        } else if (entries.count && str_trim(line).len && line.data[0] != '#') {
            Str *text = &vec_last(&entries)->text;
            text->len = (size_t)(line.data - text->data) + line.len;
        }
    }
    return entries;
}

static Str raw_value(const Entry *entry) {
    return str_trim(str_skip(entry->text, str_find_char(entry->text, ':') + 1));
}

static Str literal_value(Arena *arena, const Entry *entry) {
    Str value = raw_value(entry);
    if (str_among(str_trim(str_slice(value, 0, str_find_char(value, '\n'))), "| |- |+ > >- >+"))
        value = str_skip(value, 2);
    bool is_quoted = value.len > 1 && strchr("\"'", value.data[0]) && value.data[value.len - 1] == value.data[0];
    return text_squeeze(arena, is_quoted ? str_slice(value, 1, value.len - 1) : value);
}

static void add_fault(Arena *arena, Frontmatter *out, const Entry *entry, Str cause) {
    vec_push(arena, &out->faults, (FrontmatterFault){entry->key, entry->line, cause});
}

static void read_entry(Arena *arena, const Entry *entry, Frontmatter *out) {
    Yaml parsed;
    YamlFault fault = {.cause = S("a space must follow the colon")};
    Yaml field = {.type = YAML_TEXT, .key = entry->key, .text = literal_value(arena, entry), .line = entry->line};
    if (yaml_read(arena, entry->text, entry->line, &parsed, &fault) && parsed.type == YAML_MAP &&
        parsed.children.count) {
        field = parsed.children.items[0];
    } else {
        add_fault(arena, out, entry, str_format(arena, "it is not strict YAML (%.*s)", STR_ARG(fault.cause)));
    }
    Yaml *earlier = (Yaml *)yaml_get(&out->fields, str_c(arena, entry->key));
    if (earlier) {
        add_fault(arena, out, entry, S("it is given twice, and the last is used"));
        *earlier = field;
    } else {
        vec_push(arena, &out->fields.children, field);
    }
}

/* Valid YAML that does not mean what its author did. */
static void check_entry(Arena *arena, const Entry *entry, Frontmatter *out) {
    Yaml *field = (Yaml *)yaml_get(&out->fields, str_c(arena, entry->key));
    Str raw = raw_value(entry);
    if (!field || !raw.len || !str_is(entry->key, "description")) return;
    if (field->type >= YAML_LIST) {
        *field = (Yaml){.type = YAML_TEXT, .key = entry->key, .text = literal_value(arena, entry), .line = entry->line};
        add_fault(arena, out, entry, S("YAML reads it as a list or a map, not as text: put it in quotes"));
    } else if (!strchr("\"'|>", raw.data[0]) && str_contains(raw, S(" #")) && !str_contains(field->text, S(" #"))) {
        add_fault(arena, out, entry, S("all that follows ' #' is a comment, which no agent sees: put it in quotes"));
    }
}

bool frontmatter_split(Str text, Str *block, Str *body) {
    Str line;
    if (!str_next_line(&text, &line) || !str_is(str_trim(line), "---")) return false;
    for (const char *start = text.data; str_next_line(&text, &line);) {
        if (!str_is(str_trim(line), "---")) continue;
        *block = (Str){start, (size_t)(line.data - start)};
        *body = text;
        return true;
    }
    return false;
}

/* Passes over blank lines before the block, and counts them. */
static bool find_block(Str text, Str *block, Str *body, size_t *first_line) {
    *first_line = 2;
    for (Str rest = text, line; str_next_line(&rest, &line) && !str_trim(line).len; text = rest) ++*first_line;
    return frontmatter_split(text, block, body);
}

Frontmatter frontmatter_read(Arena *arena, Str text) {
    Frontmatter out = {.fields.type = YAML_MAP, .body = text};
    Str block;
    size_t first_line;
    out.is_present = find_block(text, &block, &out.body, &first_line);
    if (!out.is_present) {
        if (str_starts(text, S("---")))
            add_fault(arena, &out, &(Entry){.line = 1}, S("it is never closed by a '---' line"));
        return out;
    }
    if (first_line > 2) add_fault(arena, &out, &(Entry){.line = 1}, S("it must start on the first line"));
    Entries entries = entries_of(arena, block, first_line);
    Yaml whole;
    YamlFault fault;
    if (yaml_read(arena, block, first_line, &whole, &fault) && whole.type == YAML_MAP) {
        out.fields = whole;
    } else {
        for (size_t i = 0; i < entries.count; i++) read_entry(arena, &entries.items[i], &out);
    }
    for (size_t i = 0; i < entries.count; i++) check_entry(arena, &entries.items[i], &out);
    return out;
}

/* Bare where every reader would take it as this text, since Cursor's is no YAML reader. */
static Str spell(Arena *arena, Str value) {
    bool is_bare = value.len && ascii_is_alpha(value.data[0]) && str_contains(value, S(" ")) &&
                   !str_contains(value, S(": ")) && !str_contains(value, S(" #")) && !str_ends(value, S(":"));
    Buf out = {0};
    json_add_quoted(&out, value);
    Str quoted = buf_finish(&out, arena);
    for (size_t i = 0; i < value.len; i++) is_bare &= (uint8_t)value.data[i] >= ' ';
    return is_bare ? value : quoted;
}

/* The bytes to replace, which are none when the key is new, and what goes there. */
static Str plan_edit(Arena *arena, Str text, const char *key, Str value, Str *old) {
    const char *end = user_file_line_end(text);
    Str entry = str_format(arena, "%s: %.*s", key, STR_ARG(spell(arena, value)));
    Str block;
    Str body;
    size_t first_line;
    if (!find_block(text, &block, &body, &first_line)) {
        *old = str_slice(text, 0, 0);
        return str_format(arena, "---%s%s%s---%s", end, entry.data, end, end);
    }
    Entries entries = entries_of(arena, block, first_line);
    for (size_t i = entries.count; i--;) {
        *old = entries.items[i].text;
        if (str_is(entries.items[i].key, key)) return entry;
    }
    *old = str_skip(block, block.len);
    return str_format(arena, "%s%s", entry.data, end);
}

static bool keeps_other_fields(Arena *arena, const Yaml *before, const Yaml *after, const char *key) {
    for (size_t i = 0; i < before->children.count; i++) {
        const Yaml *old = &before->children.items[i];
        const Yaml *new = yaml_get(after, str_c(arena, old->key));
        if (str_is(old->key, key)) continue;
        if (!new || !str_equal(old->text, new->text) || old->children.count != new->children.count) return false;
    }
    return after->children.count == before->children.count + !yaml_get(before, key);
}

bool frontmatter_set(Arena *arena, Str name, Str bytes, const char *key, Str value, Str *out, Error *err) {
    if (!user_file_check(arena, name, bytes, err)) return false;
    size_t mark = str_starts(bytes, S("\uFEFF")) ? strlen("\uFEFF") : 0;
    Str text = str_skip(bytes, mark);
    Str old;
    Str new = plan_edit(arena, text, key, value, &old);
    size_t from = (size_t)(old.data - bytes.data);
    *out = str_splice(arena, bytes, from, from + old.len, new);

    Frontmatter before = frontmatter_read(arena, text_unix_lines(arena, text));
    Frontmatter after = frontmatter_read(arena, text_unix_lines(arena, str_skip(*out, mark)));
    bool is_unclosed = !before.is_present && before.faults.count;
    if (!is_unclosed && str_equal(yaml_text(yaml_get(&after.fields, key)), value) &&
        keeps_other_fields(arena, &before.fields, &after.fields, key)) {
        return true;
    }
    return error_set(err, ERROR_INPUT,
                     "%.*s: '%s' cannot be changed without touching the rest of the frontmatter, "
                     "so it is left as it is",
                     STR_ARG(name), key);
}
