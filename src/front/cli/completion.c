/* The `completion` command: a script for bash, zsh or fish, made from the operations' declarations. */
#include "front/cli/arguments.h"
#include "front/cli/commands.h"
#include "front/cli/help.h"

typedef VEC(const Param *) Params;

/* A command and all that it takes. */
typedef struct {
    const char *name; /* "" for what may come before any command */
    const char *summary;
    Params flags;
    const char *words; /* the choices of a positional, or "" */
    bool takes_files;
} Completion;

typedef VEC(Completion) Completions;

static const Param SWITCHES[] = {
    {"help", PARAM_FLAG, .help = "Show help"},
    {"version", PARAM_FLAG, .help = "Show the version"},
    {0},
};

static void take_params(Arena *arena, Completion *command, const Param *params) {
    for (const Param *param = params; param->name; param++) {
        if (!(param->traits & PARAM_POSITIONAL)) {
            vec_push(arena, &command->flags, param);
        } else if (param->choices) {
            command->words = param->choices;
        } else {
            command->takes_files |= param->type == PARAM_PATH;
        }
    }
}

static Completions collect(Arena *arena) {
    Completions all = {0};
    Buf names = {0};
    vec_push(arena, &all, (Completion){.name = ""});
    for (const OperationGroup *const *group = command_groups(arena); *group; group++) {
        for (const Operation *const *operation = (*group)->operations; *operation; operation++) {
            vec_push(arena, &all, (Completion){(*operation)->name, (*operation)->summary, .words = ""});
            take_params(arena, vec_last(&all), (*operation)->params);
            buf_format(&names, "%s%s", names.len ? " " : "", (*operation)->name);
        }
    }
    all.items[0].words = buf_finish(&names, arena).data;
    for (size_t i = 0; i < all.count; i++) {
        take_params(arena, &all.items[i], help_common_params());
        take_params(arena, &all.items[i], SWITCHES);
    }
    return all;
}

/* `text` with a backslash before each of `special`. */
static const char *escaped(Arena *arena, const char *text, const char *special) {
    Buf out = {0};
    for (const char *c = text; *c; c++) {
        if (strchr(special, *c)) buf_add_char(&out, '\\');
        buf_add_char(&out, *c);
    }
    return buf_finish(&out, arena).data;
}

static void add_bash_case(Arena *arena, const Completion *command, Buf *out) {
    Buf flags = {0};
    buf_format(out, "    '%s')\n        case $previous in\n", command->name);
    for (size_t i = 0; i < command->flags.count; i++) {
        const Param *param = command->flags.items[i];
        const char *flag = arguments_label(arena, param).data;
        buf_format(&flags, " %s", flag);
        if (param->type == PARAM_FLAG) continue;
        buf_format(out, "        %s) words='%s' files=%s ;;\n", flag, param->choices ? param->choices : "",
                   param->type == PARAM_PATH ? "1" : "");
    }
    buf_format(out, "        *) if [[ $current == -* ]]; then words='%s'; else words='%s' files=%s; fi ;;\n",
               buf_finish(&flags, arena).data + 1, command->words, command->takes_files ? "1" : "");
    buf_add_c(out, "        esac ;;\n");
}

static void write_bash(Arena *arena, const Completions *all, Buf *out) {
    buf_format(out,
               "_winnow() {\n"
               "    local current=$2 previous=$3 command= word words= files=\n"
               "    # The shell splits --flag=value into three words.\n"
               "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
               "    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
               "        [[ $word != *' '* && ' %s ' == *\" $word \"* ]] && command=$word && break\n"
               "    done\n"
               "    case $command in\n",
               all->items[0].words);
    for (size_t i = 0; i < all->count; i++) add_bash_case(arena, &all->items[i], out);
    buf_add_c(out, "    esac\n"
                   "    COMPREPLY=($(compgen -W \"$words\" -- \"$current\"))\n"
                   "    [[ -z $files ]] || compopt -o default\n"
                   "}\n"
                   "complete -F _winnow winnow\n");
}

static void add_zsh_word(Arena *arena, Str word, Buf *out) {
    buf_format(out, " \\\n        \"%s\"", escaped(arena, word.data, "\\\"$`"));
}

/* How zsh completes the flag's value. */
static const char *zsh_action(Arena *arena, const Param *param) {
    if (param->choices) return str_format(arena, "(%s)", param->choices).data;
    return param->type == PARAM_PATH ? "_files" : " ";
}

