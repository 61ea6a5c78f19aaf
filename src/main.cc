#include <openssl/crypto.h>

#include "cli/commands.h"

int main(int argc, char** argv) {
  // A thread may still be connecting at exit, so OpenSSL must not be torn down under it.
  OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);
  return easel::run_command_line(argc, argv);
}
