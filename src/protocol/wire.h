#pragma once

// Structs as bytes, member after member. Both ends are the same binary, so the bytes carry no names
// and no version, and nothing in this form is ever stored.

#include <cstring>
#include <optional>
#include <string>

#include "base/document.h"
#include "base/json.h"
#include "base/members.h"

namespace easel {

class WireWriter {
 public:
  std::string take() && { return std::move(bytes_); }

  void put(const std::string& text);
  void put(const Json& json);

  template <class T>
  void put(const Document<T>& document) {
    put(document.json());
  }

  template <class T>
  void put(const Result<T>& result) {
    put(result.has_value());
    if (!result) return put_failure(result.error());
    if constexpr (!std::is_void_v<T>) put(*result);
  }

  template <class First, class Second>
  void put(const std::pair<First, Second>& pair) {
    put(pair.first);
    put(pair.second);
  }

  template <class T>
  void put(const T& value) {
    if constexpr (requires { value.members(); }) {
      std::apply([&](const auto&... all) { (put(all), ...); }, value.members());
    } else if constexpr (requires { value.has_value(); }) {
      put(value.has_value());
      if (value) put(*value);
    } else if constexpr (std::is_trivially_copyable_v<T>) {
      if (!std::is_empty_v<T>) bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else {
      put(value.size());
      for (const auto& item : value) put(item);
    }
  }

 private:
  void put_failure(const Error& error);

  std::string bytes_;
};

// Bytes that do not fit leave it broken, and it then gives empty values.
class WireReader {
 public:
  explicit WireReader(std::string_view bytes) : rest_(bytes) {}

  // True if all of the bytes were read, and made sense.
  bool is_complete() const { return !is_broken_ && rest_.empty(); }

  template <class T>
  T next() {
    T value{};
    get(value);
    return value;
  }

 private:
  void get(bool& flag) { flag = next<std::uint8_t>() != 0; }
  void get(std::string& text) { text = take(next<std::size_t>()); }
  void get(Json& json);

  template <class T>
  void get(Document<T>& document) {
    document = Document<T>(next<Json>());
  }

  template <class T>
  void get(Result<T>& result) {
    if (!next<bool>()) {
      result = next_failure();
    } else if constexpr (!std::is_void_v<T>) {
      result = next<T>();
    }
  }

  template <class First, class Second>
  void get(std::pair<First, Second>& pair) {
    get(pair.first);
    get(pair.second);
  }

  template <class T>
  void get(T& value) {
    if constexpr (requires { value.members(); }) {
      std::apply([&](auto&... all) { (get(all), ...); }, value.members());
    } else if constexpr (requires { value.has_value(); }) {
      if (next<bool>()) value = next<typename T::value_type>();
    } else if constexpr (std::is_trivially_copyable_v<T>) {
      const std::string_view bytes = take(std::is_empty_v<T> ? 0 : sizeof value);
      std::memcpy(&value, bytes.data(), bytes.size());
    } else if constexpr (requires { typename T::mapped_type; }) {
      for (auto left = next<std::size_t>(); left > 0 && !is_broken_; --left)
        get(value[next<typename T::key_type>()]);
    } else {
      for (auto left = next<std::size_t>(); left > 0 && !is_broken_; --left)
        value.insert(value.end(), next<typename T::value_type>());
    }
  }

  std::string_view take(std::size_t count);
  Failure next_failure();

  std::string_view rest_;
  bool is_broken_ = false;
};

template <class T>
std::string encode(const T& value) {
  WireWriter writer;
  writer.put(value);
  return std::move(writer).take();
}

Failure malformed_message();

template <class T>
Result<T> decode(std::string_view bytes) {
  WireReader reader(bytes);
  T value = reader.next<T>();
  if (!reader.is_complete()) return malformed_message();
  return value;
}

// A large value that was encoded ahead of time, off the event loop. The loop then has only bytes to
// copy and to compare.
template <class T>
struct Encoded {
  static Encoded of(const T& value) { return {encode(value)}; }
  T decoded() const { return decode<T>(bytes).value(); }
  bool operator==(const Encoded&) const = default;

  std::string bytes;

  EASEL_MEMBERS(bytes)
};

}  // namespace easel
