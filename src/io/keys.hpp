#pragma once

#include <cmath>
#include <optional>
#include <tuple>

#include "icc/core/spelling.hpp"
#include "io/json.hpp"

/// A struct goes to JSON and back through one list of its keys:
///
///     inline auto keys(Of<Point>) { return std::tuple{Key{"x", &Point::x}, Key{"y", &Point::y}}; }
namespace icc {

template <typename>
struct Of {};

template <typename Type>
concept Keyed = requires { keys(Of<Type>{}); };

/// JSON has no NaN, and writes null.
inline double number_in(const Json& json) { return json.is_null() ? NAN : json.get<double>(); }

/// A member under a name. An empty optional is left out.
template <typename Owner, typename Field>
struct Key {
  const char* name;
  Field Owner::* member;

  static constexpr bool is_optional = requires(Field field) { field.has_value(); };

  void write(Json& json, const Owner& owner) const {
    const Field& field = owner.*member;
    if constexpr (is_optional) {
      if (field) json[name] = *field;
    } else {
      json[name] = field;
    }
  }

  void read(const Json& json, Owner& owner) const {
    if constexpr (is_optional) {
      if (json.contains(name)) owner.*member = json.at(name).get<typename Field::value_type>();
    } else if constexpr (std::is_same_v<Field, double>) {
      owner.*member = number_in(json.at(name));
    } else {
      json.at(name).get_to(owner.*member);
    }
  }
};

/// A member that is left out while it is empty.
template <typename Owner, typename Field>
struct Sparse {
  const char* name;
  Field Owner::* member;

  void write(Json& json, const Owner& owner) const {
    if (!(owner.*member).empty()) json[name] = owner.*member;
  }
  void read(const Json& json, Owner& owner) const { owner.*member = json.value(name, Field{}); }
};

/// The keys of a base class.
template <typename Base>
struct Inherited {
  void write(Json& json, const Base& base) const { json.update(Json(base)); }
  void read(const Json& json, Base& base) const { json.get_to(base); }
};

/// A member whose own keys stand among its owner's.
template <typename Owner, typename Field>
struct Merged {
  Field Owner::* member;

  void write(Json& json, const Owner& owner) const { json.update(Json(owner.*member)); }
  void read(const Json& json, Owner& owner) const { json.get_to(owner.*member); }
};

}  // namespace icc

template <icc::Keyed Type>
struct nlohmann::adl_serializer<Type> {
  static void to_json(icc::Json& json, const Type& value) {
    json = icc::Json::object();
    std::apply([&](const auto&... key) { (key.write(json, value), ...); }, keys(icc::Of<Type>{}));
  }
  static void from_json(const icc::Json& json, Type& value) {
    std::apply([&](const auto&... key) { (key.read(json, value), ...); }, keys(icc::Of<Type>{}));
  }
};

template <icc::Spelt Enum>
struct nlohmann::adl_serializer<Enum> {
  static void to_json(icc::Json& json, Enum value) { json = icc::name_of(value); }
  static void from_json(const icc::Json& json, Enum& value) {
    value = icc::from_name<Enum>(json.get<std::string>()).value();
  }
};

template <>
struct nlohmann::adl_serializer<icc::Value> {
  static void to_json(icc::Json& json, const icc::Value& value) {
    std::visit([&](const auto& held) { json = held; }, value);
  }
  static void from_json(const icc::Json& json, icc::Value& value) {
    value = json.is_string() ? icc::Value(json.get<std::string>()) : json.get<double>();
  }
};
