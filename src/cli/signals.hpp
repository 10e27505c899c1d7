#pragma once

#include <array>
#include <csignal>

namespace icc {

/// Holds back Ctrl-C and the like until the end of the scope, so that saving leaves nothing to tidy up.
class Uninterrupted {
 public:
  Uninterrupted() {
    received = 0;
    for (auto& [signal, handler] : previous_)
      handler = std::signal(signal, [](int which) { received = which; });
  }
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted() {
    for (const auto& [signal, handler] : previous_) std::signal(signal, handler);
    if (received != 0) std::raise(received);
  }

 private:
  static inline volatile std::sig_atomic_t received = 0;
  std::array<std::pair<int, void (*)(int)>, 3> previous_{
      {{SIGINT, nullptr}, {SIGTERM, nullptr}, {SIGHUP, nullptr}}};
};

}  // namespace icc
