#pragma once

#include "model/journal/batch.h"

namespace easel {

// The steps of one generation of a journal in store format 6, as today's rows without an index.
// Where the run has gone on in the present format, that lists those that had not ended.
std::vector<StepRow> rows_of_heap_journal(const Batches& batches, std::int64_t generation);

std::vector<Doubt> doubts_of_heap_journal(const Batches& batches);

}  // namespace easel
