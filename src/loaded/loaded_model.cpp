#include "loaded/loaded_model.hpp"

#include <algorithm>
#include <format>
#include <fstream>

#include "icc/core/error.hpp"

namespace icc {
namespace {

std::string first_bytes(const Path& path) {
  std::string bytes(8, '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

std::string advice_for(const Path& path) {
  const std::string otherwise = "run it from Python or with --predictor-command";
  const std::string extension = extension_of(path);
  if (position_of({".h5", ".keras"}, extension))
    return otherwise + R"(, or export it with model.export("model.onnx", format="onnx"))";
  return otherwise +
         R"(; or save a booster with model.save_model("model.json") in XGBoost or booster.save_model("model.txt") in )"
         "LightGBM, or export with skl2onnx.to_onnx(model, X[:1])";
}

/// As skl2onnx does it: all but letters and digits become underscores.
std::string as_identifier(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter < 128 && std::isalnum(letter) == 0; }, '_');
  return lowercase(name.substr(std::min(name.find_first_not_of('_'), name.size())));
}

Names columns_named(const std::string& input, const Names& columns) {
  if (const auto column = position_in_any_case(columns, trim(input))) return {columns[*column]};
  Names matches;
  std::ranges::copy_if(columns, std::back_inserter(matches),
                       [&](const auto& column) { return as_identifier(column) == as_identifier(input); });
  return matches;
}

[[noreturn]] void refuse_input(const std::string& input, const Names& matches, const Names& columns) {
  if (matches.empty()) {
    throw InputError(std::format("the model reads '{}', which is not a variable of the graph", input),
                     "add it to the graph or to the tiers, where * stands for all the other inputs. If it is "
                     "a variable under another name, list the model's variables in order with --inputs; " +
                         suggestion(input, columns));
  }
  throw InputError(std::format("the model's input '{}' could be any of {}", input, join(matches)),
                   "name the model's columns in order with --inputs");
}

}  // namespace

std::unique_ptr<LoadedModel> load_model(const Path& path, at::Device device) {
  require_file(path);
  const std::string start = first_bytes(path);
  if (start.starts_with("PK") && extension_of(path) != ".keras") return load_torchscript(path, device);
  // An ONNX file opens with protobuf's tag for its first field; a pickle opens with 0x80.
  if (start.starts_with('\x08')) return load_onnx(path);
  if (start.starts_with("tree") || start.starts_with('{')) return load_booster(path);
  const bool is_pickle =
      start.starts_with('\x80') || position_of({".pkl", ".pickle", ".joblib"}, extension_of(path));
  throw InputError(
      std::format("{} is {}, and icc reads XGBoost's JSON and UBJSON, LightGBM's text, ONNX and TorchScript",
                  path.string(), is_pickle ? "a pickle" : "of another format"),
      advice_for(path));
}

Names bind_inputs(const Names& declared, const Names& columns, bool in_order) {
  const bool can_take_turns = in_order && columns.size() == declared.size();
  Names bound;
  Names unclaimed = columns;
  for (const auto& input : declared) {
    const Names matches = columns_named(input, columns);
    if (matches.size() != 1 && !can_take_turns) refuse_input(input, matches, columns);
    std::erase(unclaimed, bound.emplace_back(matches.size() == 1 ? matches.front() : ""));
  }
  for (auto next = unclaimed.begin(); auto& column : bound) {
    if (column.empty()) column = *next++;
  }
  return bound;
}

void LoadedModel::bind(const Dataset& sample, Binding binding) {
  inputs_ = names_of(sample.variables);
  binding_ = std::move(binding);
  connect(sample);
}

Coding LoadedModel::coding_for(const Variable& variable) const {
  const auto given = binding_.codes.find(variable.name);
  return given == binding_.codes.end() ? Coding::usual(variable) : Coding::as_given(variable, given->second);
}

void LoadedModel::require_width(int64_t width) const {
  if (width == std::ssize(inputs_)) return;
  throw InputError(
      std::format("{} takes {} columns, but --inputs names {}", files().front().string(), width,
                  inputs_.size()),
      "list every column in the model's order; if they were encoded first, give icc the whole pipeline");
}

std::string LoadedModel::copy_as(const std::string& name, const Path& folder) const {
  std::error_code error;
  if (!copy_file(files().front(), folder / name, error)) throw WriteError(folder / name, error);
  return name;
}

}  // namespace icc
