#include "code/web/file_routes.h"

#include "base/text/path.h"
#include "code/web/url.h"

typedef struct {
    const char *folder;
    const char *stems; /* of the files that are routes; NULL when each file is one, under its own name */
    const char *extensions;
    const char *prefix;
    FileRouteKind kind;
    bool needs_framework; /* other projects have such folders too */
} Convention;

static const char SCRIPTS[] = "ts js mts mjs tsx jsx";

static const Convention CONVENTIONS[] = {
    {"routes", "+server", SCRIPTS, "", FILE_ROUTE_BY_VERB, false},
    {"routes", "+page", "svelte", "", FILE_ROUTE_PAGE, false},
    {"routes", "+page +page.server", SCRIPTS, "", FILE_ROUTE_PAGE_CODE, false},
    {"app", "route", SCRIPTS, "", FILE_ROUTE_BY_VERB, false},
    {"app", "page", "tsx jsx js ts mdx", "", FILE_ROUTE_PAGE, true},
    {"pages/api", NULL, SCRIPTS, "/api", FILE_ROUTE_HANDLER, true},
    {"pages", NULL, "tsx jsx js vue mdx", "", FILE_ROUTE_PAGE, true},
    {"server/api", NULL, SCRIPTS, "/api", FILE_ROUTE_BY_VERB, false},
    {"server/routes", NULL, SCRIPTS, "", FILE_ROUTE_BY_VERB, false},
};

static bool has_file_starting(Corpus *corpus, Str folder, const char *start) {
    Str prefix = path_join(corpus->arena, folder, str_from(start));
    FileIndex first = corpus_first_from(corpus, prefix);
    return first < corpus->files.count && str_starts(corpus_path(corpus, first), prefix);
}

/* Whether `folder`, or the one above its src/ or app/, is the root of a project of Next.js or Nuxt. */
static bool is_framework_root(Corpus *corpus, Str folder) {
    if (has_file_starting(corpus, folder, "next.config.") || has_file_starting(corpus, folder, "nuxt.config."))
        return true;
    FileIndex manifest = corpus_find(corpus, path_join(corpus->arena, folder, S("package.json")));
    if (manifest == NO_FILE)
        return str_among(path_name(folder), "src app") && is_framework_root(corpus, path_parent(folder));
    Str text = corpus_source(corpus, manifest)->text;
    return str_contains(text, S("\"next\":")) || str_contains(text, S("\"nuxt\":"));
}

/* The part of `path` under the convention's folder; NULL data when there is none. Of several such folders, that in a
 * project's root is meant. */
static Str part_under(Corpus *corpus, const Convention *convention, Str path) {
    Str name = str_from(convention->folder);
    Str first = {0};
    for (Str rest = path, part; rest.len; str_next(&rest, '/', &part)) {
        if (!path_is_within(rest, name) || rest.len == name.len) continue;
        Str above = str_slice(path, 0, path.len - MIN(path.len, rest.len + 1));
        Str under = str_skip(rest, name.len + 1);
        if (is_framework_root(corpus, above)) return under;
        if (!first.data && !convention->needs_framework) first = under;
    }
    return first;
}

/* Groups in brackets and slots are no part of the URL. False for a private folder or file. */
static bool add_segments(Str parts, bool hides_underscores, Buf *out) {
    for (Str part; str_next(&parts, '/', &part);) {
        if (hides_underscores && str_starts(part, S("_"))) return false;
        bool is_group = str_starts(part, S("(")) && str_ends(part, S(")"));
        if (!is_group && !str_starts(part, S("@"))) buf_format(out, "/%.*s", STR_ARG(part));
    }
    return true;
}

static FileRoute route_by(Corpus *corpus, const Convention *convention, Str under) {
    FileRoute route = {convention->kind, .verb = S("")};
    Str parts = path_parent(under);
    if (!convention->stems) {
        parts = path_without_extension(under);
        route.verb = url_verb(path_extension(parts));
        if (route.verb.len) parts = path_without_extension(parts);
        if (str_among(path_extension(parts), "test spec d stories")) return (FileRoute){0};
        if (str_is(path_name(parts), "index")) parts = path_parent(parts);
    }
    Buf path = {0};
    buf_add_c(&path, convention->prefix);
    if (!add_segments(parts, convention->needs_framework, &path)) route.kind = FILE_ROUTE_NONE;
    route.path = url_rooted(corpus->arena, buf_finish(&path, corpus->arena));
    return route;
}

FileRoute file_route_of(Corpus *corpus, FileIndex file) {
    Str path = corpus_path(corpus, file);
    Str extension = path_extension(path);
    if (!str_among(extension, SCRIPTS) && !str_among(extension, "svelte vue mdx")) return (FileRoute){0};
    Str stem = path_without_extension(path_name(path));
    for (const Convention *convention = CONVENTIONS; convention < CONVENTIONS + COUNT_OF(CONVENTIONS); convention++) {
        if (convention->stems && !str_among(stem, convention->stems)) continue;
        if (!str_among(extension, convention->extensions)) continue;
        Str under = part_under(corpus, convention, path);
        if (under.data) return route_by(corpus, convention, under);
    }
    return (FileRoute){0};
}
