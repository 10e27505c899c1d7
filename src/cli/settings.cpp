#include "icc/cli/settings.hpp"

#include <algorithm>
#include <format>

#include "icc/core/error.hpp"

namespace icc {
namespace {

using Type = Option::Type;

/// What a config would say for these words.
Json from_words(const Option& option, const Names& words) {
  if (option.type == Type::flag) {
    if (words.back() == "0" || words.back() == "1") return words.back() == "1";
    if (const auto truth = as_boolean(words.back())) return *truth;
  }
  if (option.type == Type::list) return join(words, ",");
  if (option.type == Type::map) {
    Json map = Json::object();
    for (const auto& word : words) {
      const size_t equals = word.find('=');
      if (equals == std::string::npos)
        throw InputError(std::format("--{} takes name=value, not '{}'", option.name, word));
      const std::string key(trim(word.substr(0, equals)));
      if (map.contains(key)) throw InputError(std::format("--{} names '{}' twice", option.name, key));
      map[key] = trim(word.substr(equals + 1));
    }
    return map;
  }
  const auto number = parse_number(words.back());
  return number && (option.type == Type::integer || option.type == Type::number) ? Json(*number)
                                                                                 : Json(words.back());
}

Json checked_number(const Option& option, const Json& value, const std::string& label) {
  const double number = value.is_number() ? value.get<double>() : NAN;
  const bool whole = option.type == Type::integer;
  if (number >= option.least && number <= option.most && (!whole || number == std::floor(number))) {
    return whole ? Json(static_cast<int64_t>(number)) : Json(number);
  }
  throw InputError(std::format("{} must be a {} from {:g} to {:g}, not {}", label,
                               whole ? "whole number" : "number", option.least, option.most,
                               value.is_number() ? std::format("{:g}", number) : as_word(value)));
}

/// `label` names the option in messages.
Json checked(const Option& option, const Json& value, const std::string& label) {
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) throw InputError(std::format("{} must be {}, not {}", label, what, as_word(value)));
  };
  const auto chosen = [&](const std::string& word) {
    if (option.choices.empty()) return word;
    if (const auto at = position_in_any_case(option.choices, word)) return option.choices[*at];
    throw InputError(std::format("{} cannot be '{}'", label, word), suggestion(word, option.choices));
  };
  switch (option.type) {
    case Type::flag:
      require(value.is_boolean(), "true or false");
      return value;
    case Type::integer:
    case Type::number:
      return checked_number(option, value, label);
    case Type::text:
      require(value.is_primitive(), "text");
      return chosen(as_word(value));
    case Type::path:
    case Type::graph:
      require((value.is_string() && !value.get<std::string>().empty()) ||
                  (option.type == Type::graph && value.is_object()),
              "a path");
      return value;
    case Type::list: {
      require(!value.is_object(), "a list");
      Names words = as_words(value);
      std::ranges::transform(words, words.begin(), chosen);
      return words;
    }
    case Type::map:
      require(value.is_object(), R"(an object such as {"name": value})");
      return value;
  }
  return value;
}

}  // namespace

Options operator+(Options first, const Options& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string as_word(const Json& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

Names as_words(const Json& value) {
  if (!value.is_array()) return split(as_word(value), ',');
  Names words;
  for (const auto& item : value) words.push_back(as_word(item));
  return words;
}

Settings::Settings(Options options, const std::map<std::string, Names>& flags)
    : options_(std::move(options)), values_(Json::object()) {
  for (const auto& each : options_) values_[each.name] = each.fallback;
  if (flags.contains("config")) read_config(flags.at("config").back());
  for (const auto& [name, words] : flags) {
    const Json value = checked(option(name), from_words(option(name), words), "--" + name);
    // A flag for one entry of a map leaves the config's others.
    if (value.is_object() && values_[name].is_object()) {
      values_[name].update(value);
    } else {
      values_[name] = value;
    }
  }
}

void Settings::read_config(const Path& path) {
  const Json config = parse_json(read_text_file(path), path.string());
  if (!config.is_object()) throw InputError(path.string() + " must hold one JSON object of options");
  Names names;
  for (const auto& each : options_) names.push_back(each.name);
  std::erase(names, "config");
  for (const auto& [name, value] : config.items()) {
    if (!position_of(names, name))
      throw InputError(std::format("{}: unknown key '{}'", path.string(), name), suggestion(name, names));
    if (value.is_null()) continue;
    const Option& spec = option(name);
    Json& stored = values_[name] = checked(spec, value, std::format("{}: \"{}\"", path.string(), name));
    if (stored.is_string() && (spec.type == Type::path || spec.type == Type::graph))
      stored = (path.parent_path() / stored.get<std::string>()).string();
  }
}

Settings Settings::carried_to(Options options) const {
  Settings other(std::move(options), {});
  for (const auto& [name, value] : values_.items()) {
    if (other.values_.contains(name) && !value.is_null()) other.values_[name] = value;
  }
  return other;
}

void Settings::refuse(const Names& names, std::string_view when) const {
  for (const auto& name : names) {
    if (values_.at(name) != option(name).fallback)
      throw InputError(std::format("--{} has no meaning {}", name, when));
  }
}

const Json& Settings::required(const std::string& name) const {
  if (!has(name))
    throw InputError(std::format("--{} is required", name),
                     std::format("give it as a flag or in a --config: {}", option(name).help));
  return values_.at(name);
}

const Option& Settings::option(const std::string& name) const {
  return options_.at(std::ranges::find(options_, name, &Option::name) - options_.begin());
}

}  // namespace icc
