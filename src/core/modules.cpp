#include "core/modules.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>

namespace riprap {

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void* open_module(const char* variable, const char* file, const char* symbol, bool shares_symbols, std::string& fault) {
  std::error_code ignored;
  std::filesystem::path module = environment_variable(variable);
  if (module.empty()) module = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path() / file;
  void* library = dlopen(module.c_str(), RTLD_NOW | (shares_symbols ? RTLD_GLOBAL : RTLD_LOCAL));
  void* address = library != nullptr ? dlsym(library, symbol) : nullptr;
  if (address == nullptr) fault = dlerror();
  return address;
}

}  // namespace riprap
