#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "icc/core/text.hpp"
#include "icc/io/file.hpp"
#include "icc/io/json.hpp"

namespace icc {

/// One option, which is both the flag --name and the config key "name".
struct Option {
  enum class Type : uint8_t {
    flag,
    integer,
    number,
    text,
    path,
    graph,  ///< A path, or in a config the graph itself.
    list,   ///< a,b or ["a", "b"]
    map,    ///< name=value, repeated, or {"name": value}
  };

  std::string name;
  Type type;
  std::string help;
  Json fallback{};
  Names choices{};
  double least = 0;
  double most = 1e15;
};

using Options = std::vector<Option>;
Options operator+(Options first, const Options& second);

/// The checked value of every option of one command.
class Settings {
 public:
  /// `flags` holds the words given for each flag. They win over the config file, which "config" names.
  Settings(Options options, const std::map<std::string, Names>& flags);

  /// The defaults of `options`, but for those that are given here.
  [[nodiscard]] Settings carried_to(Options options) const;

  [[nodiscard]] bool has(const std::string& name) const { return !values_.at(name).is_null(); }
  [[nodiscard]] const Json& operator[](const std::string& name) const { return values_.at(name); }
  [[nodiscard]] const Json& all() const { return values_; }

  /// Throws InputError if any of `names` is set, which would go unheeded `when`, such as "with --rows".
  void refuse(const Names& names, std::string_view when) const;
  /// Throws InputError if it is not set.
  [[nodiscard]] const Json& required(const std::string& name) const;
  template <typename Value>
  [[nodiscard]] std::optional<Value> optional(const std::string& name) const {
    return has(name) ? std::optional(values_.at(name).get<Value>()) : std::nullopt;
  }
  template <typename Value>
  [[nodiscard]] Value get(const std::string& name, const Value& otherwise = {}) const {
    return has(name) ? values_.at(name).get<Value>() : otherwise;
  }
  [[nodiscard]] std::string text(const std::string& name) const { return get<std::string>(name); }
  /// The position of the value among the option's choices.
  template <typename Enum>
  [[nodiscard]] Enum choice(const std::string& name) const {
    return static_cast<Enum>(position_of(option(name).choices, text(name)).value());
  }

 private:
  [[nodiscard]] const Option& option(const std::string& name) const;
  void read_config(const Path& path);

  Options options_;
  Json values_;
};

/// A map's or a list's value as text, whether the config wrote it as a string or not.
std::string as_word(const Json& value);
/// A list, or text with commas.
Names as_words(const Json& value);

}  // namespace icc
