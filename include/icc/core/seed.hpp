#pragma once

#include <cstdint>
#include <string_view>

namespace icc {

/// Randomness as a value. Each purpose takes its own child, so adding a draw in one place moves no other.
class Seed {
 public:
  constexpr Seed(uint64_t value = 0) : value_(value) {}

  [[nodiscard]] constexpr uint64_t value() const { return value_; }

  /// One round of SplitMix64.
  [[nodiscard]] constexpr Seed child(uint64_t index) const {
    uint64_t bits = (value_ * 0xd1342543de82ef95) + ((index + 1) * 0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31U);
  }

  [[nodiscard]] constexpr Seed child(std::string_view purpose) const {
    Seed seed = *this;
    for (const char letter : purpose) seed = seed.child(static_cast<unsigned char>(letter));
    return seed;
  }

 private:
  uint64_t value_;
};

}  // namespace icc
