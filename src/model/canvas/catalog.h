#pragma once

#include <deque>

#include "model/canvas/block_spec.h"

namespace easel {

// The block types that one project's canvases can use.
class Catalog {
 public:
  // The specs must outlive the catalog.
  explicit Catalog(std::vector<const BlockSpec*> built_in) : specs_(std::move(built_in)) {}
  Catalog(Catalog&&) noexcept = default;

  void add_custom(BlockSpec spec);
  // For a type that exists but may not sit on a canvas.
  void refuse(std::string type, std::string reason) {
    refusals_[std::move(type)] = std::move(reason);
  }

  const std::vector<const BlockSpec*>& specs() const { return specs_; }
  const BlockSpec* find(std::string_view type) const;
  // For a type as someone wrote it: a built-in one may differ in letter case and underscores.
  Result<const BlockSpec*> resolve(const std::string& type) const;

 private:
  std::vector<const BlockSpec*> specs_;
  std::deque<BlockSpec> custom_;
  std::map<std::string, std::string> refusals_;
};

}  // namespace easel
