#include "icc/run/run_directory.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <format>
#include <fstream>

#include "icc/core/error.hpp"
#include "icc/core/text.hpp"

namespace icc {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view manifest_name = "manifest.json";
constexpr std::string_view marker = "icc run";

bool is_run(const Path& folder) {
  const Path manifest = folder / manifest_name;
  return is_regular_file(manifest) &&
         read_file(manifest).find(std::format(R"("kind": "{}")", marker)) != std::string::npos;
}

/// What icc itself may have written in a run. A model counts only if the manifest lists it.
Names own_files(const Path& folder) {
  Names names = split(
      "manifest.json data.safetensors flow.safetensors mlp.safetensors train.json history.csv "
      "wasserstein.csv explain.json explain.csv faithfulness.csv explain-rows.json explain-rows.csv "
      "check.json check.csv effects.json effects.csv compare.json compare.csv compare-curves.csv "
      "compare-rows.csv report.html figures/shares.svg figures/graph.svg figures/effects.svg "
      "figures/columns.svg figures/components.svg figures/attributions.svg figures/faithfulness.svg",
      ' ');
  const Json manifest =
      Json::parse(std::ifstream(folder / manifest_name), nullptr, /*allow_exceptions=*/false);
  for (const std::string model : {"model.onnx", "model.onnx.data", "model.pt"}) {
    if (manifest.contains(Json::json_pointer("/files/" + model))) names.push_back(model);
  }
  return names;
}

/// Deletes an earlier run, and moves whatever the user put in it to `successor`.
void retire(const Path& earlier, const Path& successor) {
  std::error_code ignored;  // What cannot be removed is moved with the user's files.
  for (const auto& name : own_files(earlier)) remove(earlier / name, ignored);
  if (is_directory(symlink_status(earlier / "figures"))) remove(earlier / "figures", ignored);
  for (const auto& entry : std::vector(fs::directory_iterator(earlier), {})) {
    Path place = successor / entry.path().filename();
    while (exists(place)) place += ".earlier";
    fs::rename(entry, place);
  }
  remove(earlier);
}

/// Holds back Ctrl-C and the like until the end of the scope.
class Uninterrupted {
 public:
  Uninterrupted() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, signal);
    pthread_sigmask(SIG_BLOCK, &signals, &previous_);
  }
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

 private:
  sigset_t previous_{};
};

Path resolved(const Path& folder) { return (weakly_canonical(absolute(folder)) / "").parent_path(); }

/// Afterwards `draft` holds the earlier run.
void exchange(const Path& draft, const Path& folder) {
  if (renameat2(AT_FDCWD, draft.c_str(), AT_FDCWD, folder.c_str(), RENAME_EXCHANGE) == 0) return;
  const Path aside = draft.string() + ".earlier";  // Network file systems cannot swap.
  fs::rename(folder, aside);
  fs::rename(draft, folder);
  fs::rename(aside, draft);
}

}  // namespace

void require_vacancy(const Path& folder, bool force) {
  const Path place = resolved(folder);
  Path parent = place.parent_path();
  while (!exists(parent)) parent = parent.parent_path();
  if (!is_directory(parent) || access(parent.c_str(), W_OK) != 0) {
    throw InputError(
        std::format("cannot write {}: {} is not a writable folder", folder.string(), parent.string()),
        "choose another --out");
  }
  if (place == fs::current_path())
    throw InputError("a run cannot replace the current folder", "choose another --out");
  if (!exists(place) || (is_directory(place) && fs::is_empty(place))) return;
  if (!is_run(place))
    throw InputError(folder.string() + " exists and is not a run, so it will not be replaced",
                     "choose another --out");
  if (!force)
    throw InputError(folder.string() + " already holds a run",
                     "replace it with --force, or choose another --out");
}

void publish_run(const Path& folder, bool force, const std::function<Json(const Path& draft)>& fill) {
  const Uninterrupted uninterrupted;
  const Path place = resolved(folder);
  const Path draft = place.parent_path() / std::format(".{}.{}", place.filename().string(), getpid());
  create_directories(draft);
  try {
    Json manifest{{"kind", marker}, {"format", format_version}};
    manifest.update(fill(draft));
    std::map<std::string, std::string> hashes;
    for (const auto& file : fs::directory_iterator(draft)) {
      if (file.path().extension() != ".csv") hashes[file.path().filename()] = sha256_of_file(file);
    }
    manifest["files"] = hashes;
    write_file(draft / manifest_name, to_text(manifest));
    require_vacancy(folder, force);
    if (exists(place)) permissions(draft, status(place).permissions());
  } catch (...) {
    remove_all(draft);
    throw;
  }
  if (!exists(place)) {
    fs::rename(draft, place);
    return;
  }
  exchange(draft, place);
  retire(draft, place);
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
  if (manifest["format"] != format_version) {
    throw InputError(std::format("{} has format {}, and this icc reads format {}", folder.string(),
                                 manifest["format"].dump(), format_version),
                     "use the icc that wrote it, or a later one");
  }
  for (const auto& [name, hash] : manifest["files"].items()) {
    const bool present = is_regular_file(folder / name);
    if (!present || hash != sha256_of_file(folder / name)) {
      throw InputError(
          std::format("{} is damaged: {} {}", folder.string(), name, present ? "has changed" : "is missing"),
          "restore it, or train again with --force");
    }
  }
  return manifest;
}

}  // namespace icc
