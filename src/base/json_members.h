#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <nlohmann/ordered_map.hpp>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace easel {

// The members of a Json object, in the order given. It mends two costs of the library's own map,
// which copies all its values each time that it grows, and finds a name only by trying every one.
// Even a const one may build its index, so two threads must not share it.
template <class Key, class T, class Less, class Allocator>
class JsonMembers : public nlohmann::ordered_map<Key, T, Less, Allocator> {
  using Map = nlohmann::ordered_map<Key, T, Less, Allocator>;

 public:
  using Map::Map;

  auto find(std::string_view name) { return this->begin() + place_of(name); }
  auto find(std::string_view name) const { return this->begin() + place_of(name); }

  template <class Name>
  std::pair<typename Map::iterator, bool> emplace(Name&& name, T value) {
    if (const auto found = find(name); found != this->end()) return {found, false};
    if (this->size() == this->capacity()) grow();
    this->emplace_back(std::forward<Name>(name), std::move(value));
    return {std::prev(this->end()), true};
  }

  T& operator[](const Key& name) { return emplace(name, T()).first->second; }

  template <class... Which>
  auto erase(Which&&... which) {
    index_.places.reset();
    return Map::erase(std::forward<Which>(which)...);
  }

  void clear() noexcept {
    index_.places.reset();
    Map::clear();
  }

 private:
  static constexpr std::size_t unindexed_max = 64;
  using Places = std::unordered_map<Key, std::size_t>;

  // An index of the first members, or of none. A copy of the object starts with an empty one.
  struct Index {
    Index() = default;
    Index(const Index&) noexcept {}
    Index& operator=(const Index&) = delete;

    std::unique_ptr<Places> places;
  };

  // size() if there is none.
  std::size_t place_of(std::string_view name) const {
    if (this->size() <= unindexed_max)
      return std::ranges::find(*this, name, &Map::value_type::first) - this->begin();
    if (!index_.places) index_.places = std::make_unique<Places>();
    Places& places = *index_.places;
    for (std::size_t place = places.size(); place < this->size(); ++place)
      places.emplace(this->data()[place].first, place);
    const auto found = places.find(Key(name));
    return found == places.end() ? this->size() : found->second;
  }

  void grow() {
    typename Map::Container larger;
    larger.reserve(std::max<std::size_t>(4, 2 * this->size()));
    for (auto& [name, value] : *this) larger.emplace_back(name, std::move(value));
    this->swap(larger);
  }

  mutable Index index_;
};

}  // namespace easel
