#pragma once

#include <memory>
#include <string>
#include <string_view>

// What the files that call OpenSSL share.
namespace easel::openssl {

inline const unsigned char* in(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

inline unsigned char* out(std::string& bytes) {
  return reinterpret_cast<unsigned char*>(bytes.data());
}

inline int length_of(std::string_view bytes) { return static_cast<int>(bytes.size()); }

template <class T, class Free>
std::unique_ptr<T, Free> own(T* object, Free free) {
  return {object, free};
}

}  // namespace easel::openssl
