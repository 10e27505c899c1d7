#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace icc {

struct Token {
  enum class Type : uint8_t { word, quoted, arrow, symbol, end };

  Type type = Type::end;
  std::string text;
  int64_t line = 1;

  [[nodiscard]] bool is_name() const { return type == Type::word || type == Type::quoted; }
};

/// Splits DOT, DAGitty or GML into tokens, past comments. Its errors name the line.
class Lexer {
 public:
  /// DOT has backslash escapes in its quotes, and GML does not.
  Lexer(std::string_view text, size_t start, std::string source, bool has_escapes);

  [[nodiscard]] const Token& peek() const { return next_; }
  Token take();
  std::string take_name();
  /// Takes the next token if it is this symbol, or this unquoted word in any case.
  bool accept(std::string_view text);

  /// "file:line" of the next token.
  [[nodiscard]] std::string where() const;
  [[noreturn]] void fail(const std::string& expected) const;
  void limit_depth(int64_t depth) const;

 private:
  Token read();
  std::string_view consume(size_t bytes);
  std::string read_quoted();
  std::string read_html();

  std::string_view rest_;
  std::string source_;
  bool has_escapes_;
  int64_t line_;
  Token next_;
};

/// Where a graph's body starts: just past `opener`, after a keyword such as `digraph`. Notes may come first.
std::optional<size_t> find_graph(std::string_view text, char opener);

}  // namespace icc
