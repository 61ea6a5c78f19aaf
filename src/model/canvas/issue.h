#pragma once

#include <algorithm>
#include <vector>

#include "base/json.h"

namespace easel {

enum class Severity { warning, error };

struct Issue {
  Severity severity;
  std::string block;             // its key
  std::string message;           // names the block too, so that it can stand alone
  bool is_about_wiring = false;  // an edge can cause it, with no block written
};

class Issues {
 public:
  template <class... Args>
  void error(const std::string& block, fmt::format_string<Args...> format, Args&&... args) {
    all_.push_back({Severity::error, block, fmt::format(format, std::forward<Args>(args)...)});
  }
  template <class... Args>
  void warn(const std::string& block, fmt::format_string<Args...> format, Args&&... args) {
    all_.push_back({Severity::warning, block, fmt::format(format, std::forward<Args>(args)...)});
  }

  void wiring_error(const std::string& block, std::string message) {
    all_.push_back({Severity::error, block, std::move(message), true});
  }

  const std::vector<Issue>& all() const { return all_; }
  std::vector<std::string> error_messages() const;
  bool has_errors() const {
    return std::ranges::count(all_, Severity::error, &Issue::severity) > 0;
  }
  Json to_list() const;

 private:
  std::vector<Issue> all_;
};

}  // namespace easel
