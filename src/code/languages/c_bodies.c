#include "code/languages/c_bodies.h"

#include "code/languages/c_text.h"
#include "code/parse/extractor.h"
#include "code/parse/syntax.h"
#include "os/thread.h"

/* Words that a bracket follows without a call. */
static const char NOT_CALLED[] =
    "if for while switch return sizeof else do case typeof __typeof__ __typeof offsetof _Generic _Alignof alignof "
    "__alignof__ __attribute__ asm __asm __asm__ goto defined void int char long short unsigned float double const";
/* With those, the words that name nothing of a repository's. */
static const char NOT_USED[] = "NULL break continue default struct union enum static extern signed volatile size_t";
/* Words that an expression follows; after any other, a name is being declared. */
static const char BEFORE_EXPRESSION[] = "return else do case sizeof goto struct union enum __extension__";

/* Every name of a body is looked for in those lists. This has a bit for the length of each of their words, by its first
 * byte, which settles it for nearly all names. */
static uint32_t keyword_lengths[UINT8_MAX + 1];

static void note_keywords(void) {
    const char *const lists[] = {NOT_CALLED, NOT_USED, BEFORE_EXPRESSION};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (Str word, rest = str_from(lists[i]); str_next(&rest, ' ', &word);)
            keyword_lengths[(uint8_t)word.data[0]] |= UINT32_C(1) << word.len % 32;
    }
}

static bool is_among(Str name, const char *keywords) {
    return keyword_lengths[(uint8_t)name.data[0]] >> name.len % 32 & 1 && str_among(name, keywords);
}

/* The tokens of code: names, numbers, literals, directives and single marks. Comments and line splices are passed over.
 */
typedef struct {
    Str text;
    size_t at; /* past `token` */
    Str token;
    Str before;
    Str two_before;
} Tokens;

static inline bool tokens_next(Tokens *tokens) {
    Str text = tokens->text;
    for (size_t at = tokens->at; (at = skip_space(text, at)) < text.len;) {
        size_t end = at + name_at(text, at).len;
        char first = text.data[at];
        while (ascii_is_digit(first) && char_at(text, end) == '\'' && ascii_is_alnum(char_at(text, end + 1)))
            end += 1 + name_at(text, end + 1).len;
        if (first == '-' && (char_at(text, at + 1) == '-' || char_at(text, at + 1) == '>')) end = at + 2;
        if (end == at) end = MAX(skip_non_code(text, at), at + 1);
        if (first != '\\' && (first != '/' || end == at + 1)) {
            *tokens = (Tokens){text, end, str_slice(text, at, end), tokens->token, tokens->before};
            return true;
        }
        at = end;
    }
    return false;
}

static char mark_of(Str token) { return char_at(token, 0); }

static bool is_name(Str token) { return is_name_byte(mark_of(token)) && !ascii_is_digit(mark_of(token)); }

static bool is_tag_keyword(Str token) {
    return str_equal(token, S("struct")) || str_equal(token, S("union")) || str_equal(token, S("enum"));
}

static bool starts_line(const Tokens *tokens) {
    return tokens->token.data > tokens->text.data && tokens->token.data[-1] == '\n';
}

/* Reads from an opening brace to the one that closes it. False, and somewhere between, if the grammar must see it. */
static bool read_plain_body(Tokens *tokens) {
    for (size_t depth = 1; tokens_next(tokens);) {
        char mark = mark_of(tokens->token);
        if (mark == '#' || str_equal(tokens->token, S("typedef"))) return false;
        if (mark == '{' && (is_tag_keyword(tokens->before) || is_tag_keyword(tokens->two_before))) return false;
        depth += mark == '{';
        if (mark != '}') continue;
        if (--depth == 0) return true;
        /* A brace at the margin ends a function: a macro must have hidden the end of some block. */
        if (starts_line(tokens)) return false;
    }
    return false;
}

/* Between two tokens there are only spaces and comments. */
static void hollow_comments(char *bytes, size_t from, size_t to) {
    Str gap = {bytes, to};
    for (size_t at = from, end; (at = skip_space(gap, at)) < to; at = end) {
        end = MAX(skip_non_code(gap, at), at + 1);
        if (char_at(gap, at + 1) == '*') syntax_hollow(bytes, at + strlen("/*"), end - strlen("*/"));
    }
}

/* Generated headers line up their values, and are half spaces. */
static void hollow_padding(char *bytes, Str directive) {
    Str padding = S("        ");
    size_t start = str_find(directive, padding);
    if (start == STR_NONE || !str_starts(directive, S("#define"))) return;
    size_t end = start;
    while (char_at(directive, end) == ' ') end++;
    size_t offset = (size_t)(directive.data - bytes);
    if (is_name_byte(char_at(directive, end))) syntax_hollow(bytes, offset + start, offset + end);
}

void c_hollow_bodies(char *bytes, size_t len) {
    bool attributed = false; /* as in `struct __attribute__((packed)) {` */
    for (Tokens tokens = {.text = {bytes, len}}; tokens_next(&tokens);) {
        char mark = mark_of(tokens.token);
        hollow_comments(bytes, tokens.before.len ? (size_t)(tokens.before.data - bytes) + tokens.before.len : 0,
                        tokens.at - tokens.token.len);
        if (mark == '#') hollow_padding(bytes, tokens.token);
        attributed |= is_tag_keyword(tokens.before) && str_starts(tokens.token, S("__"));
        bool opens_body =
            mark == '{' && !attributed && (mark_of(tokens.before) == ')' || mark_of(tokens.before) == '=');
        if (mark == '{' || mark == ';') attributed = false;
        size_t start = tokens.at;
        if (opens_body && read_plain_body(&tokens)) syntax_hollow(bytes, start, tokens.at - 1);
    }
}