static void add_zsh_flags(Arena *arena, const Completion *command, Buf *out) {
    for (size_t i = 0; i < command->flags.count; i++) {
        const Param *param = command->flags.items[i];
        const char *start = param->traits & PARAM_REPEATED ? "*" : "";
        const char *flag = arguments_label(arena, param).data;
        const char *help = escaped(arena, param->help, "\\[]");
        if (param->type == PARAM_FLAG) {
            add_zsh_word(arena, str_format(arena, "%s%s[%s]", start, flag, help), out);
        } else {
            add_zsh_word(arena, str_format(arena, "%s%s=[%s]:value:%s", start, flag, help, zsh_action(arena, param)),
                         out);
        }
    }
}

static void write_zsh(Arena *arena, const Completions *all, Buf *out) {
    buf_add_c(out, "#compdef winnow\n\n_winnow() {\nlocal state line context state_descr\nlocal -A opt_args\n"
                   "local -a commands=(");
    for (const Completion *command = all->items + 1; command < all->items + all->count; command++)
        add_zsh_word(arena, str_format(arena, "%s:%s", command->name, command->summary), out);
    buf_add_c(out, ")\n_arguments '(-)1:command:{_describe command commands}' '(-)*:: :->rest'");
    add_zsh_flags(arena, all->items, out);
    buf_add_c(out, "\n[[ $state == rest ]] || return $((!compstate[nmatches]))\ncase $words[1] in\n");
    for (const Completion *command = all->items + 1; command < all->items + all->count; command++) {
        buf_format(out, "    %s) _arguments -S", command->name);
        add_zsh_flags(arena, command, out);
        Str action = *command->words ? str_format(arena, "(%s)", command->words) : S("_guard ^-\\* argument");
        add_zsh_word(arena, str_format(arena, "*:argument:%s", command->takes_files ? "_files" : action.data), out);
        buf_add_c(out, " ;;\n");
    }
    buf_add_c(out, "esac\n}\n\n# Loaded from $fpath, or sourced.\n"
                   "if [[ $funcstack[1] == _winnow ]]; then _winnow \"$@\"; else compdef _winnow winnow; fi\n");
}

static void add_fish_flag(Arena *arena, const char *start, const Param *param, Buf *out) {
    buf_format(out, "%s -l %s -d '%s'", start, arguments_label(arena, param).data + strlen("--"),
               escaped(arena, param->help, "\\'"));
    if (param->choices) buf_format(out, " -a '%s'", param->choices);
    if (param->type != PARAM_FLAG) buf_add_c(out, param->type == PARAM_PATH ? " -r -F" : " -x");
    buf_add_char(out, '\n');
}

static void write_fish(Arena *arena, const Completions *all, Buf *out) {
    buf_format(out,
               "function __winnow_command_is\n"
               "    for word in (commandline -opc)[2..]\n"
               "        if contains -- $word %s\n"
               "            test $word = \"$argv\"\n"
               "            return\n"
               "        end\n"
               "    end\n"
               "    test -z \"$argv\"\n"
               "end\n"
               "complete -c winnow -f\n",
               all->items[0].words);
    for (const Completion *command = all->items; command < all->items + all->count; command++) {
        const char *start = str_format(arena, "complete -c winnow -n '__winnow_command_is %s'", command->name).data;
        for (size_t i = 0; i < command->flags.count; i++) add_fish_flag(arena, start, command->flags.items[i], out);
        if (!command->summary) continue;
        if (*command->words) buf_format(out, "%s -a '%s'\n", start, command->words);
        if (command->takes_files) buf_format(out, "%s -F\n", start);
        buf_format(out, "complete -c winnow -n __winnow_command_is -a %s -d '%s'\n", command->name,
                   escaped(arena, command->summary, "\\'"));
    }
}

static const struct {
    const char *name;
    void (*write)(Arena *arena, const Completions *all, Buf *out);
} SHELLS[] = {{"bash", write_bash}, {"zsh", write_zsh}, {"fish", write_fish}};

static bool run_completion(const Request *request, Reply *reply, Error *err) {
    if (request->json) return error_set(err, ERROR_USAGE, "a shell's script has no JSON form");
    Completions all = collect(request->arena);
    for (size_t i = 0; i < COUNT_OF(SHELLS); i++) {
        if (str_is(request_text(request, "shell"), SHELLS[i].name)) SHELLS[i].write(request->arena, &all, &reply->body);
    }
    reply->verbatim = true;
    return true;
}

const Operation COMMAND_COMPLETION = {
    .name = "completion",
    .summary = "Print a shell's completion script",
    .details = "'make install' and the Debian package put these where the shells look.",
    .examples = "eval \"$(winnow completion bash)\"\n"
                "winnow completion fish | source",
    .params = (const Param[]){{"shell", PARAM_TEXT, PARAM_REQUIRED | PARAM_POSITIONAL, "SHELL", .help = "Which shell",
                               .choices = "bash zsh fish"},
                              {0}},
    .run = run_completion,
};
