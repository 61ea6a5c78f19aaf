#pragma once

struct sqlite3;

namespace easel {

// easel_fold, easel_number, easel_time and easel_json, which the dialect uses.
void add_functions(sqlite3* connection);

}  // namespace easel
