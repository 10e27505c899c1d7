#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace icc {

/// A fault in what the user supplied. The message says where and what; the hint says what to do.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& message, std::string hint = {})
      : std::runtime_error(message), hint_(std::move(hint)) {}

  [[nodiscard]] const std::string& hint() const { return hint_; }

 private:
  std::string hint_;
};

/// Doubts that do not stop the work. They are saved with the results.
using Warnings = std::vector<std::string>;

}  // namespace icc
