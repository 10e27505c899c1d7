#include "table/numbers.hpp"

#include <algorithm>
#include <format>
#include <string>

namespace icc {
namespace {

/// "1,234,567" without its marks. Anything that is not grouped in threes comes back as it is.
std::string ungroup(std::string_view whole, std::string_view mark) {
  std::string digits;
  std::string_view rest = whole;
  while (rest.size() > mark.size() + 3 && rest.substr(rest.size() - 3 - mark.size(), mark.size()) == mark) {
    digits.insert(0, rest.substr(rest.size() - 3));
    rest.remove_suffix(3 + mark.size());
  }
  const std::string_view lead = rest.substr(rest.starts_with('-') || rest.starts_with('+') ? 1 : 0);
  return lead.empty() || lead.size() > 3 || lead.starts_with('0') ? std::string(whole)
                                                                  : std::string(rest) + digits;
}

bool is_listed(std::string_view word, std::string_view spaced_list) {
  return !word.empty() && spaced_list.find(std::format(" {} ", word)) != std::string_view::npos;
}

bool is_currency(std::string_view word) {
  return is_listed(word,
                   " $ € £ ¥ ₹ ₩ ₽ ₺ ₪ ₦ ₱ ฿ US$ A$ C$ R$ HK$ NZ$ S$ Fr. kr kr. zł Kč Rs Rs. Rp RM AED ARS "
                   "AUD BRL CAD CHF CLP CNY COP CZK "
                   "DEM DKK DM EGP EUR GBP HKD HUF IDR ILS INR JPY KES KRW MXN MYR NGN NOK NZD PHP PKR PLN "
                   "RMB RON RUB SAR SEK SGD THB "
                   "TRY TWD UAH USD VND ZAR ");
}

/// It starts with a letter or a sign, and has no digit but a power, as in kg/m2.
bool is_suffix(std::string_view word) {
  if (word.ends_with("m2") || word.ends_with("m3")) word.remove_suffix(1);
  return word.size() <= 20 && word.find_first_of("0123456789") == std::string_view::npos &&
         word.find_first_of("+-_:.,()<>*") != 0;
}

}  // namespace

std::optional<Amount> split_amount(std::string_view cell) {
  size_t start = cell.find_first_of("0123456789");
  if (start == std::string_view::npos) return std::nullopt;
  if (start > 0 && cell[start - 1] == '.' && !is_currency(cell.substr(0, start))) --start;
  const std::string_view run = cell.substr(0, cell.find_first_not_of("0123456789.,' \u00a0\u202f", start));
  const size_t end = run.find_last_of("0123456789") + 1;
  std::string prefix(cell.substr(0, start));
  const bool is_negative = std::erase(prefix, '-') == 1;
  std::erase(prefix, '+');
  prefix = std::string(trim(prefix));
  const std::string_view suffix = trim(cell.substr(end));
  if ((!prefix.empty() && !is_currency(prefix)) || !is_suffix(suffix)) return std::nullopt;
  return Amount{std::format("{}{}", is_negative ? "-" : "", cell.substr(start, end - start)),
                prefix.append(suffix)};
}

bool is_measure(std::string_view unit) {
  return is_currency(unit) ||
         is_listed(
             lowercase(unit),
             " % ‰ ° °c °f k $k $m kg g mg lb lbs oz t km m cm mm mi ft in m2 m² sqft l ml h hr hrs min s ms "
             "day days week weeks month months year years yr yrs kb mb gb tb kw kwh hp cc mph km/h ");
}

std::optional<double> read_number(std::string_view cell, char decimal) {
  if (decimal == '.' || cell.find('.') == std::string_view::npos) {
    if (const auto plain = parse_number(cell)) return plain;
  }
  const size_t split = std::min(cell.find(decimal), cell.size());
  std::string text(cell.substr(0, split));
  if (text.starts_with("\u2212")) text.replace(0, 3, "-");
  if (text.find_first_of("0123456789") > 1 && split > 1) return std::nullopt;
  for (const std::string_view mark : {decimal == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f"})
    text = ungroup(text, mark);
  if (text.find('.') != std::string::npos) return std::nullopt;
  if (split < cell.size()) text.append(".").append(cell.substr(split + 1));
  return parse_number(text);
}

DecimalEvidence::DecimalEvidence(const Cells& cells) {
  constexpr int64_t enough = 1000;
  for (size_t row = 0; row < cells.size() && point_only + comma_only < enough; ++row) {
    if (cells[row].find_first_of(".,") == std::string_view::npos) continue;
    const std::string number = split_amount(cells[row]).value_or(Amount{std::string(cells[row]), ""}).number;
    const bool by_point = read_number(number, '.').has_value();
    const bool by_comma = read_number(number, ',').has_value();
    if (by_point && by_comma && !doubtful) doubtful = row;
    if (by_point != by_comma) ++(by_point ? point_only : comma_only);
  }
}

char DecimalEvidence::mark() const {
  if (point_only + comma_only == 0) return 0;
  return comma_only > point_only ? ',' : '.';
}

}  // namespace icc
