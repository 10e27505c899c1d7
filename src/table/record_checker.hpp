#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "icc/core/text.hpp"

namespace icc {

/// Finds the line on which each record starts, and refuses ragged records and stray quotes.
/// Arrow does not count lines, and lets an unclosed quote swallow the rows after it.
class RecordChecker {
 public:
  RecordChecker(std::string source, Names header, char separator, int64_t first_line);

  void feed(std::string_view block);
  /// One entry for each record that has the header's width: its line, or 0 if it is blank.
  std::vector<uint32_t> finish();
  [[nodiscard]] size_t longest_record() const { return longest_; }

 private:
  enum class State : uint8_t { field_start, plain, quoted, just_closed, past_closed };

  void step(char letter);
  void end_record();
  [[noreturn]] void refuse_quote() const;

  std::string source_;
  Names header_;
  char separator_;
  State state_ = State::field_start;
  char previous_ = '\n';
  int64_t line_;
  int64_t record_line_;
  int64_t quote_line_ = 0;
  size_t field_ = 0;
  size_t bytes_ = 0;
  size_t longest_ = 0;
  bool blank_ = true;
  std::string excerpt_;  // The start of the record, for messages.
  std::vector<uint32_t> lines_;
};

}  // namespace icc
