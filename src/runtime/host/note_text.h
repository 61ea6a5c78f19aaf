#pragma once

// How Markdown notes are cut up for searching.

#include <string>
#include <string_view>
#include <vector>

namespace easel {

// Pieces of about a screenful. Each heading starts one.
std::vector<std::string> split_into_passages(std::string_view markdown);

// For FTS5's `unicode61`, to which an unbroken run of Chinese, Japanese or Thai is a single word.
// Such a run becomes its overlapping pairs and its last character.
std::string to_indexed_words(std::string_view text);

// An FTS5 query for any of the text's words. Empty if it has none.
std::string to_match_query(std::string_view text);

}  // namespace easel
