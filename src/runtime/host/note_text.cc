#include "runtime/host/note_text.h"

#include <re2/re2.h>

#include <algorithm>

#include <cmark.h>
#include <unicode/brkiter.h>

#include <set>

#include "base/charset.h"
#include "base/limits.h"
#include "base/text.h"

namespace easel {
namespace {

constexpr std::size_t passage_chars_max = 1200;

// Scripts that put no spaces between words. A few characters make a word in the first kind, and
// they spell one in the second.
constexpr std::string_view ideographs = R"(\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー)";
constexpr std::string_view unspaced_letters = R"(\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar})";

struct Word {
  enum class Kind { spaced, ideographic, unspaced };

  std::string text;
  Kind kind;
};

std::vector<Word> words_of(std::string_view text) {
  static const RE2 pattern(
      fmt::format(R"(([{0}]+)|([{1}]+)|([^{0}{1}\pP\pS\pZ\pC]+))", ideographs, unspaced_letters));
  const std::string folded = search_form(text);
  re2::StringPiece rest(folded);
  std::vector<Word> words;
  std::string ideographic;
  std::string unspaced;
  std::string spaced;
  while (RE2::FindAndConsume(&rest, pattern, &ideographic, &unspaced, &spaced)) {
    if (!ideographic.empty()) words.push_back({ideographic, Word::Kind::ideographic});
    if (!unspaced.empty()) words.push_back({unspaced, Word::Kind::unspaced});
    if (!spaced.empty()) words.push_back({spaced, Word::Kind::spaced});
  }
  return words;
}

// Finds the words with ICU's dictionaries.
std::vector<std::string> split_into_words(const std::string& run) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::BreakIterator> breaks(
      icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
  if (!breaks) return {run};
  const icu::UnicodeString text = icu::UnicodeString::fromUTF8(run);
  breaks->setText(text);
  std::vector<std::string> words;
  for (int start = 0, end = breaks->next(); end != icu::BreakIterator::DONE;
       start = std::exchange(end, breaks->next())) {
    text.tempSubStringBetween(start, end).toUTF8String(words.emplace_back());
  }
  return words;
}

// The numbers of the heading lines, from 1. A # in a block of code starts no heading.
std::set<int> heading_lines(std::string_view markdown) {
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
      cmark_parse_document(markdown.data(), markdown.size(), CMARK_OPT_DEFAULT), cmark_node_free);
  std::set<int> lines;
  for (cmark_node* node = cmark_node_first_child(document.get()); node != nullptr;
       node = cmark_node_next(node)) {
    if (cmark_node_get_type(node) == CMARK_NODE_HEADING)
      lines.insert(cmark_node_get_start_line(node));
  }
  return lines;
}

// Two characters from each place, and so only one from the last.
std::vector<std::string> pairs_of(std::string_view run) {
  std::vector<std::string> pairs;
  for (; !run.empty(); run.remove_prefix(first_characters(run, 1).size()))
    pairs.emplace_back(first_characters(run, 2));
  return pairs;
}

// In FTS5, quoted tokens must stand next to each other, and a * makes the last one a prefix.
std::vector<std::string> terms_for(const Word& word) {
  if (word.kind == Word::Kind::spaced) return {fmt::format("\"{}\"", word.text)};
  std::vector<std::string> pieces = pairs_of(word.text);
  if (pieces.size() > 1) pieces.pop_back();
  if (word.kind == Word::Kind::unspaced) pieces = split_into_words(word.text);

  for (std::string& piece : pieces) {
    std::vector<std::string> pairs = pairs_of(piece);
    const bool is_one_character = pairs.size() == 1;
    if (!is_one_character) pairs.pop_back();
    piece = fmt::format("\"{}\"{}", join(pairs, " "), is_one_character ? "*" : "");
  }
  return pieces;
}

}  // namespace

std::vector<std::string> split_into_passages(std::string_view markdown) {
  std::vector<std::string> passages;
  std::string passage;
  const auto finish = [&] {
    if (!trim(passage).empty()) passages.emplace_back(trim(passage));
    passage.clear();
  };
  const std::set<int> headings = heading_lines(markdown);
  int line_number = 0;
  bool has_body = false;
  for (std::string_view line : split(markdown, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    const bool is_heading = headings.contains(++line_number);
    if (has_body &&
        (is_heading || count_characters(passage) + count_characters(line) > passage_chars_max))
      finish();
    has_body = !passage.empty() && has_body;
    while (first_characters(line, passage_chars_max).size() < line.size()) {
      std::string_view start = first_characters(line, passage_chars_max);
      if (const std::size_t space = start.rfind(' '); space != std::string_view::npos && space > 0)
        start = start.substr(0, space);
      passage += start;
      line.remove_prefix(start.size());
      finish();
    }
    passage.append(line).append("\n");
    has_body = has_body || (!is_heading && !trim(line).empty());
  }
  finish();
  return passages;
}

std::string to_indexed_words(std::string_view text) {
  std::string indexed;
  for (const Word& word : words_of(text))
    indexed += (word.kind == Word::Kind::spaced ? word.text : join(pairs_of(word.text), " ")) + ' ';
  return indexed;
}

std::string to_match_query(std::string_view text) {
  std::vector<std::string> terms;
  for (const Word& word : words_of(text))
    std::ranges::move(terms_for(word), std::back_inserter(terms));
  terms.resize(std::min(terms.size(), limits::kb_query_words_max));
  return join(terms, " OR ");
}

}  // namespace easel
