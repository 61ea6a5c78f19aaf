#pragma once

#include "base/result.h"

namespace easel {

// The file of trusted certificate authorities: SSL_CERT_FILE, or else the system's.
std::string trusted_certificates_file();

// Fails unless the file holds a certificate in PEM.
Result<> check_certificates_file(const std::string& file);

}  // namespace easel
