#include <algorithm>
#include <format>
#include <ranges>

#include "icc/core/error.hpp"
#include "io/json.hpp"
#include "trees/booster.hpp"

namespace icc {
namespace {

/// The key=value lines of the header, or of one tree.
class Section {
 public:
  void add(std::string_view line) {
    const size_t equals = std::min(line.find('='), line.size());
    values_[line.substr(0, equals)] = line.substr(std::min(equals + 1, line.size()));
  }
  [[nodiscard]] bool has(std::string_view key) const { return values_.contains(key); }
  [[nodiscard]] Names words(std::string_view key) const {
    return has(key) ? split(values_.at(key), ' ') : Names{};
  }
  [[nodiscard]] std::vector<double> numbers(std::string_view key) const {
    std::vector<double> numbers;
    for (const auto& word : words(key)) numbers.push_back(parse_number(word).value());
    return numbers;
  }

 private:
  std::map<std::string_view, std::string_view> values_;
};

[[noreturn]] void refuse(std::string_view what) {
  throw InputError(std::format("icc does not read LightGBM models with {}", what),
                   "give it the model from Python, or with --predictor-command");
}

std::vector<bool> read_set(const std::vector<double>& words, const std::vector<double>& starts,
                           size_t number) {
  std::vector<bool> codes;
  for (auto word = static_cast<size_t>(starts.at(number)); word < static_cast<size_t>(starts.at(number + 1));
       ++word) {
    for (unsigned bit = 0; bit < 32; ++bit)
      codes.push_back(((static_cast<uint32_t>(words.at(word)) >> bit) & 1U) != 0);
  }
  return codes;
}

Tree read_tree(const Section& section, Forest& forest) {
  if (section.words("is_linear") == Names{"1"}) refuse("linear trees");
  Tree tree{.forks = {}, .leaves = section.numbers("leaf_value")};
  const auto features = section.numbers("split_feature");
  const auto thresholds = section.numbers("threshold");
  const auto kinds = section.numbers("decision_type");
  const auto lefts = section.numbers("left_child");
  const auto rights = section.numbers("right_child");
  const auto set_starts = section.numbers("cat_boundaries");
  const auto set_words = section.numbers("cat_threshold");
  for (size_t i = 0; i < features.size(); ++i) {
    Fork& fork = tree.forks.emplace_back(
        Fork{.threshold = thresholds.at(i),
             .children = {static_cast<int32_t>(lefts.at(i)), static_cast<int32_t>(rights.at(i))},
             .feature = static_cast<uint32_t>(features[i])});
    // The bits say: a category; blanks go left; zeros are blank; NaN is blank. With neither of the last, NaN
    // is 0.
    const auto kind = static_cast<unsigned>(kinds.at(i));
    if ((kind & 1U) != 0) {
      fork.set = forest.add_set(read_set(set_words, set_starts, static_cast<size_t>(fork.threshold)));
    } else {
      fork.zero_is_blank = (kind & 4U) != 0;
      // It takes a tiny value for 0.
      if (std::abs(fork.threshold) <= tiny)
        fork.threshold = fork.threshold < 0 ? std::nextafter(-tiny, -1) : tiny;
      fork.blank_goes_left = (kind & 12U) != 0 ? (kind & 2U) != 0 : 0 <= fork.threshold;
    }
  }
  return tree;
}

void read_objective(const Names& words, Booster& booster) {
  if (words.empty() || words[0] == "custom") refuse("a custom objective, whose scores could mean anything");
  const std::string& name = words[0];
  const auto slope =
      std::ranges::find_if(words, [](const auto& word) { return word.starts_with("sigmoid:"); });
  if (name == "binary" || name == "multiclassova") {
    booster.finish = [factor = slope == words.end() ? 1 : parse_number(slope->substr(8)).value()](
                         const Tensor& sums) { return (sums * factor).sigmoid_(); };
    booster.link = Link::probability;
  } else if (name == "multiclass") {
    booster.finish = [](const Tensor& sums) { return sums.softmax(0); };
    booster.link = Link::probability;
  } else if (name == "cross_entropy") {
    booster.finish = [](const Tensor& sums) { return sums.sigmoid(); };
    booster.link.reset();
  } else if (name == "cross_entropy_lambda") {
    booster.finish = [](const Tensor& sums) { return sums.exp().log1p_(); };
  } else if (position_of({"poisson", "gamma", "tweedie"}, name)) {
    booster.finish = [](const Tensor& sums) { return sums.exp(); };
  } else if (!position_of({"regression", "regression_l1", "huber", "fair", "quantile", "mape", "lambdarank",
                           "rank_xendcg"},
                          name)) {
    refuse(std::format("the objective '{}'", name));
  } else if (position_of(words, "sqrt")) {
    booster.finish = [](const Tensor& sums) { return sums * sums.abs(); };
  }
}

std::vector<Booster::Feature> read_features(const Section& header) {
  const Names names = header.words("feature_names");
  const Names ranges = header.words("feature_infos");  // [least:greatest], code:code:..., or none.
  std::vector<Booster::Feature> features;
  for (size_t i = 0; i < names.size(); ++i) {
    std::string range = ranges.at(i);
    Booster::Feature& feature = features.emplace_back(names[i] == std::format("Column_{}", i) ? "" : names[i],
                                                      range != "none" && !range.starts_with('['));
    std::erase(range, ']');
    for (const auto& end : split(range, ':'))
      feature.greatest = std::max(feature.greatest, parse_number(end).value_or(0));
  }
  return features;
}

std::vector<Names> read_levels(std::string_view json) {
  std::vector<Names> lists;
  for (const Json& list : Json::parse(json)) {
    Names& levels = lists.emplace_back();
    for (const Json& level : list)
      levels.push_back(level.is_string() ? level.get<std::string>() : level.dump());
  }
  return lists;
}

}  // namespace

Booster read_lightgbm(std::string_view text) {
  const size_t end = text.find("end of trees");
  if (end == std::string_view::npos) throw std::invalid_argument("it ends before its trees do");
  std::vector<Section> sections(1);
  for (const auto part : std::views::split(text.substr(0, end), '\n')) {
    const std::string_view line = trim({part.begin(), part.end()});
    if (line.starts_with("Tree=")) sections.emplace_back();
    sections.back().add(line);
  }
  const Section& header = sections.front();
  Booster booster;
  booster.features = read_features(header);
  read_objective(header.words("objective"), booster);
  constexpr std::string_view levels_key = "\npandas_categorical:";
  if (const size_t at = text.find(levels_key, end); at != std::string_view::npos)
    booster.unassigned_levels = read_levels(text.substr(at + levels_key.size()));

  Forest& forest = booster.forest;
  forest.features = booster.features.size();
  forest.base.resize(
      std::clamp<size_t>(std::stoul(header.words("num_tree_per_iteration").at(0)), 1, sections.size()));
  const double rounds = static_cast<double>(sections.size() - 1) / static_cast<double>(forest.base.size());
  for (const Section& section : sections | std::views::drop(1)) {
    Tree tree = read_tree(section, forest);
    tree.output = forest.trees.size() % forest.base.size();
    for (double& leaf : tree.leaves) leaf /= header.has("average_output") ? rounds : 1;
    forest.trees.push_back(std::move(tree));
  }
  forest.validate();
  return booster;
}

}  // namespace icc
