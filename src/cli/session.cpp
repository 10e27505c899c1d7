#include "icc/cli/session.hpp"

#include <torch/version.h>

#include <format>
#include <fstream>

#include "icc/cli/commands.hpp"
#include "icc/run/run_directory.hpp"
#include "icc/tensor/parallel.hpp"

namespace icc {
namespace {

using Type = Option::Type;

std::optional<at::Device> find_gpu() {
  const auto kind = at::getAccelerator();
  if (!kind || !at::globalContext().getAcceleratorHooksInterface(kind).isAvailable()) return std::nullopt;
  return at::Device(*kind, 0);
}

/// Starting CUDA takes longer than a whole small job, and ONNX models run on the CPU anyway.
bool gpu_pays(const Json& manifest) {
  constexpr size_t many_variables = 30;
  return manifest.value("variables", Json()).size() >= many_variables &&
         !manifest.at("files").contains("model.onnx");
}

/// Null unless the file holds a document of this format about this run.
Json read_result(const Path& path, const Run& run) {
  const Json document = Json::parse(std::ifstream(path), nullptr, /*allow_exceptions=*/false);
  return document.is_object() && document.value("format", Json()) == format_version &&
                 document.value("run", Json()) == run.id && document.contains("warnings")
             ? document
             : Json();
}

Run open_run(const Settings& settings) {
  use_serial_kernels();
  const Path folder = settings.text("model");
  const Json manifest = read_manifest(folder);
  Run run = load_run(folder, manifest, choose_device(settings, gpu_pays(manifest)));
  // A thorough check's warnings, which are the run's with a better verdict, stay with every later result.
  if (const Json check = read_result(folder / "check.json", run); !check.is_null())
    run.warnings = check.at("warnings");
  return run;
}

}  // namespace

Options common_options() {
  return {{"config", Type::path, "A JSON file of these options; flags win over it"},
          {"seed", Type::integer, "Seeds every random choice [0, or the run's]"},
          {"threads", Type::integer, "0 uses every core; results do not depend on it", 0, {}, 0, 4096},
          {"device", Type::text, "Where to compute", "auto", {"auto", "cpu", "cuda"}},
          {"json", Type::flag, "Print the result as JSON", false},
          {"quiet", Type::flag, "Log only warnings and errors", false}};
}

Options run_options() {
  return Options{{"model", Type::path, "The folder that icc train wrote", "run"}} + common_options();
}

Options output_options() {
  return run_options() +
         Options{{"class", Type::text, "The class to explain [the positive one of two, or all]"},
                 {"scale", Type::text, "A classifier's scale", "probability", {"probability", "logit"}}};
}

Options table_options() {
  return {{"encoding", Type::text, "The table's encoding, if it is not UTF-8"},
          {"decimal",
           Type::text,
           "The decimal mark, where the numbers leave it in doubt",
           nullptr,
           {"point", "comma"}}};
}

TableFile table_file(const Settings& settings, const std::string& option) {
  TableFile file{settings.required(option).get<std::string>(), settings.text("encoding")};
  if (settings.has("decimal")) file.decimal = settings["decimal"] == "comma" ? ',' : '.';
  return file;
}

at::Device choose_device(const Settings& settings, bool gpu_pays) {
  if (settings["device"] == "cpu" || (settings["device"] == "auto" && !gpu_pays)) return at::kCPU;
  if (const auto gpu = find_gpu()) return *gpu;
  if (settings["device"] == "auto") return at::kCPU;
  throw InputError("--device cuda needs a GPU, and this icc sees none or was built without CUDA",
                   "use --device cpu; ICC_CUDA=1 scripts/build makes a CUDA build");
}

std::string version_text() {
  return std::format("icc {}\nLibTorch {}\ndevices: cpu{}", ICC_VERSION, TORCH_VERSION,
                     find_gpu() ? ", cuda" : "");
}

Json new_document(const Warnings& warnings) { return {{"format", format_version}, {"warnings", warnings}}; }

Session::Session(const Settings& given)
    : settings(given), folder(given.text("model")), run(open_run(given)), flows(run.flow.members()) {}

Session Session::with(const Options& options) const {
  Session other = *this;
  other.settings = settings.carried_to(options);
  return other;
}

ExplainedOutput Session::output() const {
  return {run.model, run.outcome, {settings.text("class"), settings["scale"] == "logit"}};
}

Json Session::document() const {
  Json document = new_document(run.warnings);
  document.update({{"run", run.id},
                   {"output", output().description()},
                   {"flows", flows.size()},
                   {"seed", seed_number()}});
  return document;
}

Json Session::saved(const std::string& name) const {
  const Json document = read_result(folder / name, run);
  const bool fits = !document.is_null() && document.value("output", Json()) == output().description() &&
                    (!settings.has("seed") || document.value("seed", Json()) == settings["seed"]);
  return fits ? document : Json();
}

void Session::save(const Files& files) const try {
  for (const auto& [name, content] : files) write_file(folder / name, content);
} catch (const InputError& error) {
  log_warnings({std::format("the result is not saved: {}", error.what())});
}

}  // namespace icc
