/* The adapter rule, for every adapter: a selection is used only after its report was verified and saved. */
#ifndef OPS_AGENTS_EVIDENCE_H
#define OPS_AGENTS_EVIDENCE_H

#include "hosts/savings.h"
#include "ops/data/select.h"

typedef struct {
    Selected selected;
    Str path; /* where its report is saved */
} Evidence;

/* Runs a nested `select`, verifying its report against the files. Without `report_out`, the report is saved in the
 * data directory. */
bool evidence_gather(Request *select, Evidence *out, Error *err);
/* What one of its selections saves if its sidecar is read. */
Saving evidence_saving(const Evidence *evidence, const Selection *selection);

#endif
