/* Paths of URLs, as frameworks, client code and people spell them, and how well one fits another. Results live in
 * `arena` or point into the arguments. */
#ifndef CODE_WEB_URL_H
#define CODE_WEB_URL_H

#include "base/str.h"

/* "GET" for "get", "Get" or "GET"; "" for a word that is no HTTP verb. */
Str url_verb(Str word);
/* With one slash between them. Either may be empty. */
Str url_join(Arena *arena, Str first, Str second);
/* With a slash at its start. */
Str url_rooted(Arena *arena, Str path);

typedef enum {
    SEGMENT_LITERAL,
    SEGMENT_MIXED,     /* text and parameters: "{name}.json" */
    SEGMENT_PARAMETER, /* ":id", "{id}", "<int:id>", "[id]" or "(\d+)" */
    SEGMENT_REST,      /* "*", "{*path}", "<path:name>" or "[...slug]" */
} UrlSegmentKind;

typedef struct {
    UrlSegmentKind kind;
    bool is_optional;
    Str text;
} UrlSegment;

/* One with too many segments fits nothing. */
typedef struct {
    VEC(UrlSegment) segments;
    Str host; /* or "" */
} Url;

Url url_of_route(Arena *arena, Str path);
/* Without the scheme, the host or a computed base, the query and the fragment. */
Url url_of_request(Arena *arena, Str address);

/* "/feed" for "/feed.json": Rails takes a format after any path. False when it has none. */
bool url_without_format(Arena *arena, const Url *url, Url *out);

/* The last segment that is literal; "" if none is. */
Str url_last_literal(const Url *url);

/* From worst to best. */
typedef enum {
    URL_FITS_NOT,
    URL_FITS_ANYTHING,       /* the route has nothing literal */
    URL_FITS_WILDCARD,       /* the route takes all that is under some path */
    URL_FITS_WITH_PREFIX,    /* but for a start such as /api, which the route lacks */
    URL_FITS_WITHOUT_PREFIX, /* but for the route's first literal segments, which were left off */
    URL_FITS_WHOLE,
} FitKind;

typedef struct {
    FitKind kind;
    int score; /* among fits of one kind: a literal segment beats a parameter */
} UrlFit;

UrlFit url_fit(const Url *route, const Url *asked);

#endif
