#pragma once

#include <string>
#include <vector>

#include "base/json.h"

namespace easel {

enum class Severity { warning, error };

// Where on a canvas an issue is.
struct Place {
  // A block's key alone stands for the block as a whole.
  Place(std::string block_key, std::string field_path = "", int line_number = 0)
      : block(std::move(block_key)), field(std::move(field_path)), line(line_number) {}

  // As in "if_1.conditions[0].lhs line 3".
  std::string text() const;

  std::string block;
  std::string field;
  int line;
};

struct Issue {
  Problem problem() const;

  Severity severity;
  Place place;
  // It starts with the place's text, or else names the block, so that it can stand alone.
  std::string message;
  bool is_about_wiring = false;  // an edge can cause it, with no block written
};

class Issues {
 public:
  template <class... Args>
  void error(Place place, fmt::format_string<Args...> format, Args&&... args) {
    add(Severity::error, std::move(place), format, fmt::make_format_args(args...));
  }
  template <class... Args>
  void warn(Place place, fmt::format_string<Args...> format, Args&&... args) {
    add(Severity::warning, std::move(place), format, fmt::make_format_args(args...));
  }
  void wiring_error(const std::string& block, std::string message) {
    all_.push_back({Severity::error, block, std::move(message), true});
  }

  const std::vector<Issue>& all() const { return all_; }
  std::vector<std::string> error_messages() const;
  bool has_errors() const {
    return std::ranges::count(all_, Severity::error, &Issue::severity) > 0;
  }
  // Refuses a canvas for its errors. The message lists them after `opening`.
  Failure refusal(std::string_view opening) const;
  Json to_list() const;

 private:
  void add(Severity severity, Place place, fmt::string_view format, fmt::format_args args);

  std::vector<Issue> all_;
};

}  // namespace easel
