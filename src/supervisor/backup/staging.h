#pragma once

#include <cstdlib>
#include <memory>
#include <string>

#include "supervisor/settings/data_folder.h"

namespace easel {

// A private temporary folder. Destroying this removes it, with whatever is still in it.
class Staging {
 public:
  static Result<std::unique_ptr<Staging>> inside(const Path& parent) {
    std::string path = parent / ".easel-partial-XXXXXX";
    if (mkdtemp(path.data()) == nullptr)
      return fail_with_errno("Cannot write in " + parent.string());
    return std::make_unique<Staging>(path);
  }
  explicit Staging(const Path& path) : folder{path} {}
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging() {
    std::error_code ignored;
    std::filesystem::remove_all(folder.path, ignored);
  }

  const DataFolder folder;
};

}  // namespace easel
