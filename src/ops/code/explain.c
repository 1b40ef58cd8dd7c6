#include "ops/code/explain.h"

#include <math.h>

#include "code/search/stages/score.h"

/* A part is for a person to read, and a feature for a fit. */
#define PART_PRECISION 1e3
#define FEATURE_PRECISION 1e6

void explain_add_text(Buf *out, const Hit *hit) {
    ScoreParts parts = score_parts(hit);
    buf_format(out, "    %s: (%s %.2f", why_text(hit->why), score_part_name(PART_WORDS), parts.of[PART_WORDS]);
    for (Part part = 0; part < PARTS; part++) {
        if (part != PART_WORDS && !score_part_is_factor(part) && parts.of[part] != 0)
            buf_format(out, " + %s %.2f", score_part_name(part), parts.of[part]);
    }
    buf_add_char(out, ')');
    for (Part part = 0; part < PARTS; part++) {
        if (score_part_is_factor(part) && parts.of[part] != 1)
            buf_format(out, " x %s %.2f", score_part_name(part), parts.of[part]);
    }
    buf_add_char(out, '\n');
}

static double rounded(double value, double precision) { return round(value * precision) / precision; }

void explain_put_json(JsonWriter *json, const Hit *hit) {
    ScoreParts parts = score_parts(hit);
    json_open_object(json, "explain");
    for (Part part = 0; part < PARTS; part++)
        json_put_real(json, score_part_name(part), rounded(parts.of[part], PART_PRECISION));
    json_close_object(json);

    json_open_object(json, "features");
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        json_put_real(json, FEATURES[i].name, rounded(hit->features[i], FEATURE_PRECISION));
    json_close_object(json);
}
