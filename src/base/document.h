#pragma once

#include "base/json.h"

namespace easel {

// A JSON object that a user has saved, together with the struct that Easel reads it as. The JSON is
// kept whole, since tools give it back, compare it and export it just as it was written.
template <class T>
class Document {
 public:
  Document() = default;
  explicit Document(Json json) : json_(std::move(json)), parsed_(T::parse(json_)) {}
  static Document from_json(const Json& json) { return Document(json); }

  const Json& json() const { return json_; }
  const T& operator*() const { return parsed_; }
  const T* operator->() const { return &parsed_; }

  void set(std::string_view name, Json value) {
    json_[std::string(name)] = std::move(value);
    parsed_ = T::parse(json_);
  }

 private:
  Json json_ = Json::object();
  T parsed_;
};

}  // namespace easel
