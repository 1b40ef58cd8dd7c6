#include "code/languages/markup.h"

#include "code/parse/expression.h"
#include "code/parse/titles.h"

/* Svelte's `use:tooltip` and `transition:fade` name a function. */
static const char DIRECTIVES[] = "use transition in out animate";

/* An element or a block that has bound names, until its end. */
typedef struct {
    Str name;
    size_t locals_before;
    size_t inner; /* the open elements of its name that are inside it */
} Opened;

typedef struct {
    Extractor *extractor;
    VEC(Opened) opened;
    Str text;
    size_t counted; /* up to where `line` is right */
    uint32_t line;
} Markup;

void markup_keep_scripts(char *bytes, size_t len) {
    for (size_t at = 0; at < len;) {
        Str rest = {bytes + at, len - at};
        Str tag = str_skip(rest, str_find(rest, S("<script")));
        Str script = str_skip(tag, MIN(str_find_char(tag, '>'), tag.len) + 1);
        for (; bytes + at < script.data; at++) bytes[at] = (char)(bytes[at] == '\n' ? '\n' : ' ');
        at += MIN(str_find(script, S("</script")), script.len);
    }
}

/* Parts of the text must be asked about in order. */
static uint32_t line_of(Markup *markup, Str part) {
    size_t offset = (size_t)(part.data - markup->text.data);
    markup->line += (uint32_t)str_count(str_slice(markup->text, markup->counted, offset), '\n');
    markup->counted = MAX(markup->counted, offset);
    return markup->line;
}

static Str name_at_start(Str text, const char *other_bytes) {
    size_t end = 0;
    while (end < text.len && (is_name_byte(text.data[end]) || (text.data[end] && strchr(other_bytes, text.data[end]))))
        end++;
    return str_slice(text, 0, end);
}

/* The length of `text` up to and with `end`, or all of it. */
static size_t length_through(Str text, Str end) {
    size_t at = str_find(text, end);
    return at == STR_NONE ? text.len : at + end.len;
}

static char first_mark(Str text) {
    while (text.len && ascii_is_space(text.data[0])) text = str_skip(text, 1);
    return (char)(text.len ? text.data[0] : '\0');
}

/* `before` is the code that comes before the name, and `after` what follows. */
static void add_name(Markup *markup, Str before, Str name, Str after) {
    Extractor *extractor = markup->extractor;
    Str lead = str_trim_end(before);
    bool is_key = first_mark(after) == ':' && (str_ends(lead, S("{")) || str_ends(lead, S(",")));
    if (is_key || ascii_is_digit(name.data[0])) return;
    size_t start;
    Str expression = expression_from_code(extractor->arena, (Str){before.data, before.len + name.len}, &start);
    /* Svelte reads the store `count` as `$count`. */
    if (str_starts(expression, S("$")) && !str_starts(after, S("("))) expression = str_skip(expression, 1);
    extract_ref(extractor, first_mark(after) == '(' ? REF_CALL : REF_USE, expression, line_of(markup, name));
}

static void read_code(Markup *markup, Str code) {
    for (size_t at = 0; at < code.len;) {
        Str rest = str_skip(code, at);
        Str name = name_at_start(rest, "");
        if (name.len) add_name(markup, str_slice(code, 0, at), name, str_skip(rest, name.len));
        bool is_quote = rest.data[0] == '"' || rest.data[0] == '\'';
        at += is_quote ? 1 + length_through(str_skip(rest, 1), str_slice(rest, 0, 1)) : MAX(name.len, 1);
    }
}

static void open_part(Markup *markup, Str name, size_t locals_before) {
    if (markup->extractor->locals.count > locals_before) {
        vec_push(markup->extractor->arena, &markup->opened, (Opened){name, .locals_before = locals_before});
    } else if (markup->opened.count && str_equal(vec_last(&markup->opened)->name, name)) {
        vec_last(&markup->opened)->inner++;
    }
}

static void close_part(Markup *markup, Str name) {
    Opened *last = markup->opened.count ? vec_last(&markup->opened) : NULL;
    if (!last || !str_equal(last->name, name)) return;
    if (last->inner) {
        last->inner--;
        return;
    }
    markup->extractor->locals.count = last->locals_before;
    markup->opened.count--;
}

/* They hide a script's names. */
static void bind_names(Markup *markup, Str pattern) {
    while (pattern.len) {
        Str name = name_at_start(pattern, "");
        if (name.len) extract_local(markup->extractor, name, EXPRESSION_UNKNOWN, 0);
        pattern = str_skip(pattern, MAX(name.len, 1));
    }
}

