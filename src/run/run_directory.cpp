#include "run/run_directory.hpp"

#include <format>
#include <fstream>

#include "graph_file/read_graph.hpp"
#include "icc/core/error.hpp"
#include "icc/predictor/given_blanks.hpp"
#include "icc/predictor/mlp.hpp"
#include "loaded/loaded_model.hpp"
#include "run/format1.hpp"
#include "run/manifest.hpp"
#include "run/results.hpp"
#include "run/safetensors.hpp"
#include "run/warning_keys.hpp"

namespace icc {

auto keys(Of<Variable>) {
  return std::tuple{Key{"name", &Variable::name},
                    Key{"kind", &Variable::kind},
                    Key{"levels", &Variable::levels},
                    Key{"written_levels", &Variable::written_levels},
                    Sparse{"unit", &Variable::unit},
                    Sparse{"missing_codes", &Variable::missing_codes},
                    Sparse{"blanks_of", &Variable::blanks_of},
                    Sparse{"formula", &Variable::formula},
                    Sparse{"level_columns", &Variable::level_columns}};
}
auto keys(Of<Outcome>) {
  return std::tuple{Key{"target", &Outcome::name}, Key{"link", &Outcome::link},
                    Key{"classes", &Outcome::classes}, Key{"positive", &Outcome::positive}};
}
auto keys(Of<Binding>) {
  return std::tuple{Sparse{"codes", &Binding::codes}, Key{"markers_are_blank", &Binding::markers_are_blank},
                    Key{"padded_levels", &Binding::padded_levels},
                    Key{"blank_spellings", &Binding::blank_spellings},
                    Key{"best_round", &Binding::best_round}};
}
auto keys(Of<Cuts>) {
  return std::tuple{Key{"training", &Cuts::training}, Key{"validation", &Cuts::validation}};
}

namespace {

constexpr std::string_view mlp_file = "mlp.safetensors";

Json write_model(const Predictor& model, const Path& folder) {
  if (model.reads_outcome()) return {{"inputs", model.inputs()}};
  if (const auto* loaded = dynamic_cast<const LoadedModel*>(&GivenBlanks::unwrapped(model))) {
    Json saved{{"file", loaded->save(folder)},
               {"inputs", loaded->inputs()},
               {"given_blanks", loaded == &model ? Names{} : with_indicator_among(model.inputs())}};
    saved.update(loaded->binding());
    return saved;
  }
  const auto* mlp = dynamic_cast<const Mlp*>(&model);
  if (mlp == nullptr) throw InputError("a run cannot be saved with a predictor that has no file");
  write_safetensors(folder / mlp_file, mlp->save());
  return {{"file", mlp_file}, {"inputs", model.inputs()}};
}

std::shared_ptr<const Predictor> read_model(const Path& folder, const Json& saved, const Dataset& data,
                                            const Program& program) {
  const Path file = folder / saved.value("file", "");
  const bool is_program = file.filename() == program_file;
  if (!is_program && !program.command.empty())
    throw InvalidOption("predictor-command", "has no meaning for this run, which holds its own model",
                        "leave it out");
  if (!saved.contains("file"))
    return std::make_shared<OutcomeColumn>(data.variable(saved.at("target").get<std::string>()), saved);
  const Dataset sample = binding_sample(data, saved.at("inputs"));
  if (file.filename() == mlp_file)
    return std::make_shared<Mlp>(Mlp::load(sample.variables, read_safetensors(file, data.values.device())));
  const std::shared_ptr model =
      is_program ? load_program(program, file) : load_model(file, data.values.device());
  model->bind(sample, saved);
  return GivenBlanks::around(model, saved.value("given_blanks", Names{}));
}

std::optional<ExplainedTarget> read_explained_target(const Json& saved) {
  if (!saved.contains("r2")) return std::nullopt;
  return ExplainedTarget{saved.at("target"), number_in(saved.at("r2"))};
}

std::string sibling_file(size_t index) { return std::format("mlp-{}.safetensors", index + 1); }

std::vector<std::shared_ptr<const Mlp>> read_siblings(const Path& folder, const Json& manifest,
                                                      const Dataset& data) {
  const Variables inputs = data.slice(0, 0).select(manifest.at("predictor").at("inputs")).variables;
  std::vector<std::shared_ptr<const Mlp>> siblings;
  while (manifest.at("files").contains(sibling_file(siblings.size())))
    siblings.push_back(std::make_shared<Mlp>(
        Mlp::load(inputs, read_safetensors(folder / sibling_file(siblings.size()), data.values.device()))));
  return siblings;
}

std::string flow_file(size_t alternative) { return std::format("flow-{}.safetensors", alternative + 1); }

CausalFlow read_flow(const Json& graph_json, const Json& manifest, const NamedTensors& tensors,
                     const Dataset& data) {
  const Dag graph = parse_json_graph(graph_json, std::string(manifest_name)).to_dag();
  CausalFlow flow = CausalFlow::load(graph, data.slice(0, 0).select(graph.names()).variables, tensors);
  flow.blocks = manifest.value("blocks", Groups{});
  return flow;
}

std::vector<Alternative> read_alternatives(const Path& folder, const Json& manifest, const Dataset& data) {
  std::vector<Alternative> alternatives;
  for (const Json& saved : manifest.value("alternatives", Json::array())) {
    const NamedTensors tensors =
        read_safetensors(folder / flow_file(alternatives.size()), data.values.device());
    alternatives.push_back({read_flow(saved.at("graph"), manifest, tensors, data), saved.at("weight")});
  }
  return alternatives;
}

Json write_parts(const Run& run, const Path& folder) {
  for (size_t i = 0; i < run.siblings.size(); ++i)
    write_safetensors(folder / sibling_file(i), run.siblings[i]->save());
  NamedTensors rows{{"values", run.data.values}};
  if (run.filled.defined()) rows["filled"] = run.filled;
  write_safetensors(folder / "data.safetensors", rows);
  write_safetensors(folder / "flow.safetensors", run.flow.save());
  Json description{{"config", Json::parse(run.config)},
                   {"hashes", run.hashes},
                   {"variables", run.data.variables},
                   {"split", run.cuts},
                   {"graph", to_json_graph(run.graph())},
                   {"predictor", write_model(*run.model, folder)},
                   {"groups", run.groups},
                   {"misfit", run.misfit},
                   {"checked_rows", run.checked_rows}};
  description["predictor"].update(run.outcome);
  if (run.explained_target) description["predictor"]["r2"] = run.explained_target->fraction;
  description.update({{"blocks", run.flow.blocks}, {"tiers", run.tiers}});
  for (size_t i = 0; const auto& [flow, weight] : run.alternatives) {
    write_safetensors(folder / flow_file(i++), flow.save());
    description["alternatives"].push_back({{"graph", to_json_graph(flow.graph)}, {"weight", weight}});
  }
  if (run.filled.defined()) description["filled_split"] = run.filled_cuts;
  write_warnings(description, run.warnings);
  return description;
}

/// What icc wrote of the run in `folder`, if there is one. It may be damaged.
Names own_files(const Path& folder) {
  if (!is_run(folder)) return {};
  Names names = files_of_results(folder);
  names.insert(names.begin(), {std::string(manifest_name), "data.safetensors", "flow.safetensors"});
  const Json manifest =
      Json::parse(std::ifstream(folder / manifest_name), nullptr, /*allow_exceptions=*/false);
  if (!manifest.is_object()) return names;
  for (const Json files = manifest.value("files", Json()); const auto& [name, hash] : files.items())
    names.push_back(name);
  for (const Json& name : manifest.value("tables", Json())) names.push_back(name);
  if (manifest.value("format", Json()) == 1)
    std::ranges::copy(format1::result_files(), std::back_inserter(names));
  return names;
}

void require_room(const Path& folder, bool force) {
  if (!exists(folder)) return;
  // A new file system holds this one folder.
  const auto is_content = [](const auto& entry) { return entry.path().filename() != "lost+found"; };
  if (is_directory(folder) && std::ranges::none_of(std::filesystem::directory_iterator(folder), is_content))
    return;
  if (!is_run(folder))
    throw InputError(folder.string() + " exists and is not a run, so it will not be replaced",
                     "choose another --out");
  if (!force)
    throw InputError(folder.string() + " already holds a run",
                     "replace it with --force, or choose another --out");
}

}  // namespace

void require_vacancy(const Path& folder, bool force) {
  const FolderLock lock(folder, FolderLock::Access::read);
  require_room(folder, force);
  require_writable(folder);
}

std::string write_run(const Run& run, const Path& folder, bool force, const Files& extras) {
  make_folder(folder);
  const FolderLock lock(folder, FolderLock::Access::change);
  require_room(folder, force);

  std::string id;
  const auto fill = [&](const Path& draft) {
    write_files(draft, extras);
    id = write_manifest(draft, write_parts(run, draft));
  };
  lock.commit(fill, own_files(folder));
  return id;
}

Run read_run(const Path& folder, at::Device device, const Program& program) try {
  Json manifest = read_manifest(folder);
  verify_files(folder, manifest["files"], "restore it, or train again with --force");
  const NamedTensors rows = read_safetensors(folder / "data.safetensors", device);
  const Dataset data{manifest.at("variables"), rows.at("values")};
  NamedTensors flow = read_safetensors(folder / "flow.safetensors", device);
  if (manifest["format"] == 1) {
    manifest = format1::upgrade_manifest(manifest, folder, data.rows());
    format1::upgrade_flow(flow, data.variables);
  }
  return {.data = data,
          .cuts = manifest.at("split"),
          .filled = saved_or_none(rows, "filled"),
          .filled_cuts = manifest.value("filled_split", Cuts{}),
          .flow = read_flow(manifest.at("graph"), manifest, flow, data),
          .alternatives = read_alternatives(folder, manifest, data),
          .tiers = manifest.value("tiers", std::vector<Names>{}),
          .model = read_model(folder, manifest.at("predictor"), data, program),
          .siblings = read_siblings(folder, manifest, data),
          .outcome = manifest.at("predictor"),
          .explained_target = read_explained_target(manifest.at("predictor")),
          .groups = manifest.at("groups"),
          .seed = manifest.at("config").at("seed"),
          .warnings = read_warnings(manifest),
          .misfit = manifest.at("misfit"),
          .checked_rows = manifest.at("checked_rows"),
          .config = manifest.at("config").dump(),
          .hashes = manifest.at("hashes"),
          .id = run_id(manifest)};
} catch (const Json::exception& error) {
  throw InputError(std::format("{} is damaged: {}", folder.string(), error.what()),
                   "restore it, or train again with --force");
}

}  // namespace icc
