#include "front/cli/arguments.h"

#include "base/limits.h"
#include "base/text/text.h"
#include "front/cli/commands.h"
#include "front/cli/lode.h"
#include "front/cli/names.h"
#include "os/charsets.h"
#include "os/file.h"
#include "os/fs.h"

enum { SUGGEST_EDITS_MAX = 2 };

typedef struct {
    Arena *arena;
    const StrList *words;
    size_t next;
    Invocation *out;
    StrList positionals;
    Str data_dir;
} Parser;

Str arguments_label(Arena *arena, const Param *param) {
    if (param->traits & PARAM_POSITIONAL) return str_from(param->placeholder);
    if (param->traits & PARAM_RENAMED) return str_lower(arena, str_format(arena, "--%s", param->placeholder));
    return str_replace_char(arena, str_format(arena, "--%s", param->name), '_', '-');
}

/* A word with white space before any "=" is pasted text, whatever it starts with. */
static bool is_flag(Str word) {
    if (word.len < 2 || word.data[0] != '-' || ascii_is_digit(word.data[1])) return false;
    for (size_t i = 0; i < word.len && word.data[i] != '='; i++) {
        if (ascii_is_space(word.data[i])) return false;
    }
    return true;
}

static Str flag_name(Str word) { return str_slice(word, 0, str_find_char(word, '=')); }

static const Param *find_flag(Arena *arena, const Operation *operation, Str flag) {
    for (const Param *param = operation->params; param->name; param++) {
        if (!(param->traits & PARAM_POSITIONAL) && str_equal(arguments_label(arena, param), flag)) return param;
    }
    return NULL;
}

/* Whether the word is one or more of the operation's short flags, such as "-i", "-rnw" or "-A3". */
static bool is_short_flags(const Operation *operation, Str word) {
    return operation && word.len > 1 && word.data[0] == '-' && operation_param_by_letter(operation, word.data[1]);
}

/* Whether the next word is this one's value. */
static bool awaits_value(Arena *arena, const Operation *operation, Str word) {
    if (!is_short_flags(operation, word)) {
        const Param *param = find_flag(arena, operation, word);
        return param && param->type != PARAM_FLAG;
    }
    for (size_t i = 1; i < word.len; i++) {
        const Param *param = operation_param_by_letter(operation, word.data[i]);
        if (param && param->type != PARAM_FLAG) return i + 1 == word.len;
    }
    return false;
}

static bool takes_value_anywhere(Arena *arena, Str flag) {
    for (const OperationGroup *const *group = command_groups(arena); *group; group++) {
        for (const Operation *const *operation = (*group)->operations; *operation; operation++) {
            if (awaits_value(arena, *operation, flag)) return true;
        }
    }
    return str_is(flag, "--data-dir");
}

/* The position of the command: the first word from `from` that is neither a flag nor a flag's value. */
static size_t find_command(Arena *arena, const StrList *words, size_t from) {
    size_t at = from;
    while (at < words->count && is_flag(words->items[at])) at += takes_value_anywhere(arena, words->items[at]) ? 2 : 1;
    return at;
}

static bool unknown(Arena *arena, const char *what, Str word, const StrList *known, Error *err) {
    Str hint = S("");
    size_t best = SUGGEST_EDITS_MAX + 1;
    for (size_t i = 0; i < known->count; i++) {
        size_t distance = str_distance(word, known->items[i]);
        if (distance >= best) continue;
        best = distance;
        hint = str_format(arena, "; did you mean '%.*s'?", STR_ARG(known->items[i]));
    }
    return error_set(err, ERROR_USAGE, "unknown %s '%.*s'%.*s", what, STR_ARG(word), STR_ARG(hint));
}

static bool unknown_command(Arena *arena, Str word, Error *err) {
    StrList known = {0};
    for (const OperationGroup *const *group = command_groups(arena); *group; group++) {
        for (const Operation *const *operation = (*group)->operations; *operation; operation++) {
            vec_push(arena, &known, str_from((*operation)->name));
        }
    }
    return unknown(arena, "command", word, &known, err);
}

