#include "data/preview/scan.h"

void scan_free(Scan *scan) {
    shape_free(&scan->shape);
    buf_free(&scan->units_row);
    buf_free(&scan->total_row);
}

bool scan_source(Source *source, Scan *scan, Error *err) {
    for (;;) {
        *scan = (Scan){.shape = shape_new(), .source = source, .dialect = source->dialect};
        if (source_is_grid(source) ? scan_grid(scan, err) : scan_json(scan, err)) return true;
        if (!source_wants_retry(source)) return false;
        scan_free(scan);
    }
}
