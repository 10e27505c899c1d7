#include "icc/run/run.hpp"

#include <format>

#include "icc/graph/read_graph.hpp"
#include "icc/loaded/loaded_model.hpp"
#include "icc/predictor/mlp.hpp"
#include "icc/run/run_directory.hpp"
#include "icc/run/safetensors.hpp"

namespace icc {
namespace {

constexpr std::string_view mlp_file = "mlp.safetensors";

template <typename Enum>
Enum named(const Names& names, const Json& name) {
  return static_cast<Enum>(position_of(names, name.get<std::string>()).value());
}

Json describe(const Variables& variables) {
  Json list = Json::array();
  for (const auto& [name, kind, levels, written_levels] : variables) {
    list.push_back({{"name", name},
                    {"kind", kind_names()[static_cast<size_t>(kind)]},
                    {"levels", levels},
                    {"written_levels", written_levels}});
  }
  return list;
}

Variables read_variables(const Json& list) {
  Variables variables;
  for (const auto& entry : list) {
    variables.push_back({entry.at("name"), named<Kind>(kind_names(), entry.at("kind")), entry.at("levels"),
                         entry.at("written_levels")});
  }
  return variables;
}

std::string save_model(const Predictor& model, const Path& folder) {
  if (const auto* loaded = dynamic_cast<const LoadedModel*>(&model)) return loaded->save(folder);
  write_safetensors(folder / mlp_file, dynamic_cast<const Mlp&>(model).save());
  return std::string(mlp_file);
}

std::shared_ptr<const Predictor> read_model(const Path& file, const Dataset& sample, at::Device device) {
  if (file.filename() == mlp_file)
    return std::make_shared<Mlp>(Mlp::load(sample.variables, read_safetensors(file, device)));
  auto model = load_model(file, device);
  model->bind(sample);
  return model;
}

/// The manifest describes the tensors, so an edit to it would silently mislabel them.
std::string seal(const Json& manifest) {
  nlohmann::json sealed;  // Its keys are sorted.
  for (const auto* key : {"config", "hashes", "variables", "graph", "predictor", "groups", "warnings"})
    sealed[key] = manifest.at(key);
  return sha256(sealed.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace

Names Run::explained_variables() const {
  Names names = graph().names();
  const Names players = graph().names(graph().with_ancestors(graph().indices(model->inputs())));
  if (!position_of(players, outcome.name)) std::erase(names, outcome.name);
  return names;
}

Dataset binding_sample(const Dataset& data, const Names& inputs) {
  return data.slice(0, 1000).select(inputs);
}

void save_run(const Run& run, const Path& folder, bool force,
              const std::map<std::string, std::string>& extras) {
  publish_run(folder, force, [&](const Path& draft) {
    write_safetensors(draft / "data.safetensors", {{"values", run.data.values}});
    write_safetensors(draft / "flow.safetensors", run.flow.save());
    for (const auto& [name, content] : extras) write_file(draft / name, content);
    Json manifest{{"config", run.config},
                  {"hashes", run.hashes},
                  {"variables", describe(run.data.variables)},
                  {"graph", to_json_graph(run.graph())},
                  {"predictor",
                   {{"file", save_model(*run.model, draft)},
                    {"inputs", run.model->inputs()},
                    {"target", run.outcome.name},
                    {"link", link_names()[static_cast<size_t>(run.outcome.link)]},
                    {"classes", run.outcome.classes},
                    {"positive", run.outcome.positive}}},
                  {"groups", run.groups},
                  {"warnings", run.warnings}};
    manifest["seal"] = seal(manifest);
    return manifest;
  });
}

Run load_run(const Path& folder, const Json& manifest, at::Device device) try {
  if (manifest.at("seal") != seal(manifest)) {
    throw InputError(folder.string() + " is damaged: manifest.json has changed",
                     "restore it, or train again with --force");
  }
  const Json& predictor = manifest.at("predictor");
  const Dataset data{read_variables(manifest.at("variables")),
                     read_safetensors(folder / "data.safetensors", device).at("values")};
  const Dag graph = parse_json_graph(manifest.at("graph"), folder.string()).to_dag();
  return {
      .config = manifest.at("config"),
      .hashes = manifest.at("hashes"),
      .data = data,
      .flow = CausalFlow::load(graph, data.variables, read_safetensors(folder / "flow.safetensors", device)),
      .model = read_model(folder / predictor.at("file").get<std::string>(),
                          binding_sample(data, predictor.at("inputs")), device),
      .outcome = {predictor.at("target"), named<Link>(link_names(), predictor.at("link")),
                  predictor.at("classes"), predictor.at("positive")},
      .groups = manifest.at("groups"),
      .warnings = manifest.at("warnings"),
      .id = sha256(seal(manifest) + manifest.at("files").at("flow.safetensors").dump()).substr(0, 16)};
} catch (const Json::exception& error) {
  throw InputError(std::format("{} is damaged: manifest.json: {}", folder.string(), error.what()),
                   "restore it, or train again with --force");
}

}  // namespace icc