static bool unknown_flag(const Parser *parser, Str flag, Error *err) {
    StrList known = {0};
    vec_push(parser->arena, &known, S("--json"));
    vec_push(parser->arena, &known, S("--data-dir"));
    const Operation *operation = parser->out->operation;
    for (const Param *param = operation ? operation->params : NULL; param && param->name; param++) {
        vec_push(parser->arena, &known, arguments_label(parser->arena, param));
    }
    return unknown(parser->arena, "flag", flag, &known, err);
}

static bool take_value(Parser *parser, Str word, Str *value, Error *err) {
    Str flag = flag_name(word);
    if (flag.len < word.len) {
        *value = str_skip(word, flag.len + 1);
        return true;
    }
    if (parser->next == parser->words->count) return error_set(err, ERROR_USAGE, "%.*s needs a value", STR_ARG(flag));
    *value = parser->words->items[parser->next++];
    return true;
}

static bool set_flag(Parser *parser, const Param *param, Str flag, Str value, Error *err) {
    if (request_set(&parser->out->request, param, value, err)) return true;
    /* The message starts with the parameter's JSON key, which is not what was typed. */
    return error_set(err, err->kind, "%.*s%s", STR_ARG(flag), err->message + strlen(param->name));
}

/* A letter that takes a value has the rest of the word, or else the next word. */
static bool take_short_flags(Parser *parser, Str word, Error *err) {
    for (size_t i = 1; i < word.len; i++) {
        Str flag = str_format(parser->arena, "-%c", word.data[i]);
        const Param *param = operation_param_by_letter(parser->out->operation, word.data[i]);
        if (!param) return error_set(err, ERROR_USAGE, "unknown flag '%s' in '%.*s'", flag.data, STR_ARG(word));
        if (param->type == PARAM_FLAG) {
            if (!set_flag(parser, param, flag, S("true"), err)) return false;
            continue;
        }
        Str value = str_skip(word, i + 1);
        if (str_starts(value, S("="))) return set_flag(parser, param, flag, str_skip(value, 1), err);
        return (value.len || take_value(parser, flag, &value, err)) && set_flag(parser, param, flag, value, err);
    }
    return true;
}

static bool take_flag(Parser *parser, Str word, Error *err) {
    Invocation *out = parser->out;
    if (is_short_flags(out->operation, word)) return take_short_flags(parser, word, err);
    Str flag = flag_name(word);
    if (str_among(flag, "--json --help -h --version -V"))
        return flag.len == word.len || error_set(err, ERROR_USAGE, "%.*s takes no value", STR_ARG(flag));
    if (str_is(flag, "--data-dir")) {
        return take_value(parser, word, &parser->data_dir, err) &&
               (parser->data_dir.len || error_set(err, ERROR_USAGE, "--data-dir must be a path (got '')"));
    }
    const Param *param = out->operation ? find_flag(parser->arena, out->operation, flag) : NULL;
    if (!param) return unknown_flag(parser, flag, err);
    Str value = S("true");
    bool bare = param->type == PARAM_FLAG && flag.len == word.len;
    if (!bare && !take_value(parser, word, &value, err)) return false;
    return set_flag(parser, param, flag, value, err);
}

static bool read_phrase(Arena *arena, const Str *words, size_t count, Str *out, Error *err) {
    Buf phrase = {0};
    bool ok = true;
    if (count == 1 && str_is(words[0], "-")) {
        ok = file_read_all(STANDARD_INPUT, S("standard input"), LIMIT_REQUEST_BYTES, &phrase, err);
    } else {
        for (size_t i = 0; i < count; i++) buf_format(&phrase, "%s%.*s", i ? " " : "", STR_ARG(words[i]));
    }
    DecodedText decoded = text_decode(arena, buf_finish(&phrase, arena));
    *out = str_trim_end(text_unix_lines(arena, decoded.text));
    return ok && (decoded.encoding != TEXT_BINARY || error_set(err, ERROR_INPUT, "standard input is not text"));
}

