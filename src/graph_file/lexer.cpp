#include "graph_file/lexer.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <format>
#include <utility>

#include "core/limits.hpp"
#include "icc/core/error.hpp"
#include "io/record.hpp"

namespace icc {
namespace {

constexpr std::string_view symbols = "{}[]=;,:";
constexpr auto npos = std::string_view::npos;

size_t arrow_length(std::string_view text) {
  // Longest first. Those with @ are DAGitty's edges of unknown direction.
  constexpr std::array<std::string_view, 11> arrows{"<->", "-->", "<--", "@->", "<-@", "@-@",
                                                    "--@", "@--", "->",  "<-",  "--"};
  const auto* const found = std::ranges::find_if(arrows, [&](auto arrow) { return text.starts_with(arrow); });
  return found == arrows.end() ? 0 : found->size();
}

/// The length of the space or the comment that starts `text`.
size_t gap_length(std::string_view text) {
  if (text.starts_with('#') || text.starts_with("//"))
    return std::min(text.find_first_of("\r\n"), text.size());
  if (text.starts_with("/*")) return text.find("*/", 2) == npos ? text.size() : text.find("*/", 2) + 2;
  if (text.starts_with("\u00a0")) return 2;
  return !text.empty() && std::isspace(static_cast<unsigned char>(text.front())) != 0 ? 1 : 0;
}

size_t word_length(std::string_view text) {
  size_t length = 0;
  while (length < text.size() && symbols.find(text[length]) == npos && text[length] != '"' &&
         gap_length(text.substr(length)) == 0 && arrow_length(text.substr(length)) == 0) {
    ++length;
  }
  return length;
}

}  // namespace

Lexer::Lexer(std::string_view text, size_t start, std::string source, bool has_escapes)
    : rest_(text.substr(start)),
      source_(std::move(source)),
      has_escapes_(has_escapes),
      line_(1 + count_lines(text.substr(0, start))) {
  next_ = read();
}

Token Lexer::take() {
  Token following = read();
  return std::exchange(next_, std::move(following));
}

std::string Lexer::take_name() {
  if (!next_.is_name()) fail("a name");
  return std::string(trim(take().text));
}

bool Lexer::accept(std::string_view text) {
  if (next_.type == Token::Type::quoted || lowercase(next_.text) != text) return false;
  take();
  return true;
}

std::string Lexer::where() const { return std::format("{}:{}", source_, next_.line); }

void Lexer::fail(const std::string& expected) const {
  const std::string found =
      next_.type == Token::Type::end ? "the end of the file" : std::format("'{}'", next_.text);
  throw InputError(std::format("{}: expected {}, but found {}", where(), expected, found));
}

void Lexer::limit_depth(int64_t depth) const {
  if (depth > limits::nesting)
    throw InputError(std::format("{}: nests deeper than the limit of {}", where(), limits::nesting));
}

std::string_view Lexer::consume(size_t bytes) {
  const std::string_view taken = rest_.substr(0, bytes);
  rest_.remove_prefix(taken.size());
  line_ += count_lines(taken) - (taken.ends_with('\r') && rest_.starts_with('\n') ? 1 : 0);
  return taken;
}

Token Lexer::read() {
  while (const size_t gap = gap_length(rest_)) consume(gap);
  const auto token = [line = line_](Token::Type type, std::string_view text) {
    return Token{type, std::string(text), line};
  };
  if (rest_.empty()) return token(Token::Type::end, "");
  // DiagrammeR quotes with apostrophes.
  if (rest_.starts_with('"') ||
      (rest_.starts_with('\'') && rest_.substr(0, rest_.find('\n')).find('\'', 1) != npos))
    return token(Token::Type::quoted, read_quoted());
  if (rest_.starts_with('<') && next_.text == "=") return token(Token::Type::quoted, read_html());
  if (const size_t length = arrow_length(rest_)) return token(Token::Type::arrow, consume(length));
  if (const size_t length = word_length(rest_)) return token(Token::Type::word, consume(length));
  return token(Token::Type::symbol, consume(1));
}

std::string Lexer::read_quoted() {
  std::string text;
  for (size_t at = 1; at < rest_.size(); ++at) {
    if (rest_[at] == rest_.front()) {
      consume(at + 1);
      return text;
    }
    if (has_escapes_ && (rest_.substr(at, 2) == R"(\")" || rest_.substr(at, 2) == R"(\\)")) ++at;
    text += rest_[at];
  }
  throw InputError(std::format("{}:{}: this quote is never closed", source_, line_));
}

std::string Lexer::read_html() {
  int64_t depth = 0;
  for (size_t at = 0; at < rest_.size(); ++at) {
    if (rest_[at] == '<') ++depth;
    if (rest_[at] == '>' && --depth == 0) return std::string(consume(at + 1).substr(1, at - 1));
  }
  throw InputError(std::format("{}:{}: this '<' is never closed", source_, line_));
}

std::optional<size_t> find_graph(std::string_view text, char opener) {
  const Names keywords =
      opener == '[' ? Names{"graph"} : Names{"digraph", "graph", "dag", "pdag", "mag", "pag"};
  // The notes need not be valid tokens, so this skims: the opener is at most one name after the keyword.
  int64_t names_allowed = -1;
  for (size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    size_t length = gap_length(rest);
    if (length == 0) {
      if (rest.front() == opener && names_allowed >= 0) return at + 1;
      const size_t closed =
          rest.front() == '"' && names_allowed > 0 ? std::min(rest.find('"', 1), rest.size() - 1) + 1 : 0;
      const bool is_title = closed > 0 && trim(rest.substr(closed)).starts_with(opener);
      length = is_title ? closed : std::max<size_t>(1, word_length(rest));
      const std::string word = lowercase(rest.substr(0, length));
      // R users paste dagitty('dag { ... }').
      const bool is_keyword = position_of(keywords, word.substr(word.find_last_of("('") + 1)).has_value();
      names_allowed = is_keyword ? static_cast<int64_t>(opener == '{') : names_allowed - 1;
    }
    at += length;
  }
  return std::nullopt;
}

}  // namespace icc
