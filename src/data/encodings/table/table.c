#include "data/encodings/table/table.h"

const Encoding ENCODING_TABLE = {
    .name = "table",
    .tiers = TIER_BEST,
    .version = 2,
    .legend = "",
    .looks_across_rows = true,
    .encode = table_encode,
    .decode = table_decode,
};
