#include "run/manifest.hpp"

#include <format>
#include <set>

#include "icc/core/error.hpp"
#include "run/format1.hpp"

namespace icc {
namespace {

constexpr std::string_view marker = "icc run";

/// The manifest describes the tensors, so an edit to it would silently mislabel them.
std::string seal(const Json& manifest) {
  nlohmann::json sealed =
      manifest["format"] == 1 ? format1::sealed_part(manifest) : manifest;  // Keys sorted.
  sealed.erase("seal");
  return sha256(sealed.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace

bool is_run(const Path& folder) {
  const Path manifest = folder / manifest_name;
  return is_regular_file(manifest) &&
         read_file(manifest).find(std::format(R"("kind": "{}")", marker)) != std::string::npos;
}

std::string write_manifest(const Path& folder, const Json& description) {
  Json manifest{{"kind", marker}, {"format", run_format}};
  manifest.update(description);
  std::map<std::string, std::string> hashes;
  std::set<std::string> tables;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    // Nothing reads a CSV back, and a spreadsheet may save it anew.
    if (file.path().extension() == ".csv") {
      tables.insert(file.path().filename());
    } else {
      hashes[file.path().filename()] = sha256_of_file(file);
    }
  }
  manifest["tables"] = tables;
  manifest["files"] = hashes;
  manifest["seal"] = seal(manifest);
  write_file(folder / manifest_name, to_text(manifest));
  return run_id(manifest);
}

Json read_manifest(const Path& folder) {
  if (!exists(folder))
    throw InputError(folder.string() + ": no such run",
                     "make one with icc train, or name yours with --model");
  const Path path = folder / manifest_name;
  if (!is_regular_file(path))
    throw InputError(
        std::format("{} is not a run, or is damaged: it has no {}", folder.string(), manifest_name),
        "name the folder that icc train wrote");
  Json manifest = parse_json(read_file(path), path.string());
  if (!is_run(folder) || !manifest.contains("files") || !manifest.contains("format"))
    throw InputError(path.string() + " is damaged, or is not a run's manifest");
  if (manifest["format"] < 1 || manifest["format"] > run_format) {
    throw InputError(std::format("{} has format {}, and this icc reads formats 1 to {}", folder.string(),
                                 manifest["format"].dump(), run_format),
                     "use the icc that wrote it, or a later one");
  }
  if (manifest.value("seal", Json()) != seal(manifest)) {
    throw InputError(std::format("{} is damaged: {} has changed", folder.string(), manifest_name),
                     "restore it, or train again with --force");
  }
  return manifest;
}

std::string run_id(const Json& manifest) {
  const std::string flow_hash = manifest.at("files").value("flow.safetensors", Json()).dump();
  return sha256(manifest.at("seal").get<std::string>() + flow_hash).substr(0, 16);
}

void verify_files(const Path& folder, const Json& hashes, const std::string& hint) {
  for (const auto& [name, hash] : hashes.items()) {
    const bool present = is_regular_file(folder / name);
    if (!present || hash != sha256_of_file(folder / name)) {
      throw InputError(
          std::format("{} is damaged: {} {}", folder.string(), name, present ? "has changed" : "is missing"),
          hint);
    }
  }
}

}  // namespace icc
