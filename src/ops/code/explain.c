#include "ops/code/explain.h"

#include <math.h>

#include "code/search/stages/inputs.h"
#include "code/search/stages/score.h"

#define PRECISION 1e6
/* A smaller part is not worth a person's attention. */
#define SHOWN_SHARE 0.03

void explain_add_text(Buf *out, const Query *query, const Hit *hit) {
    ScoreParts parts = score_parts(query, hit);
    double sum = 0;
    for (Part part = 0; part < PARTS; part++) sum += score_part_is_factor(part) ? 0 : parts.of[part];
    buf_format(out, "    %s, %.0f%% likely", why_text(hit->why), 100 * hit->probability);
    const char *separator = "; from";
    for (Part part = 0; part < PARTS; part++) {
        if (score_part_is_factor(part) || parts.of[part] <= SHOWN_SHARE * sum) continue;
        buf_format(out, "%s %s %.0f%%", separator, score_part_name(part), 100 * parts.of[part] / sum);
        separator = ",";
    }
    for (Part part = 0; part < PARTS; part++) {
        if (score_part_is_factor(part) && parts.of[part] != 1)
            buf_format(out, " x %s %.2g", score_part_name(part), parts.of[part]);
    }
    buf_add_char(out, '\n');
}

static double rounded(double value) { return round(value * PRECISION) / PRECISION; }

void explain_put_json(JsonWriter *json, const Query *query, const Hit *hit) {
    ScoreParts parts = score_parts(query, hit);
    json_open_object(json, "explain");
    for (Part part = 0; part < PARTS; part++) json_put_real(json, score_part_name(part), rounded(parts.of[part]));
    json_close_object(json);

    json_open_object(json, "features");
    for (size_t i = 0; i < FEATURE_COUNT; i++) {
        const float *inputs = FEATURES[i].level == OF_SYMBOL ? hit->inputs : hit->file_inputs;
        json_put_real(json, FEATURES[i].name, rounded(inputs_value(inputs, i)));
    }
    json_close_object(json);
}
