#pragma once

#include <format>

#include "support/files.hpp"
#include "table/read_table.hpp"

namespace icc::test {

inline Table read(const std::string& text, const TableRequest& request = {{"x", "y"}}) {
  return read_table({scratch_file("t.csv", text)}, request);
}

/// Every cell as icc would write it, so that two tables can be compared.
inline std::vector<Names> spelt(const Table& table) {
  std::vector<Names> columns;
  for (const auto& [variable, values] : table.columns) {
    Names& cells = columns.emplace_back(Names{variable.name, name_of(variable.kind)});
    for (const double value : values) cells.push_back(variable.spell(value));
  }
  return columns;
}

inline std::string repeated(int count, const std::function<std::string(int)>& line) {
  std::string text = "x,y\n";
  for (int i = 0; i < count; ++i) text += line(i) + "\n";
  return text;
}

}  // namespace icc::test
