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

std::string export_call(const Path& path, std::string_view start) {
  const std::string extension = extension_of(path);
  if (position_of({".h5", ".keras"}, extension))
    return R"(export it with model.export("model.onnx", format="onnx"))";
  if (extension == ".cbm") return R"(export it with model.save_model("model.onnx", format="onnx"))";
  if (start.starts_with("tree"))
    return "export it with onnxmltools.convert_lightgbm(model, initial_types=...)";
  if (start.starts_with('{')) return "export it with onnxmltools.convert_xgboost(model, initial_types=...)";
  return "export it with skl2onnx.to_onnx(model, X[:1]) from scikit-learn, onnxmltools from XGBoost or "
         "LightGBM, "
         "or torch.onnx.export(model, (x,), \"model.onnx\") from PyTorch";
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
    throw InputError(
        std::format("the model reads '{}', which is not a variable of the graph", input),
        "add it to the graph, export the model without it, or name all its columns in order with --inputs; " +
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
  const bool is_pickle =
      start.starts_with('\x80') || position_of({".pkl", ".pickle", ".joblib"}, extension_of(path));
  throw InputError(std::format("{} is {}, and icc reads ONNX and TorchScript", path.string(),
                               is_pickle ? "a pickle" : "of another format"),
                   export_call(path, start));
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

Tensor level_numbers(const Variable& variable) {
  if (variable.kind == Kind::date || variable.unit == "%") {
    throw InputError(std::format("the model takes '{}' as a number, but the column holds {}", variable.name,
                                 variable.unit == "%" ? "percentages, and 5% could be 5 or 0.05" : "dates"),
                     "save the column as the numbers that the model was fitted on");
  }
  if (!variable.is_category()) return {};
  std::vector<double> numbers;
  for (const auto& level : variable.levels) {
    if (const auto number = parse_number(level)) numbers.push_back(*number);
    if (const auto truth = as_boolean(level)) numbers.push_back(*truth ? 1 : 0);
  }
  if (numbers.size() == variable.levels.size()) return at::tensor(numbers, at::kDouble);
  if (variable.kind == Kind::ordered) return at::arange(std::ssize(variable.levels), at::kDouble);
  throw InputError(
      std::format("the model takes '{}' as a number, but the column holds text", variable.name),
      std::format("export the model with its encoder, or list the levels that it codes as 0, 1, ... with "
                  "--types '{}={}'",
                  variable.name,
                  variable.levels.size() <= 5 ? join(variable.levels, ",") : "first,second,..."));
}

Tensor as_numbers(const Tensor& column, const Tensor& numbers) {
  if (!numbers.defined()) return column;
  return numbers.to(column.device()).take(column.nan_to_num().to(at::kLong)).add_(column, 0);
}

}  // namespace icc
