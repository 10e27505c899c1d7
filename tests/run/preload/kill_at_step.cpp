// Preloaded into icc, this sends it ICC_SIGNAL just before its ICC_STEP'th change to a name in the file
// system.

#include <dlfcn.h>

#include <csignal>
#include <cstdlib>
#include <string>

namespace {

template <typename... Arguments>
int step(const char* name, Arguments... arguments) {
  static int steps = 0;
  if (++steps == std::stoi(std::getenv("ICC_STEP"))) std::raise(std::stoi(std::getenv("ICC_SIGNAL")));
  // NOLINTNEXTLINE(*-reinterpret-cast)
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
extern "C" int rename(const char* from, const char* to) noexcept { return step("rename", from, to); }
extern "C" int remove(const char* path) noexcept { return step("remove", path); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
