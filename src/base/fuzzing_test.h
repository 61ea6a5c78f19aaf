#pragma once

// For the *_fuzz.cc files. Each defines fuzz(), which libFuzzer calls with one input after another.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace easel {

void fuzz(std::string_view input);

// Crashes if a property does not hold, so that libFuzzer keeps the input.
inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "Broken promise: %s\n", promise);
  std::abort();
}

}  // namespace easel

// NOLINTNEXTLINE(misc-definitions-in-headers): each program includes this once.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  easel::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
