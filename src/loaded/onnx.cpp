#include <algorithm>
#include <format>
#include <fstream>
#include <optional>
#include <set>

#include "icc/core/error.hpp"
#include "loaded/loaded_model.hpp"
#include "loaded/onnx_values.hpp"
#include "loaded/spellings.hpp"

namespace icc {
namespace {

Ort::Session open_session(const Path& path, Ort::SessionOptions options) {
  static const Ort::Env environment = [] {
    Ort::Env created(ORT_LOGGING_LEVEL_FATAL, "icc");
    created.DisableTelemetryEvents();
    return created;
  }();
  options.SetIntraOpNumThreads(1);  // Each of our threads runs its own batch.
  return {environment, path.c_str(), options};
}

/// A tensor names its file in a protobuf pair whose key is "location".
std::vector<Path> with_external_weights(const Path& model) {
  const std::string bytes = bytes_of(model);
  constexpr std::string_view key = "\x0a\x08location\x12";
  std::set<Path> weights;
  for (size_t at = bytes.find(key); at < bytes.size() - key.size() - 2; at = bytes.find(key, at)) {
    at += key.size();
    const auto next = [&]() -> size_t { return static_cast<unsigned char>(bytes[at++]); };
    size_t length = next();
    if (length >= 128) length += 128 * (next() - 1);
    weights.insert(model.parent_path() / bytes.substr(at, length));
  }
  std::vector<Path> files{model};
  std::ranges::copy_if(weights, std::back_inserter(files),
                       [](const Path& path) { return is_regular_file(path); });
  return files;
}

bool is_one_column(const Ort::TypeInfo& type) {
  if (type.GetONNXType() != ONNX_TYPE_TENSOR) return false;
  const auto shape = type.GetTensorTypeAndShapeInfo().GetShape();
  return shape.size() == 1 || (shape.size() == 2 && shape[1] == 1);
}

/// One input of the model, fed from `width` adjacent columns.
struct Port {
  std::string name;
  ONNXTensorElementDataType type;
  bool is_vector;
  int64_t width;  // -1 if the model leaves it open.

  [[nodiscard]] bool takes_text() const { return type == ONNX_TENSOR_ELEMENT_DATA_TYPE_STRING; }
};

class OnnxModel final : public LoadedModel {
 public:
  explicit OnnxModel(const Path& path) : path_(path), session_(open_session(path, {})) {
    for (const auto& name : session_.GetInputNames())
      add_port(name, session_.GetInputTypeInfo(ports_.size()));
    for (size_t output = 0; const auto& name : session_.GetOutputNames())
      add_output(name, session_.GetOutputTypeInfo(output++));
    if (scores_.empty()) {
      throw InputError(path.string() + " gives labels but no probabilities",
                       "export a model that has predict_proba, such as SVC(probability=True)");
    }
  }

  [[nodiscard]] Names declared_inputs() const override {
    Names names;
    for (const auto& port : ports_) {
      if (port.width != 1 && (port.width > 0 || ports_.size() == 1)) return {};
      names.push_back(port.name);
    }
    return names;
  }

  [[nodiscard]] bool takes_levels(int64_t position) const override {
    for (const auto& port : ports_) {
      position -= std::abs(port.width);
      if (position < 0) return port.takes_text();
    }
    return ports_.back().takes_text();
  }

  [[nodiscard]] Names classes() const override { return classes_; }
  [[nodiscard]] Warnings doubts() const override {
    if (!labels_oppose_scores_) return {};
    throw InputError(
        path_.string() +
            " gives most rows the label with the lower score, as the export of an SVM's margin does",
        "fit and export a model that has predict_proba, such as SVC(probability=True)");
  }
  [[nodiscard]] std::vector<Path> files() const override { return with_external_weights(path_); }

  [[nodiscard]] Tensor predict(const Tensor& values) const override {
    std::vector<Tensor> outputs;
    for (const Tensor& piece : values.cpu().split(batch_size_.value_or(4096), 1)) {
      const int64_t rows = batch_size_.value_or(piece.size(1));
      outputs.push_back(scores_in(run(piece, scores_), rows).slice(1, 0, piece.size(1)));
    }
    return at::cat(outputs, 1).to(values.device());
  }

  [[nodiscard]] std::string save(const Path& folder) const override {
    // ONNX Runtime gathers external weights wherever they lie, and writes them as one file.
    const Path copy = folder / "model.onnx";
    Ort::SessionOptions options;
    options.SetGraphOptimizationLevel(ORT_DISABLE_ALL).SetOptimizedModelFilePath(copy.c_str());
    options.AddConfigEntry("session.optimized_model_external_initializers_file_name", "model.onnx.data");
    try {
      open_session(path_, std::move(options));
      open_session(copy, {});  // It does not notice every failed write.
    } catch (const Ort::Exception&) {
      std::ofstream more(copy, std::ios::app);  // Only the system can say why.
      if (!(more << std::string(1U << 16U, ' ')).flush()) fail_to_write(copy);
      throw;
    }
    return copy.filename();
  }

 private:
  void connect(const Dataset& sample) override {
    int64_t columns = 0;
    for (auto& port : ports_) {
      if (port.width < 0) port.width = ports_.size() == 1 ? std::ssize(sample.variables) : 1;
      columns += port.width;
    }
    require_width(columns);
    std::vector<bool> is_text;
    for (const Variable& variable : sample.variables) {
      is_text.push_back(takes_levels(std::ssize(is_text)));
      codings_.push_back(is_text.back() ? Coding() : coding_for(variable));
    }
    const Dataset rows = sample.to(at::kCPU);
    spellings_ =
        settle_spellings(rows, is_text, binding_, [&](const Variables& spellings, const Tensor& values) {
          spellings_ = spellings;
          return predict(values);
        });
    find_classes(rows.values);
  }

