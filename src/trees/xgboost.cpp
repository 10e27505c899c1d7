#include <nlohmann/json.hpp>

#include <algorithm>
#include <format>

#include "icc/core/error.hpp"
#include "trees/booster.hpp"

namespace icc {
namespace {

using Document = nlohmann::json;

[[noreturn]] void refuse(std::string_view what) {
  throw InputError(std::format("icc does not read XGBoost models with {}", what),
                   "give it the model from Python, or with --predictor-command");
}

Document parse(std::string bytes) {
  if (bytes.starts_with("{L")) return Document::from_ubjson(bytes);
  // XGBoost writes numbers that JSON lacks, in fields that do not bear on predictions.
  for (const std::string_view odd : {"[NaN", ",NaN", "[Infinity", ",Infinity", "[-Infinity", ",-Infinity"}) {
    for (size_t at = bytes.find(odd); at != std::string::npos; at = bytes.find(odd, at))
      bytes.replace(at + 1, odd.size() - 1, std::format("{:<{}}", 0, odd.size() - 1));
  }
  return Document::parse(bytes);
}

size_t whole(const Document& parameters, const char* name) { return std::stoul(parameters.value(name, "0")); }

std::map<size_t, std::vector<bool>> read_sets(const Document& tree) {
  std::map<size_t, std::vector<bool>> sets;
  for (size_t i = 0; const Document& node : tree.value("categories_nodes", Document())) {
    std::vector<bool>& codes = sets[node];
    const size_t start = tree.at("categories_segments").at(i);
    const size_t end = start + tree.at("categories_sizes").at(i++).get<size_t>();
    for (size_t at = start; at < end; ++at) {
      const size_t code = tree.at("categories").at(at).get<uint32_t>() % (1U << 24U);
      codes.resize(std::max(codes.size(), code + 1));
      codes[code] = true;
    }
  }
  return sets;
}

/// With the leaves of one `output`, if each has a value for several.
Tree read_tree(const Document& saved, size_t output, double weight, Forest& forest) {
  const size_t width = whole(saved.at("tree_param"), "size_leaf_vector");
  const Document& lefts = saved.at("left_children");
  const Document& rights = saved.at("right_children");
  const Document& conditions = saved.at("split_conditions");
  const auto sets = read_sets(saved);
  Tree tree{.forks = {}, .leaves = {}, .output = output};
  std::vector<size_t> nodes;  // Of the forks. Pruning leaves gaps among the file's numbers.
  const auto add = [&](size_t node) {
    if (lefts.at(node) != -1) {
      nodes.push_back(node);
      return static_cast<int32_t>(nodes.size() - 1);
    }
    const bool has_own_list = saved.contains("leaf_weights");
    const std::string weights_key = has_own_list ? "leaf_weights" : "base_weights";
    const size_t place = has_own_list ? rights.at(node).get<size_t>() : node;
    const Document& value =
        width <= 1 ? conditions.at(node) : saved.at(weights_key).at((place * width) + output);
    tree.leaves.push_back(weight * value.get<float>());
    return -static_cast<int32_t>(tree.leaves.size());
  };
  add(0);
  while (tree.forks.size() < std::min(nodes.size(), lefts.size())) {
    const size_t node = nodes[tree.forks.size()];
    const Document& blank_left = saved.at("default_left").at(node);
    // XGBoost goes left below a float, and right on a set.
    Fork fork{.threshold = std::nextafter(conditions.at(node).get<float>(), -HUGE_VALF),
              .children = {add(lefts.at(node)), add(rights.at(node))},
              .feature = saved.at("split_indices").at(node),
              .blank_goes_left = blank_left == 1 || blank_left == true};
    if (sets.contains(node)) {
      fork = {.children = {fork.children[1], fork.children[0]},
              .feature = fork.feature,
              .set = forest.add_set(sets.at(node)),
              .blank_goes_left = !fork.blank_goes_left};
    }
    tree.forks.push_back(fork);
  }
  return tree;
}

/// Also turns the base scores, which are saved as predictions, into sums.
void read_objective(const std::string& name, Booster& booster) {
  std::vector<double>& base = booster.forest.base;
  if (name == "binary:logistic" || name == "reg:logistic") {
    for (double& score : base) score = std::log(score / (1 - score));
    booster.finish = [](const Tensor& sums) { return sums.sigmoid(); };
    booster.link = name == "binary:logistic" ? std::optional(Link::probability) : std::nullopt;
  } else if (position_of({"count:poisson", "reg:gamma", "reg:tweedie", "survival:cox", "survival:aft"},
                         name)) {
    for (double& score : base) score = std::log(score);
    booster.finish = [](const Tensor& sums) { return sums.exp(); };
  } else if (name == "multi:softprob" || name == "multi:softmax") {
    booster.finish = [](const Tensor& sums) { return sums.softmax(0); };
    booster.link = Link::probability;
  } else if (name == "binary:hinge") {
    booster.finish = [](const Tensor& sums) { return (sums > 0).to(at::kDouble); };
    booster.link = Link::probability;
  } else if (name == "binary:logitraw") {
    booster.link = Link::logit;
  } else if (!position_of({"reg:squarederror", "reg:linear", "reg:squaredlogerror", "reg:pseudohubererror",
                           "reg:absoluteerror", "reg:quantileerror", "reg:expectileerror", "rank:pairwise",
                           "rank:ndcg", "rank:map"},
                          name)) {
    refuse(std::format("the objective '{}'", name));
  }
}

std::vector<double> read_base_scores(const Document& parameters) {
  if (whole(parameters, "num_target") > 1) refuse("several targets");
  std::string text = parameters.at("base_score");
  std::erase_if(text, [](char letter) { return letter == '[' || letter == ']'; });
  std::vector<double> scores;
  for (const auto& word : split(text, ',')) scores.push_back(parse_number(word).value());
  scores.resize(std::clamp<size_t>(whole(parameters, "num_class"), 1, 100'000), scores.at(0));
  return scores;
}

/// Numbers as they are, or text as its bytes and where each level starts.
Names read_levels(const Document& saved) {
  Names levels;
  if (!saved.contains("offsets")) {
    for (const Document& value : saved.at("values")) levels.push_back(value.dump());
    return levels;
  }
  std::string bytes;
  for (const int byte : saved.at("values")) bytes += static_cast<char>(byte);
  const std::vector<size_t> offsets = saved["offsets"];
  for (size_t i = 1; i < offsets.size(); ++i)
    levels.push_back(bytes.substr(offsets[i - 1], offsets[i] - offsets[i - 1]));
  return levels;
}

std::vector<Booster::Feature> read_features(const Document& learner, const Document& model) {
  std::vector<Booster::Feature> features(
      std::min<size_t>(whole(learner.at("learner_model_param"), "num_feature"), 1'000'000));
  for (size_t i = 0; const Document& name : learner.value("feature_names", Document()))
    features.at(i++).name = name;
  for (size_t i = 0; const Document& type : learner.value("feature_types", Document()))
    features.at(i++).is_category = type == "c";
  for (size_t i = 0; const Document& saved : model.value(Document::json_pointer("/cats/enc"), Document())) {
    if (Names levels = read_levels(saved); !levels.empty()) features.at(i).levels = std::move(levels);
    ++i;
  }
  return features;
}

}  // namespace

Booster read_xgboost(std::string bytes) {
  const Document document = parse(std::move(bytes));
  const Document& learner = document.at("learner");
  const Document& outer = learner.at("gradient_booster");
  if (outer.at("name") == "gblinear") refuse("a linear booster");
  const Document& model = (outer.contains("gbtree") ? outer["gbtree"] : outer).at("model");
  const Document weights =
      (outer.contains("weight_drop") ? outer : model).value("weight_drop", Document::array());

  Booster booster;
  booster.is_xgboost = true;
  booster.features = read_features(learner, model);
  Forest& forest = booster.forest;
  forest.features = booster.features.size();
  forest.base = read_base_scores(learner.at("learner_model_param"));
  read_objective(learner.at("objective").at("name"), booster);
  for (size_t i = 0; const Document& saved : model.at("trees")) {
    const double weight = weights.empty() ? 1 : weights.at(i).get<double>();
    const size_t first = model.at("tree_info").at(i++);
    const size_t width =
        std::clamp<size_t>(whole(saved.at("tree_param"), "size_leaf_vector"), 1, forest.base.size());
    for (size_t output = first; output < first + width; ++output)
      forest.trees.push_back(read_tree(saved, output, weight, forest));
  }
  forest.validate();

  // Its scikit-learn classes predict with the best round, and a plain Booster with the last.
  const Document attributes = learner.value("attributes", Document::object());
  const size_t per_round =
      forest.base.size() * std::max<size_t>(1, whole(model.at("gbtree_model_param"), "num_parallel_tree"));
  const size_t best = (whole(attributes, "best_iteration") + 1) * per_round;
  if (attributes.contains("best_iteration") && best < forest.trees.size()) booster.best_trees = best;
  booster.predicts_with_best = attributes.contains("scikit_learn");
  return booster;
}

}  // namespace icc
