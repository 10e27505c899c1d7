#pragma once

#include <functional>
#include <map>
#include <variant>

#include "icc/core/path.hpp"
#include "io/keys.hpp"

namespace icc {

struct Bounds {
  double least = 0;
  double most = 1e15;
};

/// One option under its name, bound to its field. From a list of these come validation, the record in a saved
/// result, and a front end's flags and config keys.
struct Parameter {
  enum class Type : uint8_t {
    flag,
    integer,
    number,
    text,
    path,
    graph,     ///< A path, or the graph itself.
    list,      ///< a,b or ["a", "b"]
    integers,  ///< A list of them.
    map,       ///< {"name": value}
  };

  std::string name;
  std::string help;
  Type type = Type::text;
  std::function<Json()> get{};  ///< Null if it is not set.
  std::function<void(const Json& checked)> set{};
  Bounds bounds{};
  Names choices{};
  std::string usual_key{};  ///< For a map whose value may come alone: the name that it then has.

  bool is_positional = false;  ///< Whether a command line may give it without its name.

  [[nodiscard]] bool takes_path() const { return type == Type::path || type == Type::graph; }
  /// `value` in the form that `set` takes. Throws InputError, in which `label` names the option.
  [[nodiscard]] Json checked(const Json& value, const std::string& label) const;
};

using Parameters = std::vector<Parameter>;
Parameters operator+(Parameters first, const Parameters& second);

/// Each one's value, by name. A run is handed on, so this names files but not the folders they were in.
Json record(const Parameters& parameters);
/// Sets those that `values` names.
void assign(const Parameters& parameters, const Json& values);
/// Throws InvalidOption.
void validate(const Parameters& parameters);
/// The part of a record that differs from another.
Json differences(const Json& values, const Json& usual);

/// A map's or a list's value as text, whether it was written as a string or not.
std::string as_word(const Json& value);
/// A list, or text with commas.
Names as_words(const Json& value);

/// The type, and any choices, that a field's own type implies.
template <typename Field>
void deduce(Parameter& parameter, Of<Field> /*field*/) {
  using Type = Parameter::Type;
  if constexpr (std::is_same_v<Field, bool>) {
    parameter.type = Type::flag;
  } else if constexpr (std::is_arithmetic_v<Field>) {
    parameter.type = std::is_integral_v<Field> ? Type::integer : Type::number;
  } else if constexpr (Spelt<Field>) {
    parameter.choices = names_in<Field>();
  }
}
template <typename Item>
void deduce(Parameter& parameter, Of<std::vector<Item>> /*field*/) {
  deduce(parameter, Of<Item>{});
  parameter.type = std::is_integral_v<Item> ? Parameter::Type::integers : Parameter::Type::list;
}

/// Empty text, or an empty list, counts as not set.
template <typename Field>
Parameter parameter(std::string name, Field& field, std::string help, Bounds bounds = {}) {
  Parameter bound{.name = std::move(name), .help = std::move(help), .bounds = bounds};
  deduce(bound, Of<Field>{});
  bound.get = [&field] { return field == Field{} && !std::is_scalar_v<Field> ? Json() : Json(field); };
  bound.set = [&field](const Json& value) { field = value.get<Field>(); };
  return bound;
}

template <typename Field>
Parameter parameter(std::string name, std::optional<Field>& field, std::string help, Bounds bounds = {}) {
  Parameter bound{.name = std::move(name), .help = std::move(help), .bounds = bounds};
  deduce(bound, Of<Field>{});
  bound.get = [&field] { return field ? Json(*field) : Json(); };
  bound.set = [&field](const Json& value) { field = value.get<Field>(); };
  return bound;
}

inline Parameter parameter(std::string name, Path& field, std::string help) {
  return {std::move(name), std::move(help), Parameter::Type::path,
          [&field] { return field.empty() ? Json() : Json(field.string()); },
          [&field](const Json& value) { field = value.get<std::string>(); }};
}

template <typename InMemory>
Parameter parameter(std::string name, std::variant<Path, InMemory>& field, std::string help) {
  const auto get = [&field] {
    const Path path = field.index() == 0 ? std::get<Path>(field) : "(in memory)";
    return path.empty() ? Json() : Json(path.string());
  };
  return {std::move(name), std::move(help), Parameter::Type::path, get,
          [&field](const Json& value) { field = Path(value.get<std::string>()); }};
}

/// `read` turns each of the map's values into the field's.
template <typename Item, typename Read>
Parameter map_parameter(std::string name, std::map<std::string, Item>& field, std::string help, Read read) {
  const auto set = [&field, read](const Json& map) {
    for (const auto& [key, value] : map.items()) field[key] = read(value);
  };
  return {std::move(name), std::move(help), Parameter::Type::map,
          [&field] { return field.empty() ? Json() : Json(field); }, set};
}

}  // namespace icc
