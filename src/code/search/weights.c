#include "code/search/weights.h"

const Weights WEIGHTS = {
    .asking = 0.25,
    .new_word = 0.4,
    .joined_words = 0.5,
    .in_code = 0.5,
    .title = 2,
    .question_words = 12,

    .name_in_prose = 0.6,
    .capitalised_word = 0.2,
    .name_in_body = 0.35,
    .name_crowding = 0.1,
    .name_popularity = 0.1,

    .other_case = 0.8,
    .outranked_case = 0.3,
    .other_owner = 0.3,
    .other_module = 0.7,
    .named_in_own_file = 1.3,

    .in_name = 3,
    .in_heading = 1,
    .in_doc = 2,
    .symbol_k = 3,
    .symbol_b = 0.6,
    .file_k = 2,
    .file_b = 0.5,
    .file_in_name = 1,
    .in_directory = 0.5,

    .namesake_margin = 1.1,
    .subject_share = 0.7,
};
