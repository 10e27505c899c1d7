#include "table/record_checker.hpp"

#include <utility>

#include "table/formats.hpp"

namespace icc {

RecordChecker::RecordChecker(std::string source, Names header, char separator, int64_t first_line)
    : source_(std::move(source)),
      header_(std::move(header)),
      separator_(separator),
      line_(first_line),
      record_line_(first_line) {}

void RecordChecker::feed(std::string_view block) {
  constexpr size_t excerpt_length = 60;
  for (const char letter : block) {
    ++bytes_;
    if (std::exchange(previous_, letter) == '\r' && letter == '\n') continue;
    const bool ends_line = letter == '\n' || letter == '\r';
    if (ends_line) ++line_;
    if (ends_line && state_ != State::quoted) {
      end_record();
      continue;
    }
    if (excerpt_.size() < excerpt_length && line_ == record_line_) excerpt_ += letter;
    step(letter);
  }
}

void RecordChecker::step(char letter) {
  if (state_ == State::quoted) {
    if (letter == '"') state_ = State::just_closed;
    blank_ = blank_ && (letter == '"' || letter == ' ');
  } else if (letter == separator_) {
    ++field_;
    state_ = State::field_start;
  } else if (letter == '"' && (state_ == State::field_start || state_ == State::just_closed)) {
    if (state_ == State::field_start) quote_line_ = line_;
    state_ = State::quoted;
  } else {
    const bool is_space = letter == ' ' || letter == '\t';
    const bool closed = state_ == State::just_closed || state_ == State::past_closed;
    // Text after a closing quote on a later line means that it was another cell's opening quote.
    if (closed && !is_space && quote_line_ != line_) refuse_quote();
    state_ = closed && is_space ? State::past_closed : State::plain;
    blank_ = blank_ && is_space;
  }
}

void RecordChecker::end_record() {
  const size_t fields = field_ + 1;
  if (fields != header_.size() && !blank_) {
    const std::string detail = fields < header_.size()
                                   ? std::format("it ends before column '{}'", header_[fields])
                                   : std::format("it runs past column '{}'", header_.back());
    throw InputError(std::format("{}:{}: this row has {} cells and the header {}; {}: {}", source_,
                                 record_line_, fields, header_.size(), detail, excerpt_),
                     "put quotes round cells that hold the separator, and remove notes below the table");
  }
  if (fields == header_.size() && !excerpt_.empty()) lines_.push_back(blank_ ? 0 : record_line_);
  limit_rows(std::ssize(lines_), source_);
  longest_ = std::max(longest_, std::exchange(bytes_, 0));
  state_ = State::field_start;
  record_line_ = line_;
  field_ = 0;
  blank_ = true;
  excerpt_.clear();
}

void RecordChecker::refuse_quote() const {
  throw InputError(std::format("{}:{}: the quote in column '{}' is never closed: {}", source_, quote_line_,
                               header_[std::min(field_, header_.size() - 1)], excerpt_),
                   R"(close it, or write a quote inside a quoted cell as "")");
}

std::vector<uint32_t> RecordChecker::finish() {
  if (state_ == State::quoted) refuse_quote();
  end_record();
  return std::move(lines_);
}

}  // namespace icc
