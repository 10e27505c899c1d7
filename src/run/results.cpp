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

bool is_true_copy(const Path& folder, const std::string& name, const std::vector<Entry>& saved) {
  const Json hash = sha256_of_file(folder / name);
  return std::ranges::any_of(saved,
                             [&](const Entry& entry) { return entry.hashes().value(name, Json()) == hash; });
}

}  // namespace

ResultWriter::ResultWriter(Path folder, std::string run)
    : lock_(folder, FolderLock::Access::change), folder_(std::move(folder)), run_(std::move(run)) {
  if (!is_run(folder_) || run_id(read_manifest(folder_)) != run_)
    throw std::runtime_error(std::format(
        "the result is not saved: {} no longer holds the run that it is about", folder_.string()));
  if (const auto saved = entries(folder_); !saved.empty()) last_number_ = saved.back().number;
}

std::string ResultWriter::keep(std::string_view kind, const Contents& files) {
  std::string place = Entry{++last_number_, std::string(kind), {}}.folder();
  kept_[place] = files;
  return place;
}

std::string ResultWriter::add(std::string_view kind, const Contents& files, bool displaces) {
  std::string place = keep(kind, files);
  if (displaces ||
      std::ranges::none_of(files, [&](const auto& file) { return exists(folder_ / file.first); })) {
    for (const auto& [name, content] : files) on_top_[name] = place;
  }
  return place;
}

Names ResultWriter::commit() {
  Contents in_the_way;
  Names replaced;
  for (const auto saved = entries(folder_); const auto& [name, place] : on_top_) {
    replaced.push_back(name);
    if (is_regular_file(folder_ / name) && !is_true_copy(folder_, name, saved))
      in_the_way[name] = content_of(folder_ / name);
  }
  const Path aside = in_the_way.empty() ? "" : folder_ / keep(set_aside_kind, in_the_way);
  const auto fill = [&](const Path& draft) {
    const auto write = [&](const Path& path, const Content& content) {
      make_folder(path.parent_path());
      write_file(path, content);
    };
    for (const auto& [place, files] : kept_) {
      Json hashes = Json::object();
      for (const auto& [name, content] : files) {
        write(draft / place / name, content);
        hashes[name] = sha256_of_file(draft / place / name);
      }
      write_file(draft / place / record_name, to_text({{"run", run_}, {"files", hashes}}));
    }
    for (const auto& [name, place] : on_top_) write(draft / name, content_of(draft / place / name));
  };
  lock_.commit(fill, replaced);
  Names set_aside;
  for (const auto& [name, content] : in_the_way) set_aside.push_back(aside / name);
  return set_aside;
}

Names saved_results(const Path& folder, std::string_view kind, const std::string& run) {
  Names found;
  for (const auto all = entries(folder); const Entry& entry : all | std::views::reverse) {
    // One whose record is damaged is listed, so that reading it says so.
    const bool is_ours = entry.is_sound() ? entry.record["run"] == run
                                          : exists(folder / entry.folder() / (entry.kind + ".json"));
    if (entry.kind == kind && is_ours) found.push_back(entry.folder());
  }
  return found;
}

std::string read_result(const Path& folder, const std::string& result, const std::string& name) {
  const Path place = folder / result;
  const std::string hint = "restore it, or delete that folder and run its command again";
  const Entry entry{
      0, {}, Json::parse(std::ifstream(place / record_name), nullptr, /*allow_exceptions=*/false)};
  const Json hashes = entry.hashes();
  if (hashes.empty())
    throw InputError(std::format("{} is damaged: {} cannot be read", place.string(), record_name), hint);
  verify_files(place, hashes, hint);
  return hashes.contains(name) ? bytes_of(place / name) : "";
}

Names files_of_results(const Path& folder) {
  Names names;
  std::set<std::string> on_top;
  const auto saved = entries(folder);
  for (const Entry& entry : saved) {
    if (!entry.is_sound()) continue;
    for (const auto& [name, hash] : entry.record["files"].items())
      names.push_back(Path(entry.folder()) / *on_top.insert(name).first);
    names.push_back(Path(entry.folder()) / record_name);
  }
  std::ranges::copy_if(on_top, std::back_inserter(names), [&](const std::string& name) {
    return is_regular_file(folder / name) && is_true_copy(folder, name, saved);
  });
  return names;
}

}  // namespace icc
