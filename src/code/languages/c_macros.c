#include "code/languages/c_macros.h"

#include "code/languages/c_text.h"

enum { ARGUMENT_BYTES_MAX = 300, MACRO_NAME_MIN = 3, SCOPE_NAMES_MAX = 8, ANNOTATIONS_MAX = 8, CONDITIONALS_MAX = 32 };

static bool looks_like_macro(Str name) {
    if (name.len < MACRO_NAME_MIN || ascii_is_digit(name.data[0])) return false;
    if (str_starts(name, S("__")) && !str_ends(name, S("__"))) return true;
    for (size_t i = 0; i < name.len; i++) {
        if (ascii_is_lower(name.data[i])) return false;
    }
    return true;
}

/* Past a bracket that opens right at `at`; `at` itself when there is none. */
static size_t skip_arguments(Str text, size_t at) {
    size_t depth = 0;
    for (size_t i = at; char_at(text, at) == '(' && i < text.len && i - at < ARGUMENT_BYTES_MAX; i++) {
        depth += text.data[i] == '(';
        if (text.data[i] == ')' && --depth == 0) return i + 1;
    }
    return at;
}

/* Past the macros with arguments that start at `at`, as after the first of `CHECKED SIZED(1) void *f()`. */
static size_t skip_annotations(Str text, size_t at) {
    for (size_t count = 0; count < ANNOTATIONS_MAX; count++) {
        Str name = name_at(text, at);
        size_t end = skip_arguments(text, at + name.len);
        if (!looks_like_macro(name) || end == at + name.len) break;
        at = skip_space(text, end);
    }
    return at;
}

/* Whether a type and then a name start at `at`: what precedes them cannot be the type. */
static bool starts_declaration(Str text, size_t at) {
    for (size_t scopes = 0; scopes < SCOPE_NAMES_MAX; scopes++, at += strlen("::")) {
        Str type = name_at(text, at);
        if (!type.len || ascii_is_digit(type.data[0])) return false;
        at = skip_space(text, at + type.len);
        char next = char_at(text, at);
        if (!str_starts(str_skip(text, at), S("::")))
            return is_name_byte(next) || next == '*' || next == '&' || next == '<';
    }
    return false;
}

static bool ends_its_line(Str text, size_t at) {
    while (char_at(text, at) == ' ' || char_at(text, at) == '\t') at++;
    return char_at(text, at) == '\n' || char_at(text, at) == '/';
}

/* A macro in the text, and what is on each side of it. */
typedef struct {
    Str text;
    Str before;            /* the last token that was kept */
    bool after_parameters; /* `before` closes a bracket that a name opened: not a cast's, nor an if's */
    Str two_before;
    Str name;
    size_t end; /* past its arguments */
    size_t next;
} Use;

static bool declares_variable(Str before, Str name) {
    static const char NO_TYPES[] =
        "return else do const static extern inline virtual struct enum union unsigned signed long "
        "short volatile constexpr typedef";
    if (!name.len || !before.len || !(is_name_byte(before.data[0]) || before.data[0] == '*' || before.data[0] == '>'))
        return false;
    return ascii_is_lower(name.data[0]) && !str_among(name, NO_TYPES) && !str_among(before, NO_TYPES) &&
           !looks_like_macro(before);
}

static bool is_annotation(const Use *use) {
    Str text = use->text;
    char next = char_at(text, use->next);
    Str next_name = name_at(text, use->next);
    char beyond = char_at(text, skip_space(text, use->next + next_name.len));
    bool bare = text.data + use->end == use->name.data + use->name.len;
    if (str_among(use->before, "class struct")) {
        return next_name.len && !str_is(next_name, "final") &&
               (beyond == '{' || beyond == ':' || is_name_byte(beyond) ||
                (beyond == ';' && str_is(use->before, "class")));
    }
    /* `int count GUARDED_BY(lock);` */
    if (!bare && (next == ';' || next == '=') &&
        (str_is(use->before, "]") || declares_variable(use->two_before, use->before)))
        return true;
    if (use->after_parameters || str_among(use->before, "const noexcept override")) {
        return next == '{' || next == ';' || next == ':' || (use->after_parameters && looks_like_macro(next_name));
    }
    if (!use->before.len || str_among(use->before, "; { } : > static inline extern virtual constexpr")) {
        if (starts_declaration(text, skip_annotations(text, use->next))) return true;
        /* Alone on its line, it stands for whole declarations. */
        bool statement_starts = !use->before.len || str_among(use->before, "; { }");
        return bare && statement_starts && ends_its_line(text, use->end) && str_find_char(use->name, '_') != STR_NONE &&
               (!next || next_name.len || strchr("}/#", next));
    }
    /* Between a return type and the function's name: `int WINAPI f(`. */
    bool after_type = (is_name_byte(use->before.data[0]) || str_is(use->before, "*")) &&
                      !str_among(use->before, "return else typedef unsigned new case");
    return after_type && bare && next_name.len && !looks_like_macro(next_name) && beyond == '(';
}

