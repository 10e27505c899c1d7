#pragma once

#include <map>
#include <string>

#include "icc/cli/console.hpp"
#include "icc/cli/settings.hpp"
#include "icc/run/run.hpp"
#include "icc/table/text_table.hpp"

namespace icc {

/// For every command.
Options common_options();
/// For those that read a run, and those that also choose its output.
Options run_options();
Options output_options();
/// For those that read a table.
Options table_options();

TableFile table_file(const Settings& settings, const std::string& option);

/// `--device auto` takes the GPU only if there is one and `gpu_pays`.
at::Device choose_device(const Settings& settings, bool gpu_pays);

/// A document's first keys.
Json new_document(const Warnings& warnings);

using Files = std::map<std::string, std::string>;

/// A run, opened for one command.
struct Session {
  explicit Session(const Settings& given);

  /// The same run under another command's options.
  [[nodiscard]] Session with(const Options& options) const;

  [[nodiscard]] at::Device device() const { return run.data.values.device(); }
  [[nodiscard]] int threads() const { return settings.get<int>("threads"); }
  /// --seed, or else the one that the run was trained with.
  [[nodiscard]] uint64_t seed_number() const { return settings.get<uint64_t>("seed", run.config.at("seed")); }
  [[nodiscard]] Seed seed(std::string_view purpose) const { return Seed(seed_number()).child(purpose); }
  [[nodiscard]] ExplainedOutput output() const;

  /// With the run's warnings and the name of the output.
  [[nodiscard]] Json document() const;
  /// A document that an earlier command saved for the same run, output and seed, or null.
  [[nodiscard]] Json saved(const std::string& name) const;
  /// A run that cannot be written to costs a warning, not the result.
  void save(const Files& files) const;

  Settings settings;
  Path folder;
  Run run;
  Ensemble flows;
};

}  // namespace icc
