#include "code/grep/file_types.h"

#include "base/buf.h"

static const struct {
    const char *names;
    const char *globs;
} TYPES[] = {
    {"c", "*.[chH] *.[chH].in"},
    {"clojure", "*.clj *.cljc *.cljs"},
    {"cmake", "*.cmake CMakeLists.txt"},
    {"config", "*.cfg *.conf *.config *.ini"},
    {"cpp", "*.[ChH] *.[ch]pp *.[ch]xx *.cc *.hh *.inl *.h.in *.hpp.in"},
    {"cs csharp", "*.cs"},
    {"css", "*.css *.scss"},
    {"csv", "*.csv"},
    {"cython", "*.pxd *.pxi *.pyx"},
    {"dart", "*.dart"},
    {"docker", "*Dockerfile*"},
    {"elixir", "*.ex *.exs *.eex *.heex"},
    {"erb", "*.erb"},
    {"erlang", "*.erl *.hrl"},
    {"go", "*.go"},
    {"gradle", "*.gradle *.gradle.kts"},
    {"graphql", "*.graphql *.graphqls"},
    {"groovy", "*.groovy *.gradle"},
    {"h", "*.h *.hh *.hpp"},
    {"haskell", "*.hs *.hsc *.lhs"},
    {"html", "*.html *.htm *.ejs"},
    {"java", "*.java *.jsp *.properties"},
    {"jinja", "*.j2 *.jinja *.jinja2"},
    {"js javascript", "*.js *.jsx *.cjs *.mjs *.vue"},
    {"json", "*.json composer.lock"},
    {"jsx", "*.jsx"},
    {"jupyter", "*.ipynb"},
    {"kotlin", "*.kt *.kts"},
    {"less", "*.less"},
    {"log", "*.log"},
    {"lua", "*.lua"},
    {"make", "*.mk *.mak [Mm]akefile [Mm]akefile.am [Mm]akefile.in GNUmakefile"},
    {"md markdown", "*.md *.markdown *.mdx"},
    {"objc", "*.h *.m"},
    {"ocaml", "*.ml *.mli"},
    {"perl", "*.pl *.pm *.t"},
    {"php", "*.php *.phtml"},
    {"po", "*.po"},
    {"protobuf", "*.proto"},
    {"py python", "*.py *.pyi"},
    {"r", "*.R *.r *.Rmd"},
    {"rst", "*.rst"},
    {"ruby", "*.rb *.rake *.gemspec Gemfile Rakefile config.ru"},
    {"rust", "*.rs"},
    {"sass", "*.sass *.scss"},
    {"scala", "*.scala *.sbt"},
    {"sh", "*.sh *.bash *.zsh *.ksh .bashrc .bash_profile .profile .zshrc"},
    {"sql", "*.sql *.psql"},
    {"svelte", "*.svelte"},
    {"svg", "*.svg"},
    {"swift", "*.swift"},
    {"tex", "*.tex *.bib *.cls *.sty"},
    {"tf", "*.tf *.tfvars"},
    {"toml", "*.toml Cargo.lock"},
    {"ts typescript", "*.ts *.tsx *.cts *.mts"},
    {"tsx", "*.tsx"},
    {"txt", "*.txt"},
    {"vue", "*.vue"},
    {"xml", "*.xml *.xsd *.xsl *.xslt *.xhtml *.dtd"},
    {"yaml", "*.yaml *.yml"},
    {"zig", "*.zig"},
};

bool file_type_add_globs(Arena *arena, Str type, StrList *globs, Error *err) {
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        if (!str_among(type, TYPES[i].names)) continue;
        Str rest = str_from(TYPES[i].globs);
        for (Str glob; str_next(&rest, ' ', &glob);) vec_push(arena, globs, glob);
        return true;
    }
    Buf known = {0};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) buf_format(&known, " %s", TYPES[i].names);
    return error_set(err, ERROR_USAGE, "unknown file type '%.*s': use a glob, or one of%s", STR_ARG(type),
                     buf_finish(&known, arena).data);
}