static bool follows_type(const Tokens *tokens) {
    return is_name(tokens->before) && !is_among(tokens->before, BEFORE_EXPRESSION);
}

/* The `name` of a `(*name)(` that comes next, or "". */
static Str function_pointer_after(Tokens ahead) {
    Str name = S("");
    for (const char *wanted = "(*n)("; *wanted; wanted++) {
        if (!tokens_next(&ahead)) return S("");
        if (*wanted == 'n' ? !is_name(ahead.token) : mark_of(ahead.token) != *wanted) return S("");
        if (*wanted == 'n') name = ahead.token;
    }
    return name;
}

/* `tokens` is at the name before a bracket. */
static void add_call(Extractor *extractor, const Tokens *tokens, uint32_t line) {
    if (follows_type(tokens) || is_among(tokens->token, NOT_CALLED)) return;
    bool member = mark_of(tokens->before) == '.' || str_equal(tokens->before, S("->"));
    extract_call(extractor, member ? str_slice(tokens->text, 0, tokens->at) : tokens->token, line);
}

/* `tokens` is at a name before anything else. A member is a field, which is no symbol. */
static bool is_use(const Tokens *tokens, char next) {
    bool is_member = mark_of(tokens->before) == '.' || str_equal(tokens->before, S("->"));
    bool is_label = str_equal(tokens->before, S("goto")) || (next == ':' && starts_line(tokens));
    return !is_member && !is_label && !is_among(tokens->token, NOT_CALLED) && !is_among(tokens->token, NOT_USED);
}

static char next_mark(const Tokens *tokens) {
    char next = char_at(tokens->text, skip_space(tokens->text, tokens->at));
    if (next != '/' && next != '\\') return next;
    Tokens ahead = *tokens;
    return (char)(tokens_next(&ahead) ? mark_of(ahead.token) : '\0');
}

/* Where the tokens are in a statement. */
typedef struct {
    size_t count; /* of its tokens so far */
    long depth;   /* of brackets */
    bool declares;
    bool in_value; /* after a declarator's "=" */
} Statement;

/* A statement declares when it starts with a name that another name or a "*" follows. */
static void follow_statement(Statement *statement, const Tokens *tokens) {
    char mark = mark_of(tokens->token);
    if (++statement->count == 2)
        statement->declares =
            (mark == '*' || is_name(tokens->token)) && (follows_type(tokens) || is_tag_keyword(tokens->before));
    bool is_value = statement->in_value && (mark == '{' || (mark == '}' && statement->depth));
    if (mark == '(' || mark == '[' || (is_value && mark == '{')) statement->depth++;
    if (mark == ')' || mark == ']' || (is_value && mark == '}')) statement->depth--;
    if (!statement->depth && (mark == '=' || mark == ',')) statement->in_value = mark == '=';
    bool ends = mark == ';' || statement->depth < 0 || (!is_value && (mark == '{' || mark == '}'));
    if (ends) *statement = (Statement){0};
}

void c_use_hidden_tag(Extractor *extractor, Str tag, uint32_t line) {
    if (!extract_is_local(extractor, tag)) return;
    Ref use = {tag, REF_USE, .from = vec_last(&extractor->scopes)->symbol, .line = line};
    vec_push(extractor->arena, &extractor->outline->uses, use);
}

void act_c_body(Extractor *extractor, TSNode node, const Rule *rule) {
    (void)rule;
    static Once once;
    once_run(&once, note_keywords);
    if (ts_node_named_child_count(node)) return;
    bool in_code = extract_in_code(extractor) && !node_is(node, "initializer_list");
    Tokens tokens = {.text = node_text(extractor, node)};
    Statement statement = {0};
    uint32_t line = node_line(node);
    size_t counted = 0; /* up to where `line` is right */
    while (tokens_next(&tokens)) {
        follow_statement(&statement, &tokens);
        bool named = is_name(tokens.token);
        bool in_declarator = in_code && statement.declares && !statement.in_value && !statement.depth;
        if (!named && !in_declarator) continue;
        char next = next_mark(&tokens);
        /* A variable hides a function of its name. */
        bool may_be_type = in_declarator || (in_code && statement.count == 1);
        Str variable = next == '(' && may_be_type ? function_pointer_after(tokens) : S("");
        bool is_tag = is_tag_keyword(tokens.before);
        if (named && in_declarator && !is_tag && (next == '=' || next == ';' || next == ',' || next == '['))
            variable = tokens.token;
        if (named && in_code && next == '=' && follows_type(&tokens)) variable = tokens.token;
        if (variable.len) extract_local(extractor, variable, EXPRESSION_UNKNOWN, 0);
        bool is_prototype = in_declarator && mark_of(tokens.before) == '*';
        if (!named || variable.data == tokens.token.data) continue;
        bool is_call = next == '(' && !variable.len;
        if (is_call ? is_prototype : !is_use(&tokens, next)) continue;
        line += (uint32_t)str_count(str_slice(tokens.text, counted, tokens.at), '\n');
        counted = tokens.at;
        if (is_call) {
            add_call(extractor, &tokens, line);
        } else {
            extract_ref(extractor, REF_USE, tokens.token, line);
            if (is_tag) c_use_hidden_tag(extractor, tokens.token, line);
        }
    }
}
