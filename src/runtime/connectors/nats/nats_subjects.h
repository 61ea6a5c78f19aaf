// Filters of subjects, in which `*` stands for one token, `>` for all that follow, and "" for any
// subject.

#pragma once

#include <string_view>

namespace easel::nats_subjects {

// True if `filter` takes every subject that `other` does. That may be a plain subject.
bool covers(std::string_view filter, std::string_view other);

// True if some subject passes both.
bool overlap(std::string_view left, std::string_view right);

}  // namespace easel::nats_subjects