static size_t count_positionals(const Param *from) {
    size_t count = 0;
    for (const Param *param = from; param->name; param++) count += (param->traits & PARAM_POSITIONAL) != 0;
    return count;
}

static bool assign_positionals(Parser *parser, Error *err) {
    Request *request = &parser->out->request;
    const StrList *words = &parser->positionals;
    size_t used = 0;
    for (const Param *param = request->operation->params; param->name; param++) {
        if (!(param->traits & PARAM_POSITIONAL)) continue;
        if (used == words->count) {
            if (!request_requires(request, param)) continue;
            return error_set(err, ERROR_USAGE, "%s needs %s", request->operation->name, param->placeholder);
        }
        if (param->traits & PARAM_PHRASE) {
            Str phrase;
            return read_phrase(parser->arena, words->items + used, words->count - used, &phrase, err) &&
                   request_set(request, param, phrase, err);
        }
        size_t left_for_others = count_positionals(param + 1);
        do {
            if (!request_set(request, param, words->items[used++], err)) return false;
        } while (param->traits & PARAM_REPEATED && used + left_for_others < words->count);
    }
    return used == words->count ||
           error_set(err, ERROR_USAGE, "unexpected argument '%.*s'", STR_ARG(words->items[used]));
}

static bool read_words(Parser *parser, size_t command, Error *err) {
    bool flags_ended = false;
    while (parser->next < parser->words->count) {
        size_t at = parser->next++;
        Str word = parser->words->items[at];
        if (at == command) continue;
        if (!flags_ended && str_is(word, "--")) {
            flags_ended = true;
        } else if (flags_ended || !is_flag(word)) {
            vec_push(parser->arena, &parser->positionals, word);
        } else if (!take_flag(parser, word, err)) {
            return false;
        }
    }
    return true;
}

/* Whether the word after this flag is its text, whatever it looks like. */
static bool is_verbatim_flag(Arena *arena, const Operation *operation, Str word) {
    const Param *param = find_flag(arena, operation, word);
    bool has_letter = is_short_flags(operation, word) || (param && operation_letter(operation, param));
    return has_letter && awaits_value(arena, operation, word);
}

/* Read ahead of the rest, so that help is given, and an error takes the right form, whatever else is wrong. */
static void read_switches(Arena *arena, const StrList *words, const Operation *operation, Invocation *out) {
    for (size_t i = 0; i < words->count && !str_is(words->items[i], "--"); i++) {
        /* "grep -e --json" searches for that text. */
        if (i && operation && is_verbatim_flag(arena, operation, words->items[i - 1])) continue;
        out->json |= str_is(words->items[i], "--json");
        out->help |= str_among(words->items[i], "--help -h");
        out->version |= str_among(words->items[i], "--version -V");
    }
}

bool arguments_parse(Arena *arena, const StrList *words, Invocation *out, Error *err) {
    *out = (Invocation){0};
    size_t command = find_command(arena, words, 0);
    if (command < words->count && str_is(words->items[command], "help")) {
        out->help = true;
        command = find_command(arena, words, command + 1);
    }
    if (command < words->count) out->operation = command_find(arena, words->items[command]);
    read_switches(arena, words, out->operation, out);
    if (command < words->count) {
        if (!out->operation) return unknown_command(arena, words->items[command], err);
        out->request = request_new(arena, out->operation);
        out->request.json = out->json;
    }
    if (out->help || out->version) return true;
    Parser parser = {.arena = arena, .words = words, .out = out};
    if (!read_words(&parser, command, err)) return false;
    if (!out->operation) return !out->json || error_set(err, ERROR_USAGE, "no command was given");
    if (!parser.data_dir.len && program_name()->is_lode) parser.data_dir = lode_data_dir(arena);
    return assign_positionals(&parser, err) && request_set_data_dir(&out->request, parser.data_dir, err);
}
