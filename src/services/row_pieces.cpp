#include "services/row_pieces.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "graph/block_of.hpp"

namespace icc {
namespace {

/// A graph that the user left possible. Mended ones would ask for columns that the user's does not.
struct Possibility {
  Ensemble flows;
  double weight = 1;
};

std::vector<Possibility> possibilities(const Session& session) {
  std::vector<Possibility> all{{session.flows}};
  for (const auto& [flow, weight] : session.run->alternatives) {
    if (weight == 0) continue;
    all.front().weight -= weight;
    all.push_back({flow.members(), weight});
  }
  return all;
}

/// A block takes the place of its members, and a one-hot set has all its columns' part.
Names players_among(const Run& run, const Names& variables) {
  Names players;
  for (const auto& name : variables) {
    const std::string player = player_of(run.flow.blocks, name);
    if (one_hot_set_of(run, name).empty() && !position_of(players, player)) players.push_back(player);
  }
  return players;
}

/// Just the rows' variables that bear on the prediction under one graph.
Dataset relevant(const Dataset& rows, const Predictor& predictor, const Ensemble& flows) {
  const Dag& graph = flows.front()->graph();
  return rows.select(graph.names(graph.with_ancestors(graph.indices(predictor.inputs()))));
}

/// With the `players` in that order, and 0 for any that it lacks.
RowExplanations arranged(RowExplanations found, const Names& players) {
  Nodes places;
  for (const auto& name : players)
    places.push_back(position_of(found.players, name).value_or(std::ssize(found.players)));
  for (Tensor* by_player : {&found.contributions, &found.errors, &found.margins, &found.impossible})
    *by_player = at::constant_pad_nd(*by_player, {0, 0, 0, 1}).index_select(-2, index_tensor(places));
  found.players = players;
  return found;
}

/// Puts a `part` in its place among all the `rows`, which are the last dimension.
void place(Tensor& all, const Tensor& part, int64_t start, int64_t rows) {
  std::vector<int64_t> shape = part.sizes().vec();
  shape.back() = rows;
  if (!all.defined()) all = part.new_empty(shape);
  all.narrow(-1, start, part.size(-1)).copy_(part);
}

class Explainer {
 public:
  Explainer(const Session& session, std::vector<Possibility> graphs, ExplainedRows& result)
      : session_(&session), graphs_(std::move(graphs)), result_(&result), context_(session.context.part()) {}

