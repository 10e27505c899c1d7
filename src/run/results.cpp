#include "run/results.hpp"

#include <format>
#include <fstream>
#include <ranges>
#include <set>
#include <sstream>

#include "icc/core/error.hpp"
#include "run/manifest.hpp"

namespace icc {
namespace {

constexpr std::string_view record_name = "record.json";

struct Entry {
  int64_t number;
  std::string kind;
  Json record;

  [[nodiscard]] std::string folder() const { return std::format("results/{:04}-{}", number, kind); }
  [[nodiscard]] bool is_sound() const {
    return record.is_object() && record.contains("run") && record.value("files", Json()).is_object();
  }
  [[nodiscard]] Json hashes() const { return is_sound() ? record["files"] : Json::object(); }
};

/// In the order that they were saved. The user's own files and folders may lie among them.
std::vector<Entry> entries(const Path& folder) {
  std::vector<Entry> all;
  std::error_code no_results;
  for (const auto& item : std::filesystem::directory_iterator(folder / "results", no_results)) {
    Entry entry{
        0, {}, Json::parse(std::ifstream(item.path() / record_name), nullptr, /*allow_exceptions=*/false)};
    std::istringstream name(item.path().filename());
    if ((name >> entry.number).ignore() >> entry.kind && folder / entry.folder() == item.path())
      all.push_back(entry);
  }
  std::ranges::sort(all, {}, &Entry::number);
  return all;
}

std::string bytes_of(const Path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

Json record_of(const std::string& run, const Files& files) {
  Json hashes = Json::object();
  for (const auto& [name, content] : files) hashes[name] = sha256(content);
  return {{"run", run}, {"files", hashes}};
}

/// The files at the top of the run that `incoming` would replace, and of which no result holds a copy.
Files strangers(const Path& folder, const Files& incoming, const std::vector<Entry>& saved) {
  Files found;
  for (const auto& name : names_of(incoming)) {
    if (!is_regular_file(folder / name)) continue;
    const Json hash = sha256_of_file(folder / name);
    const auto holds_it = [&](const Entry& entry) { return entry.hashes().value(name, Json()) == hash; };
    if (std::ranges::none_of(saved, holds_it)) found[name] = bytes_of(folder / name);
  }
  return found;
}

/// `result` is its folder, if it has one already.
Placement place(const Path& folder, const NewResult& incoming, const std::string& result) {
  const FolderLock lock(folder, FolderLock::Access::change);
  if (!is_run(folder) || run_id(read_manifest(folder)) != incoming.run)
    throw std::runtime_error(
        std::format("the result is not saved: {} no longer holds the run that it is about", folder.string()));

  std::vector<Entry> saved = entries(folder);
  Files files;
  const auto add = [&](std::string_view kind, const Files& own) {
    saved.push_back(
        {saved.empty() ? 1 : saved.back().number + 1, std::string(kind), record_of(incoming.run, own)});
    const Path place = saved.back().folder();
    for (const auto& [name, content] : own) files[place / name] = content;
    files[place / record_name] = to_text(saved.back().record);
    return place;
  };
  const Names names = names_of(incoming.files);
  const bool on_top = incoming.displaces ||
                      std::ranges::none_of(names, [&](const auto& name) { return exists(folder / name); });
  Placement placement{result, {}};
  if (const Files in_the_way = strangers(folder, incoming.files, saved); on_top && !in_the_way.empty()) {
    const Path place = add(set_aside_kind, in_the_way);
    for (const auto& name : names_of(in_the_way)) placement.set_aside.push_back(folder / place / name);
  }
  if (result.empty()) placement.result = add(incoming.kind, incoming.files);
  const auto fill = [&](const Path& draft) {
    if (on_top) write_files(draft, incoming.files);
    write_files(draft, files);
  };
  lock.commit(fill, on_top ? names : Names{});
  return placement;
}

}  // namespace

Placement add_result(const Path& folder, const NewResult& result) { return place(folder, result, {}); }

Placement restore_result(const Path& folder, const std::string& run, const std::string& result) {
  return place(folder, {run, {}, read_result(folder, result)}, result);
}

Names saved_results(const Path& folder, std::string_view kind, const std::string& run) {
  Names found;
  for (const auto all = entries(folder); const Entry& entry : all | std::views::reverse) {
    // One whose record is damaged is listed, so that reading it says so.
    if (entry.kind == kind && exists(folder / entry.folder() / record_name) &&
        (!entry.is_sound() || entry.record["run"] == run))
      found.push_back(entry.folder());
  }
  return found;
}

Files read_result(const Path& folder, const std::string& result) {
  const Path place = folder / result;
  const std::string hint = "restore it, or delete that folder and run its command again";
  const Entry entry{
      0, {}, Json::parse(std::ifstream(place / record_name), nullptr, /*allow_exceptions=*/false)};
  const Json hashes = entry.hashes();
  if (hashes.empty())
    throw InputError(std::format("{} is damaged: {} cannot be read", place.string(), record_name), hint);
  verify_files(place, hashes, hint);
  Files files;
  for (const auto& [name, hash] : hashes.items()) {
    if (Path(name).is_relative() && name.find("..") == std::string::npos)
      files[name] = bytes_of(place / name);
  }
  return files;
}

Names files_of_results(const Path& folder) {
  Names names;
  for (const Entry& entry : entries(folder)) {
    if (!entry.is_sound()) continue;
    for (const auto& [name, hash] : entry.record["files"].items())
      names.push_back(Path(entry.folder()) / name);
    names.push_back(Path(entry.folder()) / record_name);
  }
  return names;
}

}  // namespace icc
