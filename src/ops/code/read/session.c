/* What of a reading the conversation has already, and what it has afterwards. */
#include "code/pack/excerpt.h"
#include "ops/code/read/read.h"

LineRange read_shown_range(const ReadItem *item) {
    if (item->form == READ_WHOLE) return item->passage.range;
    if (item->form == READ_PART) return passage_part(&item->passage, item->shown);
    return (LineRange){1, 0};
}

/* A pack's line serves for the exact one, unless the pack had to change it. */
static bool was_line_sent(SentLines *sent, const Passage *passage, uint32_t number) {
    Str line = passage->lines[number - passage->range.first];
    if (!line.len || passage_hides(passage, number)) return true;
    return sent_has(sent, passage->file.corpus, passage->file.indexed, number,
                    excerpt_keeps_line(line) ? SENT_IN_PACK : SENT_EXACTLY);
}

static bool was_sent(SentLines *sent, const Passage *passage) {
    bool has_text = false;
    for (uint32_t line = passage->range.first; line <= passage->range.last; line++) {
        if (!was_line_sent(sent, passage, line)) return false;
        has_text |= passage->lines[line - passage->range.first].len > 0;
    }
    return has_text;
}

static void record_shown(SentLines *sent, const ReadItem *item) {
    const Passage *passage = &item->passage;
    LineRange range = read_shown_range(item);
    for (uint32_t line = range.first; line <= range.last; line++) {
        if (!passage_hides(passage, line))
            sent_add(sent, passage->file.corpus, passage->file.indexed, line, SENT_EXACTLY);
    }
}

Reading read_begin(const Request *request, const Corpora *corpora, bool numbered) {
    return (Reading){request, corpora, .numbered = numbered, .sent = {corpora->arena, .ledger = request->ledger}};
}

void read_prepare(Reading *reading, ReadItem *item) {
    if (request_flag(reading->request, "brief")) passage_fold_comments(&item->passage);
    /* Whoever asks for numbers may have the text already, but not with them. */
    if (reading->sent.ledger && !reading->numbered && was_sent(&reading->sent, &item->passage)) item->form = READ_SENT;
}

void read_record(Reading *reading) {
    for (size_t i = 0; i < reading->listed; i++) record_shown(&reading->sent, &reading->items.items[i]);
}
