#pragma once

#include <functional>
#include <set>
#include <unordered_map>

#include "model/canvas/canvas.h"

namespace easel {

// A canvas's edges by block, for walks. The canvas must not change its blocks or edges meanwhile.
// No walk recurses, since a chain can be as long as the canvas.
class Graph {
 public:
  explicit Graph(const Canvas& canvas);

  const std::vector<const Edge*>& edges_from(const std::string& key) const {
    return links_.at(key).outgoing;
  }
  const std::vector<const Edge*>& edges_into(const std::string& key) const {
    return links_.at(key).incoming;
  }

  // `starts`, and what lies behind them along the edges that `follows` accepts.
  std::set<std::string> reach(std::vector<std::string> starts,
                              const std::function<bool(const Edge&)>& follows = nullptr) const;

  // Each block after all that lead to it. Leaves out what is on a cycle or behind one.
  std::vector<std::string> in_order() const;

  // The keys along one cycle, with the first repeated at the end. Empty if there is none.
  std::vector<std::string> find_cycle() const;

 private:
  struct Links {
    std::vector<const Edge*> outgoing;
    std::vector<const Edge*> incoming;
  };

  const Canvas& canvas_;
  std::unordered_map<std::string, Links> links_;
};

}  // namespace easel