/* `text` starts with a brace. Returns the length up to and with the one that closes it. */
static size_t read_braces(Markup *markup, Str text) {
    size_t end = 0;
    for (size_t depth = 0; end < text.len; end++) {
        depth += text.data[end] == '{';
        if (text.data[end] == '}' && --depth == 0) break;
    }
    Str code = str_slice(text, 1, end);
    /* Svelte's `{#each items as item (key)}`, `{:else}` and `{@html text}` start with a word of their own. */
    if (code.len && strchr("#:/@", code.data[0])) code = str_skip(code, 1 + name_at_start(str_skip(code, 1), "").len);
    size_t as = str_starts(text, S("{#each")) ? str_find(code, S(" as ")) : STR_NONE;
    read_code(markup, str_slice(code, 0, as));
    Str pattern = str_skip(code, as);
    size_t locals = markup->extractor->locals.count;
    bind_names(markup, str_slice(pattern, 0, str_find_char(pattern, '(')));
    if (str_starts(text, S("{#each"))) open_part(markup, S("#each"), locals);
    if (str_starts(text, S("{/each"))) close_part(markup, S("#each"));
    return end + 1;
}

static void read_value(Markup *markup, Str attribute, Str value) {
    if (str_is(attribute, "v-for")) {
        size_t in = MIN(str_find(value, S(" in ")), str_find(value, S(" of ")));
        read_code(markup, str_skip(value, in));
        bind_names(markup, str_slice(value, 0, in));
    } else if (str_starts(attribute, S("#")) || str_starts(attribute, S("v-slot"))) {
        bind_names(markup, value);
    } else if (str_starts(attribute, S(":")) || str_starts(attribute, S("@")) || str_starts(attribute, S("v-"))) {
        read_code(markup, value);
    } else {
        for (size_t at; (at = str_find_char(value, '{')) != STR_NONE;)
            value = str_skip(value, at + read_braces(markup, str_skip(value, at)));
    }
}

static void read_directive(Markup *markup, Str attribute) {
    size_t colon = str_find_char(attribute, ':');
    if (colon == STR_NONE || !str_among(str_slice(attribute, 0, colon), DIRECTIVES)) return;
    Str name = name_at_start(str_skip(attribute, colon + 1), "");
    extract_ref(markup->extractor, REF_USE, name, line_of(markup, name));
}

/* `text` starts after a tag's name. Returns the length up to the tag's end. */
static size_t read_attributes(Markup *markup, Str text) {
    Str attribute = S("");
    size_t at = 0;
    while (at < text.len && text.data[at] != '>') {
        Str rest = str_skip(text, at);
        Str name = name_at_start(rest, "-:@#.[]|");
        if (name.len) {
            attribute = name;
            read_directive(markup, attribute);
            at += name.len;
        } else if (rest.data[0] == '"' || rest.data[0] == '\'') {
            size_t length = length_through(str_skip(rest, 1), str_slice(rest, 0, 1));
            read_value(markup, attribute, str_slice(rest, 1, length));
            at += 1 + length;
        } else {
            at += rest.data[0] == '{' ? read_braces(markup, rest) : 1;
        }
    }
    return at;
}

/* `text` starts with "<". Returns the length of the tag, or of the whole element if it holds no markup. */
static size_t read_tag(Markup *markup, Str text) {
    if (str_starts(text, S("<!--"))) return length_through(text, S("-->"));
    if (str_starts(text, S("</"))) close_part(markup, name_at_start(str_skip(text, 2), "-.:"));
    Str name = name_at_start(str_skip(text, 1), "-.:");
    if (!name.len || !ascii_is_alpha(name.data[0])) return 1;
    if (str_is(name, "script")) return length_through(text, S("</script"));
    if (str_is(name, "style")) return length_through(text, S("</style"));
    bool is_component = ascii_is_upper(name.data[0]) || str_find_char(name, '-') != STR_NONE;
    if (is_component && str_find_char(name, ':') == STR_NONE)
        extract_ref(markup->extractor, REF_CALL, title_of_component(markup->extractor->arena, name),
                    line_of(markup, name));
    size_t locals = markup->extractor->locals.count;
    size_t length = 1 + name.len + read_attributes(markup, str_skip(text, 1 + name.len));
    open_part(markup, name, locals);
    if (str_ends(str_slice(text, 0, length), S("/"))) close_part(markup, name);
    return length;
}

void markup_read(Extractor *extractor) {
    Markup markup = {extractor, .text = extractor->source, .line = 1};
    for (size_t at = 0; at < markup.text.len;) {
        Str rest = str_skip(markup.text, at);
        if (rest.data[0] == '<') {
            at += read_tag(&markup, rest);
        } else {
            at += rest.data[0] == '{' ? read_braces(&markup, rest) : 1;
        }
    }
}
