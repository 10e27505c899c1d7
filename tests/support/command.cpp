#include "support/command.hpp"

#include <gtest/gtest.h>

#include "cli/command_line.hpp"
#include "report/sheet.hpp"

namespace icc::test {

Output icc(const Names& arguments) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const int status = run_command_line(arguments);
  return {status, testing::internal::GetCapturedStdout(), testing::internal::GetCapturedStderr()};
}

Json icc_json(Names arguments) {
  arguments.emplace_back("--json");
  const Output output = icc(arguments);
  if (output.status != 0) throw std::runtime_error(output.err);
  return Json::parse(output.out);
}

std::string train(const Names& arguments) {
  static int runs = 0;
  std::string folder = scratch(std::format("run{}", ++runs));
  Names all{"train", "--out", folder};
  all.insert(all.end(), arguments.begin(), arguments.end());
  icc_json(all);
  return folder;
}

std::string train_shipped(const std::string& name, Names arguments) {
  arguments.insert(arguments.end(), {"--config", source_path("configs/" + name + ".json")});
  return train(arguments);
}

std::string csv_file(const std::string& name, const Dataset& data) {
  std::string text = csv_line(names_of(data.variables));
  for (const Tensor& row : data.values.unbind(1)) {
    Names cells;
    for (const double value : to_vector(row)) cells.push_back(data.variables[cells.size()].spell(value));
    text += csv_line(cells);
  }
  return scratch_file(name, text);
}

Json named(const Json& list, const std::string& name, const std::string& key) {
  for (const auto& item : list) {
    if (item[key] == name) return item;
  }
  throw std::out_of_range(name);
}

}  // namespace icc::test
