#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/clock.h"
#include "base/json.h"
#include "base/result.h"

namespace easel {

// Structs as CBOR, for what is stored. A struct is a list of its members, and an enum or a
// variant's type is a number. So stored bytes stay readable for as long as members, enumerators and
// alternatives are only appended: what the bytes lack keeps its default.
class Packer {
 public:
  std::size_t size() const { return bytes_.size(); }
  std::string take() { return std::exchange(bytes_, {}); }

  void put(const std::string& bytes);
  void put(const Json& json);
  void put(const Error& error);
  void put(Timestamp time) { put_integer(to_number(time)); }
  void put(Milliseconds duration) { put_integer(duration.count()); }
  void put(std::chrono::microseconds duration) { put_integer(duration.count()); }

  template <class First, class Second>
  void put(const std::pair<First, Second>& pair) {
    put_all(pair.first, pair.second);
  }

  template <class T>
  void put(const Result<T>& result) {
    put_list_head(2);
    put(result.has_value());
    result ? put(*result) : put(result.error());
  }

  template <class... Types>
  void put(const std::variant<Types...>& variant) {
    put_list_head(2);
    put(variant.index());
    std::visit([&](const auto& value) { put(value); }, variant);
  }

  template <class T>
  void put(const T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      put_integer(static_cast<std::int64_t>(value));
    } else if constexpr (requires { value.members(); }) {
      std::apply([&](const auto&... all) { put_all(all...); }, value.members());
    } else if constexpr (requires { value.second; }) {
      put_all(value.first, value.second);
    } else if constexpr (requires { value.has_value(); }) {
      value ? put_all(*value) : put_all();
    } else {
      put_list_head(value.size());
      for (const auto& item : value) put(item);
    }
  }

 private:
  void put_all(const auto&... all) {
    put_list_head(sizeof...(all));
    (put(all), ...);
  }

  void put_integer(std::int64_t number);
  void put_list_head(std::size_t count);
  void put_head(std::size_t (*encode)(std::size_t, unsigned char*, std::size_t),
                std::size_t number);

  std::string bytes_;
};

// Reads what a Packer wrote, value after value. Bytes that do not fit throw.
class Unpacker {
 public:
  // The bytes must outlive it.
  explicit Unpacker(std::string_view bytes = {}) : rest_(bytes) {}

  bool is_at_end() const { return rest_.empty(); }

  template <class T>
  T next() {
    T value{};
    get(value);
    return value;
  }

  struct Token {
    enum class Type { other, integer, bytes, list };

    Type type = Type::other;
    std::int64_t number = 0;  // or a list's length
    std::string_view bytes;
  };

 private:
  void get(std::string& bytes) { bytes = take(Token::Type::bytes).bytes; }
  void get(Json& json);
  void get(Error& error);
  void get(Timestamp& time) { time = to_timestamp(take_integer()); }
  void get(Milliseconds& duration) { duration = Milliseconds(take_integer()); }
  void get(std::chrono::microseconds& duration) {
    duration = std::chrono::microseconds(take_integer());
  }

  template <class First, class Second>
  void get(std::pair<First, Second>& pair) {
    get_all(pair.first, pair.second);
  }

  template <class T>
  void get(Result<T>& result) {
    take_list_head();
    if (take_integer() != 0) return get(result.value());
    Error error;
    get(error);
    result = Failure(std::move(error));
  }

  template <class... Types>
  void get(std::variant<Types...>& variant) {
    take_list_head();
    const std::int64_t wanted = take_integer();
    std::int64_t index = 0;
    const bool is_known =
        ((index++ == wanted && (get(variant.template emplace<Types>()), true)) || ...);
    if (!is_known) throw_damage();
  }

  template <class T>
  void get(T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      value = static_cast<T>(take_integer());
    } else if constexpr (requires { value.members(); }) {
      std::apply([&](auto&... all) { get_all(all...); }, value.members());
    } else if constexpr (requires { value.second; }) {
      get_all(value.first, value.second);
    } else if constexpr (requires { value.has_value(); }) {
      if (take_list_head() > 0) get(value.emplace(typename T::value_type()));
    } else {
      for (std::int64_t left = take_list_head(); left > 0; --left) {
        typename T::value_type item{};
        get(item);
        value.insert(value.end(), std::move(item));
      }
    }
  }

  void get_all(auto&... all) {
    std::int64_t left = take_list_head();
    ((left-- > 0 ? get(all) : void()), ...);
    if (left > 0) throw_damage();
  }

  Token take(Token::Type type);
  std::int64_t take_integer() { return take(Token::Type::integer).number; }
  std::int64_t take_list_head() { return take(Token::Type::list).number; }
  [[noreturn]] static void throw_damage();

  std::string_view rest_;
};

template <class T>
std::string pack(const T& value) {
  Packer packer;
  packer.put(value);
  return packer.take();
}

template <class T>
T unpack(std::string_view bytes) {
  return Unpacker(bytes).next<T>();
}

}  // namespace easel
