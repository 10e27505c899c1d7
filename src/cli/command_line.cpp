#include <CLI/CLI.hpp>

#include <format>
#include <iostream>

#include "icc/cli/commands.hpp"
#include "icc/cli/console.hpp"

namespace icc {
namespace {

using Type = Option::Type;

std::string flag_of(const Option& option) { return (option.name.size() == 1 ? "-" : "--") + option.name; }

void add_flag(CLI::App& app, const Option& option) {
  const std::string choices = option.choices.empty() ? "" : ": " + join(option.choices);
  const bool shows_default = !option.fallback.is_null() && option.type != Type::flag;
  const std::string help = option.help + choices +
                           (shows_default ? std::format(" [{}]", join(as_words(option.fallback), ",")) : "");
  if (option.type == Type::flag) {
    app.add_flag(flag_of(option), help);
    return;
  }
  const Names placeholders{"", "N", "X", "TEXT", "PATH", "PATH", "A,B", "NAME=VALUE"};
  app.add_option(flag_of(option))
      ->description(help)
      ->type_name(placeholders[static_cast<size_t>(option.type)])
      ->take_all();
}

void dispatch(const CLI::App& app, const std::vector<Command>& commands) {
  Names names;
  for (const auto& command : commands) names.push_back(command.name);
  if (app.get_subcommands().empty()) {
    const Names extra = app.remaining();
    if (extra.empty())
      throw InputError("a command is required",
                       "choose from: " + join(names) + "; icc --help describes them");
    throw InputError(std::format("'{}' is not a command", extra.front()), suggestion(extra.front(), names));
  }
  const CLI::App& chosen = *app.get_subcommands().front();
  const Command& command = commands[position_of(names, chosen.get_name()).value()];
  Names known;
  std::map<std::string, Names> flags;
  for (const auto& option : command.options) {
    const Names& words = chosen.get_option(known.emplace_back(flag_of(option)))->results();
    if (!words.empty()) flags[option.name] = words;
  }
  if (const Names extra = app.remaining(/*recurse=*/true); !extra.empty()) {
    throw InputError(std::format("icc {} does not take '{}' there", command.name, extra.front()),
                     suggestion(split(extra.front() + "=", '=').front(), known));
  }
  command.run(Settings(command.options, flags));
}

}  // namespace

int run_command_line(const Names& arguments) try {
  const std::vector<Command> commands{train_command(),   explain_command(), check_command(),
                                      effects_command(), sample_command(),  compare_command(),
                                      report_command(),  trials_command()};
  CLI::App app(
      "How much of a model's variance each feature causes by itself: its Intrinsic Causal Contribution.",
      "icc");
  app.allow_extras()->require_subcommand(0, 1)->set_version_flag("--version", version_text);
  for (const auto& command : commands) {
    CLI::App& subcommand = *app.add_subcommand(command.name, command.summary);
    for (const auto& option : command.options) add_flag(subcommand, option);
  }
  try {
    app.parse(Names(arguments.rbegin(), arguments.rend()));
    dispatch(app, commands);
  } catch (const CLI::Success& request) {
    app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what(), "see icc --help");
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
  return 0;
} catch (const InputError& error) {
  log_error(error.what(), error.hint());
  return 2;
} catch (const std::exception& error) {
  const std::string message = error.what();
  log_error(message.substr(0, message.find('\n')), "");  // LibTorch appends a stack trace.
  return 1;
}

}  // namespace icc
