#include <algorithm>
#include <format>
#include <utility>

#include "icc/core/error.hpp"
#include "loaded/loaded_model.hpp"
#include "table/text_column.hpp"
#include "trees/booster.hpp"
#include "trees/evaluator.hpp"

namespace icc {
namespace {

/// Whether a column could be the category of a data frame that had these levels.
bool could_have(const Names& levels, const Booster::Feature& feature, const Variable& variable,
                const Tensor& column) {
  if (feature.greatest >= static_cast<double>(levels.size())) return false;
  const Tensor codes = Coding::by_place(variable, levels, Coding::Unknown::is_blank)(column);
  const auto known = (~codes.isnan()).sum().item<int64_t>();
  return variable.is_category() ? known > 0 : known * 10 >= codes.numel() * 9;
}

enum class Evidence : uint8_t { none, has_levels, same_spelling, split_as_category };

/// That a column was such a category. True and false also pass for the levels 1 and 0, or yes and no.
Evidence evidence_for(const Names& levels, const Booster::Feature& feature, const Variable& variable) {
  if (feature.is_category) return Evidence::split_as_category;
  if (!variable.is_category()) return Evidence::none;
  const bool is_spelt_alike =
      std::ranges::find_first_of(variable.written_levels, levels) != variable.written_levels.end();
  return is_spelt_alike ? Evidence::same_spelling : Evidence::has_levels;
}

/// Gives each of LightGBM's lists to its feature. They are in the features' order, so it is settled if taking
/// the first that fits gives the same from either end.
void assign_levels(Booster& booster, const Dataset& sample) {
  const auto lists = std::exchange(booster.unassigned_levels, {});
  const auto match = [&](bool backwards, Evidence needed) {
    std::map<int64_t, Names> owners;
    const auto count = std::ssize(booster.features);
    for (int64_t step = 0; step < count && owners.size() < lists.size(); ++step) {
      const int64_t i = backwards ? count - 1 - step : step;
      const Names& levels = lists[backwards ? lists.size() - 1 - owners.size() : owners.size()];
      if (evidence_for(levels, booster.features[i], sample.variables[i]) < needed) continue;
      if (could_have(levels, booster.features[i], sample.variables[i], sample.values[i])) owners[i] = levels;
    }
    return owners;
  };
  for (const Evidence needed :
       {Evidence::split_as_category, Evidence::same_spelling, Evidence::has_levels, Evidence::none}) {
    const auto owners = match(false, needed);
    if (owners.size() < lists.size() || owners != match(true, needed)) continue;
    for (const auto& [feature, levels] : owners) booster.features[feature].levels = levels;
    return;
  }
  throw InputError(
      std::format("the model was fitted with {} categories, and the table's levels do not show which columns "
                  "they were",
                  lists.size()),
      "spell the levels as in training, or give each category's levels in the model's order with --codes");
}

class BoosterModel final : public LoadedModel {
 public:
  BoosterModel(Path path, Booster booster, std::string extension)
      : path_(std::move(path)), booster_(std::move(booster)), extension_(std::move(extension)) {}

  [[nodiscard]] Names declared_inputs() const override {
    Names names;
    for (const auto& feature : booster_.features) names.push_back(feature.name);
    return position_of(names, "") ? Names{} : names;
  }
  [[nodiscard]] bool takes_levels(int64_t position) const override {
    return position < std::ssize(booster_.features) && booster_.features[position].is_category;
  }

  bool read_otherwise() override {
    if (booster_.best_trees) arrange(!binding_.best_round.value());
    return booster_.best_trees.has_value();
  }
  [[nodiscard]] std::optional<Link> link() const override { return booster_.link; }
  [[nodiscard]] Warnings doubts() const override {
    if (!booster_.best_trees || booster_.predicts_with_best) return {};
    return {warning::PastBestRound{}};
  }

  [[nodiscard]] Tensor predict(const Tensor& values) const override {
    Tensor numbers = coded(values.cpu(), codings_);
    if (booster_.is_xgboost) numbers = numbers.to(at::kFloat);
    return booster_.finish(evaluator_.value()(numbers)).to(values.device());
  }

  [[nodiscard]] std::vector<Path> files() const override { return {path_}; }
  [[nodiscard]] std::string save(const Path& folder) const override {
    return copy_as("model" + extension_, folder);
  }

 private:
  void connect(const Dataset& sample) override {
    require_width(std::ssize(booster_.features));
    if (binding_.codes.size() < booster_.unassigned_levels.size())
      assign_levels(booster_, sample.to(at::kCPU));
    for (const Variable& variable : sample.variables)
      codings_.push_back(coding_of(booster_.features[codings_.size()], variable));
    arrange(binding_.best_round.value_or(booster_.predicts_with_best));
  }

  [[nodiscard]] Coding coding_of(const Booster::Feature& feature, const Variable& variable) const {
    if (binding_.codes.contains(variable.name)) return coding_for(variable);
    if (feature.levels)
      return Coding::by_place(variable, *feature.levels,
                              booster_.is_xgboost ? Coding::Unknown::is_refused : Coding::Unknown::is_blank);
    Names levels = variable.levels;
    std::erase_if(levels, is_missing_marker);
    const auto last = levels.empty() ? std::nullopt : parse_number(levels.back());
    if (booster_.is_xgboost && feature.is_category && last &&
        *last != static_cast<double>(levels.size() - 1)) {
      throw InputError(
          std::format(
              "the model takes '{}' as a category, and its file does not say how the levels were coded",
              variable.name),
          std::format("if it was a category in a data frame, say {}; if the values are the codes, give each "
                      "as value:value",
                      codes_option(variable)));
    }
    return coding_for(variable);
  }

  void arrange(bool best_round) {
    binding_.best_round = best_round;
    Forest forest = booster_.forest;
    if (best_round) forest.trees.resize(booster_.best_trees.value_or(forest.trees.size()));
    evaluator_.emplace(std::move(forest));
  }

  Path path_;
  Booster booster_;
  std::string extension_;
  std::vector<Coding> codings_;
  std::optional<Evaluator> evaluator_;
};

}  // namespace

std::unique_ptr<LoadedModel> load_booster(const Path& path) try {
  std::string bytes = bytes_of(path);
  if (bytes.starts_with("tree")) return std::make_unique<BoosterModel>(path, read_lightgbm(bytes), ".txt");
  if (bytes.find("learner") == std::string::npos) {
    throw InputError(path.string() + " is JSON, but not a model that XGBoost saved",
                     "write it with save_model, and not dump_model; run any other model from Python or with "
                     "--predictor-command");
  }
  const std::string extension = bytes.starts_with("{L") ? ".ubj" : ".json";
  return std::make_unique<BoosterModel>(path, read_xgboost(std::move(bytes)), extension);
} catch (const InputError&) {
  throw;
} catch (const std::exception& error) {
  throw InputError(std::format("{} is damaged: {}", path.string(), error.what()), "save the model again");
}

}  // namespace icc
