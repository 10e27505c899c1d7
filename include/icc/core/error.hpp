#pragma once

#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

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

/// An option's value is out of bounds, missing, or would go unheeded.
class InvalidOption : public InputError {
 public:
  /// The message is the option's `name`, then the `fault`, as in "flows must be...".
  InvalidOption(const std::string& name, const std::string& fault, std::string hint = {})
      : InputError(name + ' ' + fault, std::move(hint)) {}
};

/// A file or folder could not be written.
class WriteError : public std::system_error {
 public:
  WriteError(const std::string& path, std::error_code cause)
      : std::system_error(cause, "cannot write " + path), path_(path) {}

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace icc