  static Tensor scores_in(const std::vector<Ort::Value>& outputs, int64_t rows) {
    std::vector<Tensor> scores;
    for (const Ort::Value& output : outputs) scores.push_back(read_scores(output, rows));
    return at::cat(scores);
  }

  void add_port(const std::string& name, const Ort::TypeInfo& type) {
    const auto shape = type.GetONNXType() == ONNX_TYPE_TENSOR ? type.GetTensorTypeAndShapeInfo().GetShape()
                                                              : std::vector<int64_t>{};
    if (shape.empty() || shape.size() > 2) {
      throw InputError(std::format("{}: input '{}' is not a table of rows", path_.string(), name),
                       "export inputs of shape [rows] or [rows, columns]");
    }
    if (shape[0] > 0) batch_size_ = shape[0];
    ports_.push_back({name, type.GetTensorTypeAndShapeInfo().GetElementType(), shape.size() == 1,
                      shape.size() == 1 ? 1 : shape[1]});
  }

  void add_output(const std::string& name, const Ort::TypeInfo& type) {
    const auto element = type.GetONNXType() == ONNX_TYPE_TENSOR
                             ? type.GetTensorTypeAndShapeInfo().GetElementType()
                             : ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT;
    const bool is_score = element == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT ||
                          element == ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE ||
                          element == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16;
    if (!is_score || lowercase(name).ends_with("label")) {
      if (labels_.empty()) labels_ = {name};
    } else if (!labels_.empty() && is_one_column(type) && (scores_.empty() || has_column_per_class_)) {
      has_column_per_class_ = true;
      scores_.push_back(name);
    } else if (scores_.empty() || lowercase(name).find("prob") != std::string::npos) {
      has_column_per_class_ = false;
      scores_ = {name};
    }
  }

  [[nodiscard]] std::vector<Ort::Value> run(const Tensor& piece, const Names& outputs) const try {
    // A model exported for a fixed batch gets its last rows padded with copies.
    const int64_t missing = batch_size_.value_or(piece.size(1)) - piece.size(1);
    const Tensor values = coded(
        missing == 0 ? piece : at::cat({piece, piece.slice(1, 0, 1).expand({-1, missing})}, 1), codings_);
    std::vector<const char*> names;
    std::vector<Ort::Value> inputs;
    int64_t first = 0;
    for (const auto& port : ports_) {
      const Tensor columns = values.narrow(0, first, port.width);
      names.push_back(port.name.c_str());
      if (port.takes_text()) {
        inputs.push_back(text_value(
            columns, {spellings_.begin() + first, spellings_.begin() + first + port.width}, port.is_vector));
      } else {
        inputs.push_back(number_value(columns, port.type, port.is_vector));
      }
      first += port.width;
    }
    std::vector<const char*> wanted;
    for (const auto& output : outputs) wanted.push_back(output.c_str());
    return session_.Run(Ort::RunOptions{nullptr}, names.data(), inputs.data(), inputs.size(), wanted.data(),
                        wanted.size());
  } catch (const Ort::Exception& error) {
    throw InputError(std::format("{} failed: {}", path_.string(), error.what()),
                     "check that it was fitted on these columns and levels");
  }

  /// A ZipMap names its classes. Otherwise each score takes the label that the model gives when it wins.
  void find_classes(const Tensor& values) {
    const Tensor piece = values.slice(1, 0, batch_size_.value_or(values.size(1)));
    const auto scores = run(piece, scores_);
    const bool are_named = !scores.front().IsTensor();
    if (are_named) classes_ = zip_map_classes(scores.front());
    const Tensor table = scores_in(scores, batch_size_.value_or(piece.size(1)));
    if (labels_.empty() || table.size(0) == 1) return;
    const Names labels = read_labels(run(piece, labels_).front());
    classes_.resize(table.size(0));
    const auto winners = to_vector<int64_t>(table.argmax(0));
    const auto is_clear = to_vector<int64_t>((table == table.amax(0)).sum(0) == 1);
    size_t opposed = 0;
    for (size_t row = 0; row < std::min(winners.size(), labels.size()); ++row) {
      if (is_clear[row] == 1 && !are_named) classes_[winners[row]] = labels[row];
      opposed += is_clear[row] == 1 && classes_[winners[row]] != labels[row] ? 1 : 0;
    }
    labels_oppose_scores_ = opposed * 4 > winners.size() * 3;
  }

  Path path_;
  mutable Ort::Session session_;  // Run is thread-safe, though not marked const.
  std::vector<Port> ports_;
  std::optional<int64_t> batch_size_;
  Names scores_;
  bool has_column_per_class_ = false;
  Names labels_;  // One output, or none.
  bool labels_oppose_scores_ = false;
  Variables spellings_;
  std::vector<Coding> codings_;
  Names classes_;
};

}  // namespace

std::unique_ptr<LoadedModel> load_onnx(const Path& path) try {
  return std::make_unique<OnnxModel>(path);
} catch (const Ort::Exception& error) {
  throw InputError(std::format("cannot load {}: {}", path.string(), error.what()),
                   "keep any .onnx.data file beside the model, or export it with a lower opset");
}

}  // namespace icc
