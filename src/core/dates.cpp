#include "core/dates.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <format>

#include "icc/core/text.hpp"

namespace icc {
namespace {

using namespace std::chrono;

/// Reads from the front of some text. After one failure it is never `done`.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool done() const { return is_valid_ && rest_.empty(); }
  bool accept(std::string_view choices) {
    const bool found = !rest_.empty() && choices.find(rest_.front()) != std::string_view::npos;
    rest_.remove_prefix(found ? 1 : 0);
    return found;
  }
  std::string_view digits(size_t most = std::string_view::npos) {
    const std::string_view run = rest_.substr(0, std::min(most, rest_.find_first_not_of("0123456789")));
    rest_.remove_prefix(run.size());
    return run;
  }
  int number(size_t width, int greatest) {
    const std::string_view run = digits(width);
    const double value = parse_number(run).value_or(0);
    is_valid_ = is_valid_ && run.size() == width && value <= greatest;
    return static_cast<int>(value);
  }

 private:
  std::string_view rest_;
  bool is_valid_ = true;
};

double read_clock(Scanner& scanner) {
  double total = 3600 * scanner.number(2, 24);
  if (scanner.accept(":")) total += 60 * scanner.number(2, 59);
  if (scanner.accept(":")) total += scanner.number(2, 60);
  if (scanner.accept(".,")) total += parse_number(std::format("0.{}0", scanner.digits())).value_or(0);
  return total;
}

/// In seconds east of Greenwich.
std::optional<int> read_zone(Scanner& scanner) {
  scanner.accept(" ");
  if (scanner.accept("Zz")) return 0;
  const bool is_west = scanner.accept("-");
  if (!is_west && !scanner.accept("+")) return std::nullopt;
  int offset = 3600 * scanner.number(2, 23);
  if (scanner.accept(":") || !scanner.done()) offset += 60 * scanner.number(2, 59);
  return is_west ? -offset : offset;
}

}  // namespace

std::optional<Moment> parse_moment(std::string_view text) {
  const bool names_utc = text.ends_with(" UTC");
  Scanner scanner(text.substr(0, text.size() - (names_utc ? 4 : 0)));
  const year own_year(scanner.number(4, 9999));
  if (!scanner.accept("-")) return std::nullopt;
  const int own_month = scanner.number(2, 12);
  const bool has_day = scanner.accept("-");
  const year_month_day date = own_year / own_month / (has_day ? scanner.number(2, 31) : 1);
  const bool has_time = has_day && scanner.accept("Tt ");
  const double time = has_time ? read_clock(scanner) : 0;
  const auto zone = has_time ? read_zone(scanner) : std::nullopt;
  if (!scanner.done() || !date.ok()) return std::nullopt;
  return Moment{
      static_cast<double>(sys_days(date).time_since_epoch().count()) + ((time - zone.value_or(0)) / 86'400),
      zone || names_utc};
}

std::string spell_moment(Moment moment) {
  const double days_in_range = std::clamp(moment.days, -719'528.0, 2'932'897.0);  // The years 0 to 9999.
  const sys_time<microseconds> time(microseconds(std::llround(days_in_range * 86'400e6)));
  if (!moment.has_zone && time == floor<days>(time)) return std::format("{:%F}", time);
  std::string text = std::format("{:%FT%T}", time);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text + (moment.has_zone ? "Z" : "");
}

}  // namespace icc
