#include "machine/note_text.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/charset.h"
#include "base/limits.h"
#include "base/text.h"

namespace easel {
namespace {

constexpr std::size_t passage_chars_max = 1200;

struct Word {
  std::string text;
  bool is_cjk = false;
};

std::vector<Word> words_of(std::string_view text) {
  static const RE2 pattern(
      R"(([\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー]+)|([^\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー\pP\pS\pZ\pC]+))");
  const std::string folded = search_form(text);
  re2::StringPiece rest(folded);
  std::vector<Word> words;
  std::string cjk;
  for (std::string other; RE2::FindAndConsume(&rest, pattern, &cjk, &other);)
    words.push_back({cjk + other, !cjk.empty()});
  return words;
}

// Two characters from each place, and so only one from the last.
std::vector<std::string> pairs_of(std::string_view run) {
  std::vector<std::string> pairs;
  for (; !run.empty(); run.remove_prefix(first_characters(run, 1).size()))
    pairs.emplace_back(first_characters(run, 2));
  return pairs;
}

}  // namespace

std::vector<std::string> split_into_passages(std::string_view markdown) {
  std::vector<std::string> passages;
  std::string passage;
  const auto finish = [&] {
    if (!trim(passage).empty()) passages.emplace_back(trim(passage));
    passage.clear();
  };
  bool has_body = false;
  for (std::string_view line : split(markdown, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    const bool is_heading = line.starts_with('#');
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
    indexed += (word.is_cjk ? join(pairs_of(word.text), " ") : word.text) + ' ';
  return indexed;
}

std::string to_match_query(std::string_view text) {
  std::vector<std::string> terms;
  for (const Word& word : words_of(text)) {
    if (!word.is_cjk || count_characters(word.text) == 1) {
      terms.push_back(fmt::format("\"{}\"{}", word.text, word.is_cjk ? "*" : ""));
      continue;
    }
    std::vector<std::string> pairs = pairs_of(word.text);
    pairs.pop_back();
    for (const std::string& pair : pairs) terms.push_back(fmt::format("\"{}\"", pair));
  }
  terms.resize(std::min(terms.size(), limits::kb_query_words_max));
  return join(terms, " OR ");
}

}  // namespace easel
