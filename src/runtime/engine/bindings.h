#pragma once

#include "runtime/engine/runtime.h"

namespace easel {

// Gives the realm its prelude, with the functions that prelude/src/host.ts declares.
Result<> install_bindings(Runtime& runtime, Realm& realm, const Mask& mask);

// The arguments of one call from the prelude. A script can steer these, so nothing is assumed.
struct HostCall {
  const Value& operator[](std::size_t index) const;
  // The run that the first argument names.
  Result<Run*> run() const;
  Result<std::string> text(std::size_t index) const { return realm.to_text((*this)[index]); }
  // Text stands for its UTF-8 bytes.
  Result<std::string> bytes(std::size_t index) const;
  // A whole number from 0 to `most`.
  Result<std::uint64_t> count(std::size_t index, std::uint64_t most = std::uint64_t{1} << 53) const;
  // A plain object, such as options.
  Result<Json> json(std::size_t index) const;

  Runtime& runtime;
  Realm& realm;
  std::span<const Value> arguments;
};

struct HostFunction {
  const char* name;
  Result<Value> (*function)(const HostCall& call);
};

std::vector<HostFunction> request_functions();
std::vector<HostFunction> waiting_functions();
std::vector<HostFunction> data_functions();
std::vector<HostFunction> reading_functions();

}  // namespace easel
