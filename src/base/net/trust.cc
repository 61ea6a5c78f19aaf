#include "base/net/trust.h"

#include <openssl/err.h>
#include <openssl/x509.h>

#include "base/process.h"

namespace easel {

std::string trusted_certificates_file() {
  const std::string named = environment_variable(X509_get_default_cert_file_env()).value_or("");
  return named.empty() ? X509_get_default_cert_file() : named;
}

Result<> check_certificates_file(const std::string& file) {
  const std::unique_ptr<X509_STORE, decltype(&X509_STORE_free)> store(X509_STORE_new(),
                                                                      X509_STORE_free);
  if (X509_STORE_load_file(store.get(), file.c_str()) == 1) return {};
  ERR_clear_error();
  return invalid("{} cannot be read, or holds no certificate in PEM", file);
}

}  // namespace easel
