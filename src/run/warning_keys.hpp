#pragma once

#include "icc/core/warning.hpp"
#include "io/keys.hpp"

namespace icc {

/// "warnings" holds the words, and "warning_details" each one's code and data.
void write_warnings(Json& json, const Warnings& warnings);
Warnings read_warnings(const Json& json);

template <typename Owner>
struct WarningKeys {
  Warnings Owner::* member;

  void write(Json& json, const Owner& owner) const { write_warnings(json, owner.*member); }
  void read(const Json& json, Owner& owner) const { owner.*member = read_warnings(json); }
};

}  // namespace icc
