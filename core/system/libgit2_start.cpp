#include "system/libgit2_start.hpp"

#include <dlfcn.h>
#include <git2/global.h>

namespace {

thread_local bool is_starting_libgit2 = false;

}  // namespace

// Built with Mbed TLS, as on Debian 12, libgit2 parses every certificate on the system as it starts, which costs more
// than all else that ralph does to start. It is never used for the network here, so this stands in for the parser
// during that one call. Anyone else gets the real one.
extern "C" __attribute__((visibility("default"))) int mbedtls_x509_crt_parse_file(void* chain, const char* path) {
  auto* const parse = reinterpret_cast<int (*)(void*, const char*)>(dlsym(RTLD_NEXT, "mbedtls_x509_crt_parse_file"));
  return is_starting_libgit2 || parse == nullptr ? -1 : parse(chain, path);
}

namespace ralph {

void start_libgit2() {
  is_starting_libgit2 = true;
  [[maybe_unused]] static const int once = git_libgit2_init();
  is_starting_libgit2 = false;
}

}  // namespace ralph
