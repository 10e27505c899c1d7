#include "model/expression.hpp"

#include <algorithm>
#include <charconv>
#include <format>

#include "icc/core/error.hpp"

namespace icc {
namespace {

using Term = Expression::Term;
using T = const Tensor&;

struct Operator {
  std::string_view sign;
  int strength;
  Tensor (*apply)(T, T);
};

// A longer sign comes before any that it starts with.
constexpr std::array<Operator, 12> operators{{{"**", 4, [](T a, T b) { return a.pow(b); }},
                                              {"^", 4, [](T a, T b) { return a.pow(b); }},
                                              {"*", 3, [](T a, T b) { return a * b; }},
                                              {"/", 3, [](T a, T b) { return a / b; }},
                                              {"+", 2, [](T a, T b) { return a + b; }},
                                              {"-", 2, [](T a, T b) { return a - b; }},
                                              {"<=", 1, [](T a, T b) { return a.le(b).to(at::kDouble); }},
                                              {">=", 1, [](T a, T b) { return a.ge(b).to(at::kDouble); }},
                                              {"==", 1, [](T a, T b) { return a.eq(b).to(at::kDouble); }},
                                              {"!=", 1, [](T a, T b) { return a.ne(b).to(at::kDouble); }},
                                              {"<", 1, [](T a, T b) { return a.lt(b).to(at::kDouble); }},
                                              {">", 1, [](T a, T b) { return a.gt(b).to(at::kDouble); }}}};

class Parser {
 public:
  Parser(std::string_view text, Names& inputs) : text_(text), rest_(trim(text)), inputs_(&inputs) {}

  Term all() {
    if (text_.size() > 2000) fail("at most 2,000 letters");
    Term term = sum(1);
    if (!rest_.empty()) fail("an operator");
    return term;
  }

 private:
  /// Of operators that bind at least so strongly.
  Term sum(int strength) {
    Term left = operand();
    while (true) {
      const auto* const found =
          std::ranges::find_if(operators, [&](const Operator& it) { return rest_.starts_with(it.sign); });
      if (found == operators.end() || found->strength < strength) return left;
      accept(found->sign);
      left = [left, right = sum(std::min(found->strength + 1, 4)), apply = found->apply](T values) {
        return apply(left(values), right(values));
      };
    }
  }

  Term operand() {
    if (accept("-")) return [inner = sum(4)](T values) { return -inner(values); };
    if (accept("(")) return closed(sum(1));
    double number = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), number);
    if (error == std::errc{} && rest_.find_first_of("0123456789.") == 0) {
      accept({rest_.begin(), end});
      return [number](T values) { return values.new_full({}, number); };
    }
    const bool is_quoted = rest_.find_first_of("`\"") == 0;
    const size_t length = is_quoted ? rest_.find(rest_[0], 1) + 1
                                    : std::min(rest_.find_first_of(" ()+-*/^<>=!,"), rest_.size());
    if (length == 0) fail("a name or a number");
    const std::string name(is_quoted ? rest_.substr(1, length - 2) : rest_.substr(0, length));
    accept(rest_.substr(0, length));
    if (!is_quoted && accept("(")) return call(name);
    if (!position_of(*inputs_, name)) inputs_->push_back(name);
    return [input = position_of(*inputs_, name).value()](T values) { return values[input]; };
  }

  Term call(const std::string& name) {
    static const std::map<std::string, Tensor (*)(T)> functions{
        {"log", at::log},   {"ln", at::log},  {"log10", at::log10}, {"log1p", at::log1p}, {"exp", at::exp},
        {"sqrt", at::sqrt}, {"abs", at::abs}, {"round", at::round}, {"floor", at::floor}};
    const Term first = sum(1);
    if (functions.contains(name))
      return closed([first, apply = functions.at(name)](T values) { return apply(first(values)); });
    if ((name != "min" && name != "max") || !accept(","))
      fail("log, log10, log1p, exp, sqrt, abs, round, floor, min(a, b) or max(a, b)");
    return closed([first, second = sum(1), apply = name == "min" ? at::minimum : at::maximum](T values) {
      return apply(first(values), second(values));
    });
  }

  Term closed(Term term) {
    if (!accept(")")) fail("')'");
    return term;
  }

  bool accept(std::string_view start) {
    const bool found = rest_.starts_with(start);
    if (found) rest_ = trim(rest_.substr(start.size()));
    return found;
  }

  [[noreturn]] void fail(std::string_view expected) const {
    throw InputError(std::format("the formula '{}' needs {} {}", text_.substr(0, 200), expected,
                                 rest_.empty() ? "at its end" : std::format("at '{}'", rest_.substr(0, 20))),
                     "put backticks round a name that holds a space or a sign");
  }

  std::string_view text_;
  std::string_view rest_;
  Names* inputs_;
};

}  // namespace

Expression::Expression(std::string_view text) : root_(Parser(text, inputs_).all()) {}

}  // namespace icc
