#include "services/parameter.hpp"

#include <format>

#include "icc/core/error.hpp"

namespace icc {
namespace {

using Type = Parameter::Type;

Json checked_number(const Bounds& bounds, bool whole, const Json& value, const std::string& label) {
  const double number = value.is_number() ? value.get<double>() : NAN;
  if (number >= bounds.least && number <= bounds.most && (!whole || number == std::floor(number)))
    return whole ? Json(static_cast<int64_t>(number)) : Json(number);
  throw InputError(std::format("{} must be a {} from {:g} to {:g}, not {}", label,
                               whole ? "whole number" : "number", bounds.least, bounds.most,
                               value.is_number() ? std::format("{:g}", number) : as_word(value)));
}

std::string checked_choice(const Names& choices, const std::string& word, const std::string& label) {
  if (choices.empty()) return word;
  if (const auto at = position_in_any_case(choices, word)) return choices[*at];
  throw InputError(std::format("{} cannot be '{}'", label, word), suggestion(word, choices));
}

}  // namespace

Json Parameter::checked(const Json& value, const std::string& label) const {
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) throw InputError(std::format("{} must be {}, not {}", label, what, as_word(value)));
  };
  switch (type) {
    case Type::flag:
      require(value.is_boolean(), "true or false");
      return value;
    case Type::integer:
    case Type::number:
      return checked_number(bounds, type == Type::integer, value, label);
    case Type::text:
      require(value.is_primitive(), "text");
      return checked_choice(choices, as_word(value), label);
    case Type::path:
    case Type::graph:
      require((value.is_string() && !value.get<std::string>().empty()) ||
                  (type == Type::graph && value.is_object()),
              "a path");
      return value;
    case Type::list:
    case Type::integers: {
      require(!value.is_object(), "a list");
      Json items = Json::array();
      for (const auto& word : as_words(value)) {
        const auto number = parse_number(word);
        items.push_back(type == Type::list
                            ? Json(checked_choice(choices, word, label))
                            : checked_number(bounds, true, number ? Json(*number) : Json(word), label));
      }
      return items;
    }
    case Type::map:
      if (!value.is_object() && !usual_key.empty()) return {{usual_key, value}};
      require(value.is_object(), R"(an object such as {"name": value})");
      return value;
  }
  return value;
}

Parameters operator+(Parameters first, const Parameters& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Json record(const Parameters& parameters) {
  Json values = Json::object();
  for (const auto& each : parameters) {
    Json& value = values[each.name] = each.get();
    if (value.is_string() && each.takes_path()) value = Path(value.get<std::string>()).filename().string();
  }
  return values;
}

void assign(const Parameters& parameters, const Json& values) {
  for (const auto& each : parameters) {
    if (const Json value = values.value(each.name, Json()); !value.is_null()) each.set(value);
  }
}

void validate(const Parameters& parameters) {
  for (const auto& each : parameters) {
    if (const Json value = each.get(); !value.is_null()) static_cast<void>(each.checked(value, each.name));
  }
}

Json differences(const Json& values, const Json& usual) {
  Json changed = Json::object();
  for (const auto& [name, value] : values.items()) {
    if (value != usual.value(name, Json())) changed[name] = value;
  }
  return changed;
}

std::string as_word(const Json& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

Names as_words(const Json& value) {
  if (!value.is_array()) return split(as_word(value), ',');
  Names words;
  for (const auto& item : value) words.push_back(as_word(item));
  return words;
}

}  // namespace icc
