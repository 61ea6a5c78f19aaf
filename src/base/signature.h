#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

// Signatures as JSON Web Tokens carry them: RS256 to RS512 and ES256 to ES512, with PEM keys.
namespace easel {

Result<std::string> sign(std::string_view algorithm, std::string_view private_key,
                         std::string_view data);
// The key may also be a private key or a certificate.
Result<bool> verify(std::string_view algorithm, std::string_view public_key, std::string_view data,
                    std::string_view signature);

}  // namespace easel
