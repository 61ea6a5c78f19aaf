#pragma once

#include <optional>
#include <string>
#include <vector>

namespace easel {

// A route's path, such as /users/:id/files/*rest.
struct PathPattern {
  struct Segment {
    enum class Type { literal, param, rest };
    Type type;
    std::string text;  // or the parameter's name
  };

  // Says what is wrong with `path`, if anything.
  static std::optional<std::string> check(std::string_view path);
  // `path` has passed check().
  explicit PathPattern(std::string_view path);

  // The same for two paths that match the same requests.
  std::string signature() const;

  std::vector<std::string> param_names() const;

  std::vector<Segment> segments;
};

// The parts between the slashes. A trailing slash makes no difference.
std::vector<std::string_view> path_segments(std::string_view path);

}  // namespace easel
