#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <torch/version.h>

#include <format>
#include <iostream>

#include "cli/arguments.hpp"
#include "cli/commands.hpp"
#include "icc/core/error.hpp"

namespace icc {
namespace {

using Type = Parameter::Type;

std::string version_text() {
  return std::format("icc {}\nLibTorch {}\ndevices: cpu{}", ICC_VERSION, TORCH_VERSION,
                     find_gpu() ? ", cuda" : "");
}

std::string flag_of(const Parameter& parameter) {
  return (parameter.name.size() == 1 ? "-" : "--") + parameter.name;
}

void add_flag(CLI::App& app, const Parameter& parameter) {
  if (app.get_option_no_throw(flag_of(parameter)) != nullptr) return;  // One flag may set several fields.
  if (parameter.type == Type::flag) {
    app.add_flag(flag_of(parameter), parameter.help);
    return;
  }
  static const std::map<Type, std::string> placeholders{
      {Type::integer, "N"},  {Type::number, "X"}, {Type::text, "TEXT"},    {Type::path, "PATH"},
      {Type::graph, "PATH"}, {Type::list, "A,B"}, {Type::integers, "N,M"}, {Type::map, "NAME=VALUE"}};
  const Json usual = parameter.get();
  const std::string help = parameter.help +
                           (parameter.choices.empty() ? "" : ": " + join(parameter.choices)) +
                           (usual.is_null() ? "" : std::format(" [{}]", join(as_words(usual), ",")));
  CLI::Option* const option =
      app.add_option((parameter.is_positional ? uppercase(parameter.name) + "," : "") + flag_of(parameter));
  option->description(help)->type_name(placeholders.at(parameter.type));
  if (!parameter.is_positional) option->take_all();
}

Flags given_flags(const CLI::App& app, const CLI::App& chosen, const Parameters& parameters) {
  Names known;
  Flags flags;
  for (const auto& parameter : parameters) {
    const Names& words = chosen.get_option(known.emplace_back(flag_of(parameter)))->results();
    if (!words.empty()) flags[parameter.name] = words;
  }
  if (const Names extra = app.remaining(/*recurse=*/true); !extra.empty()) {
    throw InputError(std::format("icc {} does not take '{}' there", chosen.get_name(), extra.front()),
                     suggestion(split(extra.front() + "=", '=').front(), known));
  }
  return flags;
}

void dispatch(const CLI::App& app, const std::vector<CommandEntry>& commands) {
  Names names;
  for (const auto& entry : commands) names.push_back(entry.name);
  if (app.get_subcommands().empty()) {
    const Names extra = app.remaining();
    if (extra.empty())
      throw InputError("a command is required",
                       "choose from: " + join(names) + "; icc --help describes them");
    throw InputError(std::format("'{}' is not a command", extra.front()), suggestion(extra.front(), names));
  }
  const CLI::App& chosen = *app.get_subcommands().front();
  Command& command = *commands[position_of(names, chosen.get_name()).value()].command;
  ConsoleOptions console;
  const Parameters all = command.bind() + parameters(console);
  assign(all, read_arguments(all, given_flags(app, chosen, all)));
  command.run(Console(console));
}

}  // namespace

int run_command_line(const Names& arguments) try {
  const std::vector<CommandEntry> commands = all_commands();
  CLI::App app(
      "How much of a model's variance each feature causes by itself: its Intrinsic Causal Contribution.",
      "icc");
  app.allow_extras()->require_subcommand(0, 1)->set_version_flag("--version", version_text);
  for (ConsoleOptions console; const auto& [name, summary, command] : commands) {
    CLI::App& subcommand = *app.add_subcommand(name, summary);
    for (const auto& parameter : command->bind() + parameters(console)) add_flag(subcommand, parameter);
  }
  try {
    app.parse(Names(arguments.rbegin(), arguments.rend()));
    dispatch(app, commands);
  } catch (const CLI::Success& request) {
    app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what(), "see icc --help");
  } catch (const InvalidOption& error) {
    throw InputError(std::format("--{}", error.what()), error.hint());
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
  return 0;
} catch (const InputError& error) {
  Console().error(error.what(), error.hint());
  return 2;
} catch (const std::exception& error) {
  const std::string message = error.what();
  Console().error(message.substr(0, message.find('\n')), "");  // LibTorch appends a stack trace.
  return 1;
}

}  // namespace icc
