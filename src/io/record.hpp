#pragma once

#include <string_view>

#include "icc/core/text.hpp"

namespace icc {

constexpr std::string_view field_separators = ",;\t|";

struct Record {
  Names fields;
  size_t bytes = 0;  ///< Its length, with its line ending.
};

/// The first record of delimited text.
Record first_record(std::string_view text, char separator);

/// A cell without the spaces around it, or the quotes that such spaces hid from the parser.
std::string_view clean_cell(std::string_view cell);

/// A cell without the apostrophe that keeps a spreadsheet from running it as a formula.
std::string_view unguarded(std::string_view cell);

/// Line endings of all three kinds.
int64_t count_lines(std::string_view text);

}  // namespace icc