  void add_contributions(Aggregate aggregate, const Dataset& rows, int64_t start) const {
    const Names players = players_among(*session_->run, names_of(rows.variables));
    const int64_t walks = result_->options.walks.value_or(
        static_cast<int64_t>(std::bit_floor(std::clamp<size_t>(12'000 / rows.variables.size(), 256, 2048))));
    std::vector<RowExplanations> all;
    for (const auto& [flows, weight] : graphs_) {
      const RowOptions options{aggregate, all.empty() ? walks : walks / 4,
                               session_->seed(name_of(aggregate))};
      all.push_back(arranged(
          explain_rows(session_->output, flows, relevant(rows, session_->output, flows), options, context_),
          players));
    }
    RowExplanations& whole = result_->contributions[aggregate];
    whole.players = players;
    whole.walks = all.front().walks;
    whole.mean = weighted(all, &RowExplanations::mean).sum(0);
    keep(whole.predictions, weighted(all, &RowExplanations::predictions).sum(0), start);
    keep(whole.contributions, weighted(all, &RowExplanations::contributions).sum(0), start);
    const Tensor errors = weighted(all, &RowExplanations::errors).square().sum(0).sqrt();
    keep(whole.errors, errors, start);
    keep(whole.margins, all.front().margins.maximum(2 * errors), start);
    keep(whole.impossible, all.front().impossible, start);
    if (all.size() > 1)
      keep_extremes(result_->ranges[aggregate], stacked(all, &RowExplanations::contributions), start);
  }

  void add_oddities(const Dataset& rows, int64_t start) const {
    const Ensemble& flows = graphs_.front().flows;
    const Dataset own = relevant(rows, session_->output, flows);
    const Tensor chances = at::ones(rows.values.sizes(), at::kDouble);
    Nodes places;
    for (const Variable& variable : own.variables) places.push_back(rows.index(variable.name));
    chances.index_copy_(0, index_tensor(places),
                        tail_probabilities(flows, own, session_->seed("oddities"), context_));
    keep(result_->tail_probabilities, chances, start);
  }

  /// Those of the run's own graph, with the prediction's range over all.
  void add_counterfactuals(const Interventions& held, const Dataset& rows, int64_t start) const {
    std::vector<WhatIf> all;
    std::vector<Tensor> predictions;
    for (const auto& [flows, weight] : graphs_) {
      Interventions own;
      for (const auto& [node, value] : held)
        own[flows.front()->graph().index(session_->run->graph().name(node))] = value;
      all.push_back(what_if(session_->output, flows, relevant(rows, session_->output, flows), own,
                            session_->seed("what if"), context_));
      predictions.push_back(all.back().predictions.values);
    }
    if (session_->output.is_probability()) {
      all.front().predictions.low.clamp_min_(0);
      all.front().predictions.high.clamp_max_(1);
    }
    WhatIf& whole = result_->what_if ? *result_->what_if : result_->what_if.emplace();
    whole.variables = all.front().variables;
    keep(whole.chances, all.front().chances, start);
    for (const auto estimates : {&WhatIf::predictions, &WhatIf::values}) {
      for (const auto part :
           {&RowEstimates::values, &RowEstimates::errors, &RowEstimates::low, &RowEstimates::high})
        keep(whole.*estimates.*part, all.front().*estimates.*part, start);
    }
    if (all.size() > 1) keep_extremes(result_->what_if_range, at::stack(predictions), start);
  }

 private:
  static Tensor stacked(const std::vector<RowExplanations>& all, Tensor RowExplanations::* field) {
    std::vector<Tensor> parts;
    for (const RowExplanations& found : all) parts.push_back(found.*field);
    return at::stack(parts);
  }

  [[nodiscard]] Tensor weighted(const std::vector<RowExplanations>& all,
                                Tensor RowExplanations::* field) const {
    Tensor parts = stacked(all, field);
    for (int64_t i = 0; const Possibility& graph : graphs_) parts[i++].mul_(graph.weight);
    return parts;
  }

  void keep(Tensor& all, const Tensor& part, int64_t start) const {
    place(all, part, start, result_->values.rows());
  }

  void keep_extremes(Extremes& extremes, const Tensor& by_graph, int64_t start) const {
    keep(extremes.low, by_graph.amin(0), start);
    keep(extremes.high, by_graph.amax(0), start);
  }

  const Session* session_;
  std::vector<Possibility> graphs_;
  ExplainedRows* result_;
  Context context_;
};

}  // namespace

Names needed_variables(const Session& session) {
  std::set<std::string> needed;
  for (const Possibility& possibility : possibilities(session)) {
    const Dag& graph = possibility.flows.front()->graph();
    for (const auto& name : graph.names(graph.with_ancestors(graph.indices(session.output.inputs()))))
      needed.insert(name);
  }
  Names names = session.run->graph().names();
  std::erase_if(names, [&](const auto& name) { return !needed.contains(name); });
  return names;
}

void explain_in_pieces(const Session& session, const Dataset& rows, const Interventions& held,
                       ExplainedRows& result) {
  constexpr int64_t piece = 128;
  const Explainer explainer(session, possibilities(session), result);
  for (int64_t start = 0; start < rows.rows(); start += piece) {
    const Dataset some = rows.slice(start, start + piece);
    for (const Aggregate aggregate : chosen(result.options.aggregate))
      explainer.add_contributions(aggregate, some, start);
    explainer.add_oddities(some, start);
    if (!held.empty()) explainer.add_counterfactuals(held, some, start);
    session.context.report(static_cast<double>(start + some.rows()) / static_cast<double>(rows.rows()));
  }
}

}  // namespace icc