/* `void printflike(1, 2) say(`: no call is followed by another with nothing between. Returns its end, or 0. */
static size_t find_numbered_annotation(Str text, size_t at, Str name) {
    size_t open = at + name.len;
    if (!name.len || char_at(text, open) != '(' || !ascii_is_digit(char_at(text, open + 1))) return 0;
    size_t close = open + 1;
    while (char_at(text, close) && strchr("0123456789, ", char_at(text, close))) close++;
    if (char_at(text, close) != ')' || str_among(name, "if while switch return sizeof")) return 0;
    size_t next = skip_space(text, close + 1);
    bool names_function = name_at(text, next).len && char_at(text, next + name_at(text, next).len) == '(';
    return names_function ? close + 1 : 0;
}

/* `PRIVATE_UNLESS_TESTED:` */
static bool is_label(const Use *use) {
    size_t after = (size_t)(use->name.data - use->text.data) + use->name.len;
    return char_at(use->text, after) == ':' && ends_its_line(use->text, after + 1) && str_among(use->before, "; { }");
}

/* `TEST_CASE("a title") {` reads as a function once its title is one name. */
static bool is_titled_test(const Use *use) {
    Str after = str_skip(use->text, (size_t)(use->name.data - use->text.data) + use->name.len);
    bool closed = use->text.data[use->end - 1] == ')';
    return closed && str_contains(use->name, S("TEST")) && str_starts(after, S("(\"")) &&
           char_at(use->text, use->next) == '{';
}

/* `DEFINE_CALL(name, int, fd) {` reads as a function once only its name is left. Returns where the rest begins, or 0.
 */
static size_t find_macro_parameters(const Use *use, size_t at) {
    bool at_margin = !at || use->text.data[at - 1] == '\n';
    if (!at_margin || char_at(use->text, use->next) != '{' || str_contains(use->name, S("TEST"))) return 0;
    size_t comma = str_find_char(str_slice(use->text, at, use->end), ',');
    return comma != STR_NONE && (!use->before.len || str_among(use->before, "; } )")) ? at + comma : 0;
}

static void join_title(char *bytes, size_t from, size_t to) {
    for (size_t at = from; at < to; at++)
        bytes[at] = (char)(ascii_is_alnum(bytes[at]) || bytes[at] == '\n' ? bytes[at] : '_');
}

/* An open #if. */
typedef struct {
    long depth; /* of brackets, where it began */
    bool dropping;
    bool drop_rest;
} Conditional;

typedef struct {
    Conditional open[CONDITIONALS_MAX];
    size_t count; /* may exceed what `open` holds */
    long depth;
    char last; /* the last character of code */
} Branches;

static bool is_dropping(const Branches *branches) {
    return branches->count && branches->open[MIN(branches->count, CONDITIONALS_MAX) - 1].dropping;
}

/* False for a directive that is no conditional. */
static bool take_directive(Branches *branches, Str directive) {
    Str word = name_at(directive, skip_space(directive, 1));
    Conditional *top =
        branches->count && branches->count <= CONDITIONALS_MAX ? &branches->open[branches->count - 1] : NULL;
    if (str_among(word, "if ifdef ifndef")) {
        bool outer = is_dropping(branches);
        bool never = str_is(word, "if") &&
                     str_is(str_trim(str_skip(directive, (size_t)(word.data - directive.data) + word.len)), "0");
        if (branches->count < CONDITIONALS_MAX)
            branches->open[branches->count] = (Conditional){branches->depth, outer || never, outer};
        branches->count++;
    } else if (str_among(word, "else elif elifdef elifndef")) {
        if (!top) return true;
        top->drop_rest |= !top->dropping && (branches->depth != top->depth || !strchr(";{},:", branches->last));
        top->dropping = top->drop_rest;
    } else if (str_is(word, "endif")) {
        branches->count -= branches->count > 0;
    } else {
        return false;
    }
    return true;
}

