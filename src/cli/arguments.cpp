#include "cli/arguments.hpp"

#include <format>

#include "icc/core/error.hpp"
#include "io/file.hpp"

namespace icc {
namespace {

using Type = Parameter::Type;

const Parameter& named(const Parameters& parameters, const std::string& name) {
  return parameters.at(std::ranges::find(parameters, name, &Parameter::name) - parameters.begin());
}

Json map_from_words(const Parameter& parameter, const Names& words) {
  const std::string& name = parameter.name;
  Json map = Json::object();
  for (const auto& word : words) {
    const size_t equals = word.find('=');
    if (equals == std::string::npos && !parameter.usual_key.empty()) {
      for (const auto& item : split(word, ',')) map[parameter.usual_key].push_back(item);
      continue;
    }
    if (equals == std::string::npos)
      throw InputError(std::format("--{} takes name=value, not '{}'", name, word));
    const std::string key(trim(word.substr(0, equals)));
    if (map.contains(key)) throw InputError(std::format("--{} names '{}' twice", name, key));
    map[key] = trim(word.substr(equals + 1));
  }
  return map;
}

/// What a config would say for these words.
Json from_words(const Parameter& parameter, const Names& words) {
  const Type type = parameter.type;
  if (type == Type::flag) {
    if (words.back() == "0" || words.back() == "1") return words.back() == "1";
    if (const auto truth = as_boolean(words.back())) return *truth;
  }
  if (type == Type::list || type == Type::integers) return join(words, ",");
  if (type == Type::map) return map_from_words(parameter, words);
  const auto number = parse_number(words.back());
  return number && (type == Type::integer || type == Type::number) ? Json(*number) : Json(words.back());
}

Json read_config(const Parameters& parameters, const Path& path) {
  const Json config = parse_json(read_text_file(path), path.string());
  if (!config.is_object()) throw InputError(path.string() + " must hold one JSON object of options");
  Names names;
  for (const auto& each : parameters) names.push_back(each.name);
  std::erase(names, "config");
  Json values = Json::object();
  for (const auto& [name, value] : config.items()) {
    if (!position_of(names, name))
      throw InputError(std::format("{}: unknown key '{}'", path.string(), name), suggestion(name, names));
    if (value.is_null()) continue;
    const Parameter& parameter = named(parameters, name);
    Json& stored = values[name] = parameter.checked(value, std::format("{}: \"{}\"", path.string(), name));
    if (stored.is_string() && stored != "-" && parameter.takes_path())
      stored = (path.parent_path() / stored.get<std::string>()).string();
  }
  return values;
}

}  // namespace

Json read_arguments(const Parameters& parameters, const Flags& flags) {
  Json values =
      flags.contains("config") ? read_config(parameters, flags.at("config").back()) : Json::object();
  for (const auto& [name, words] : flags) {
    const Parameter& parameter = named(parameters, name);
    const Json value = parameter.checked(from_words(parameter, words), "--" + name);
    // A flag for one entry of a map leaves the config's others.
    if (parameter.type == Type::map && values.contains(name)) {
      values[name].update(value);
    } else {
      values[name] = value;
    }
  }
  return values;
}

}  // namespace icc
