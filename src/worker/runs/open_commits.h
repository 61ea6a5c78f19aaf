#pragma once

#include "runtime/engine/library.h"
#include "worker/runs/journal_outline.h"
#include "worker/runs/journal_writer.h"

namespace easel {

// Asks each database what became of the commits that the journal leaves open, and settles those of
// which it can tell. It fails if a database cannot be asked now.
Task<Result<>> settle_open_commits(const Library& library, JournalOutline& outline,
                                   JournalWriter& writer);

}  // namespace easel