/* Passes code that has no bracket, and starts no comment, literal or directive. Most is such. */
static size_t skip_plain_code(Str text, size_t at, Branches *branches) {
    static const bool STOPS[UINT8_MAX + 1] = {['#'] = true, ['"'] = true, ['\''] = true, ['/'] = true,
                                              ['('] = true, [')'] = true, ['{'] = true,  ['}'] = true};
    size_t end = at;
    while (end < text.len && !STOPS[(uint8_t)text.data[end]]) end++;
    size_t last = end;
    while (last > at && ascii_is_space(text.data[last - 1])) last--;
    if (last > at) branches->last = text.data[last - 1];
    return end;
}

/* The grammars take #if only between whole declarations. So the directives go, and every branch stays, unless one ends
 * in the middle of something: then the others are alternatives to it, and go too. */
static void mask_conditionals(char *bytes, size_t len) {
    Str text = {bytes, len};
    Branches branches = {.last = ';'};
    for (size_t at = skip_space(text, 0); at < len; at = skip_space(text, at)) {
        size_t past = MAX(skip_non_code(text, at), at + 1);
        char c = bytes[at];
        if ((c == '#' && take_directive(&branches, str_slice(text, at, past))) || is_dropping(&branches)) {
            /* A comment that starts on the directive's line may run on. */
            size_t comment = c == '#' ? str_find(str_slice(text, at, past), S("/*")) : STR_NONE;
            if (comment != STR_NONE) past = at + comment;
            blank(bytes, at, past);
        } else if (past == at + 1) {
            branches.depth += (c == '{' || c == '(') - (c == '}' || c == ')');
            branches.last = c;
        }
        at = is_dropping(&branches) ? past : skip_plain_code(text, past, &branches);
    }
}

static bool opens_no_parameters(Str word) {
    return word.len <= strlen("return") && str_among(word, "if while for switch return else case sizeof");
}

void c_mask_macros(char *bytes, size_t len) {
    mask_conditionals(bytes, len);
    Str text = {bytes, len};
    Use use = {.text = text};
    uint64_t opened_by_name = 0; /* a bit for each open bracket */
    for (size_t at = skip_space(text, 0); at < len; at = skip_space(text, at)) {
        size_t past = skip_non_code(text, at);
        if (past > at) {
            if (bytes[at] == '"' || bytes[at] == '\'') use = (Use){text, .before = S("\"")};
            at = past;
            continue;
        }
        use.name = name_at(text, at);
        bool is_macro = looks_like_macro(use.name);
        size_t annotation_end = is_macro ? 0 : find_numbered_annotation(text, at, use.name);
        if (annotation_end) {
            blank(bytes, at, annotation_end);
            at = annotation_end;
            continue;
        }
        if (is_macro) {
            use.end = skip_arguments(text, at + use.name.len);
            use.next = skip_space(text, use.end);
            if (is_label(&use)) use.end++;
            if (is_titled_test(&use)) join_title(bytes, at + use.name.len + 1, use.end - 1);
            size_t parameters = find_macro_parameters(&use, at);
            if (parameters) blank(bytes, parameters, use.end - 1);
            if (is_label(&use) || is_annotation(&use)) {
                blank(bytes, at, use.end);
                at = use.end;
                continue;
            }
        }
        if (bytes[at] == '(') {
            bool by_name = use.before.len && is_name_byte(use.before.data[0]) && !opens_no_parameters(use.before);
            opened_by_name = opened_by_name << 1 | by_name;
        }
        use.after_parameters = bytes[at] == ')' && opened_by_name & 1;
        if (bytes[at] == ')') opened_by_name >>= 1;
        use.two_before = use.before;
        use.before = use.name.len ? use.name : str_slice(text, at, at + 1);
        at += use.before.len;
    }
}

void c_use_masked_macros(Extractor *extractor) {
    Str source = extractor->source;
    Outline *outline = extractor->outline;
    const uint32_t *owners = NULL;
    uint32_t line = 1;
    size_t counted = 0; /* up to where `line` is right */
    for (size_t at = 0; (at += str_shared_prefix(str_skip(source, at), str_skip(extractor->text, at))) < source.len;) {
        Str name = name_at(source, at);
        if (looks_like_macro(name) || find_numbered_annotation(source, at, name)) {
            line += (uint32_t)str_count(str_slice(source, counted, at), '\n');
            counted = at;
            if (!owners) owners = outline_line_owners(extractor->arena, outline);
            vec_push(extractor->arena, &outline->uses, (Ref){name, REF_USE, .from = owners[line], .line = line});
        }
        size_t past = source.data[at] == '#' ? at : skip_non_code(source, at);
        at = MAX(past, at + MAX(name.len, 1));
    }
}
