#pragma once

#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "supervisor/store/store.h"

namespace easel {

// What one canvas holds that matters to the canvases around it.
struct Outline {
  void add(const Canvas& canvas);
  void add(const Block& block);
  void add_chains(const ItemSettings& settings);

  // The first block of each kind, as "shell_1 (shell)", or "".
  std::string host_block;
  std::string waiting_block;
  // Ids and names. What is called runs inside the caller's run, and what is started in its own.
  std::set<std::string> called;
  std::set<std::string> started;
};

// Which of a project's drafts reach which.
class CallGraph {
 public:
  using Entry = std::pair<Item, std::shared_ptr<const Outline>>;
  enum class Through { calls, calls_and_starts };

  explicit CallGraph(std::vector<Entry> entries);

  const std::vector<Entry>& entries() const { return entries_; }
  const Outline& outline_of(const Item& item) const;

  // The items that the outline reaches, at any depth.
  std::vector<const Entry*> reached_from(const Outline& outline, Through through) const;
  bool reaches(const Outline& outline, const Item& item, Through through) const;

  // The first host block, or waiting block, on the canvas or on one that it reaches, in words. ""
  // if there is none.
  std::string host_block_behind(const Outline& outline) const;
  std::string waiting_block_behind(const Outline& outline) const;

 private:
  std::string first_behind(const Outline& outline, std::string Outline::* block,
                           Through through) const;

  std::vector<Entry> entries_;
  std::multimap<std::string, std::size_t> by_reference_;
};

}  // namespace easel
