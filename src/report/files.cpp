// The files of each result.

#include <format>
#include <iomanip>
#include <sstream>

#include "report/documents.hpp"
#include "report/figures.hpp"
#include "report/row_documents.hpp"
#include "report/sheet.hpp"

namespace icc {
namespace {

std::string distances_csv(const FlowFit& fit) {
  Json records = fit.columns;
  records.insert(records.begin(), Json(fit.joint));
  return render_csv(records);
}

std::string history_csv(const History& history, const Names& inputs) {
  Json epochs = Json::array();
  for (int64_t epoch = 0; epoch < history.validation.size(1); ++epoch) {
    Json record{{"epoch", epoch + 1}, {"validation", history.validation[0][epoch].item<double>()}};
    if (history.shifted.defined()) record["shifted"] = history.shifted[0][epoch].item<double>();
    const auto relevances = to_vector(history.relevances[0][epoch]);
    for (size_t i = 0; i < inputs.size(); ++i) record["relevance"][inputs[i]] = relevances[i];
    epochs.push_back(record);
  }
  return render_csv(epochs);
}

std::string shares_csv(const ByAggregate<IccResult>& shares) {
  Json records = Json::array();
  for (const auto& [aggregate, result] : shares) {
    for (const auto& [kind, list] :
         {std::pair{"feature", &result.variables}, {"group", &result.groups}, {"block", &result.blocks}}) {
      for (const Share& share : *list)
        records.emplace_back(Json{{"aggregate", aggregate}, {"kind", kind}}).update(Json(share));
    }
  }
  return render_csv(records);
}

/// One line for each method, less its curves.
std::string ratings_csv(const std::vector<Rating>& methods) {
  Json records = methods;
  for (auto& record : records) {
    for (const auto* curve : {"pgi", "pgi_stderr", "pgu", "pgu_stderr"}) record.erase(curve);
  }
  return render_csv(records);
}

std::string curves_csv(const std::vector<Rating>& methods) {
  Json records = Json::array();
  for (const auto& [ranking, faithfulness] : methods) {
    for (size_t k = 0; k < faithfulness.pgi.by_k.size(); ++k) {
      const RowMean& pgi = faithfulness.pgi.by_k[k];
      const RowMean& pgu = faithfulness.pgu.by_k[k];
      records.push_back({{"method", ranking.method},
                         {"k", k + 1},
                         {"pgi", pgi.value},
                         {"pgi_stderr", pgi.standard_error},
                         {"pgu", pgu.value},
                         {"pgu_stderr", pgu.standard_error}});
    }
  }
  return render_csv(records);
}

std::string attributions_csv(const Comparison& comparison) {
  Names header{"method", "test_row"};
  header.insert(header.end(), comparison.inputs.begin(), comparison.inputs.end());
  std::string lines = csv_line(header);
  for (const auto& [method, attributions] : comparison.by_row) {
    const auto values = to_vector(attributions.t());
    for (int64_t row = 0; row < attributions.size(1); ++row) {
      lines += std::format("{},{}", name_of(method), row + 1);
      for (int64_t input = 0; input < attributions.size(0); ++input)
        lines += std::format(",{:.7g}", values[(row * attributions.size(0)) + input]);
      lines += '\n';
    }
  }
  return lines;
}

std::string trials_csv(const TrialResults& results) {
  Json records = Json::array();
  for (const auto& [name, arm] :
       {std::pair{"plain", &results.trials.plain}, {"guided", &results.trials.guided}}) {
    for (int64_t i = 0; i < results.count; ++i) {
      records.push_back({{"trial", i + 1},
                         {"network", name},
                         {"validation", arm->validation[i].item<double>()},
                         {"shifted", arm->shifted[i].item<double>()},
                         {"failed", arm->failed[i].item<bool>()}});
    }
  }
  return render_csv(records);
}

Files with_figures(Files files, const std::string& folder, const Figures& figures) {
  for (const auto& [name, figure] : figures) files[std::format("{}{}.svg", folder, name)] = figure.render();
  return files;
}

Files files_of(const Fit& fit) {
  Files files{{"train.json", to_text(document_of(fit))},
              {"wasserstein.csv", distances_csv(fit.diagnosis.flow.distances)}};
  if (fit.history) files["history.csv"] = history_csv(*fit.history, fit.run.model->inputs());
  return files;
}

Files files_of(const Explanation& explanation) {
  Files files{{"explain.json", to_text(document_of(explanation))},
              {"explain.csv", shares_csv(explanation.shares)}};
  if (explanation.faithfulness) files["faithfulness.csv"] = ratings_csv(explanation.faithfulness->methods);
  return files;
}

Contents contents_for(const ExplainedRows& rows) {
  return {{"explain-rows.json", [&](std::ostream& out) { write_rows_json(out, rows); }},
          {"explain-rows.csv", [&](std::ostream& out) { write_rows_csv(out, rows); }},
          {"reasons.csv", [&](std::ostream& out) { write_reasons_csv(out, rows); }},
          {"waterfalls.svg", [&](std::ostream& out) { out << waterfalls_figure(rows).render(); }},
          {std::string(row_summary_name) + ".json",
           [&](std::ostream& out) { out << to_text(document_of(rows.summary())); }}};
}

Files files_of(const Effects& effects) {
  return {{"effects.json", to_text(document_of(effects))},
          {"effects.csv", render_csv(effects.moves)},
          {"effects-curves.csv", render_csv(effects.curves)}};
}

Files files_of(const Gaps& gaps) {
  Json records = Json::array();
  for (const Gap& gap : gaps.gaps) {
    const Json whole = gap;
    const auto add = [&](const std::string& part, const Json& estimate) {
      Json& record = records.emplace_back(Json{{"feature", gaps.feature}});
      for (const auto* key : {"from", "to", "class", "rows"}) {
        if (whole.contains(key)) record[key] = whole[key];
      }
      record.update({{"part", part}, {"name", ""}});
      record.update(estimate);
    };
    for (const auto* part : {"observed", "direct", "indirect", "confounded", "ratio"}) {
      if (whole.contains(part)) add(part, whole[part]);
    }
    for (const NamedEstimate& mediator : gap.via) add("via", mediator);
  }
  return {{"gap.json", to_text(document_of(gaps))}, {"gap.csv", render_csv(records)}};
}

Files files_of(const Diff& diff) {
  Json records = Json::array();
  const auto add = [&](const std::string& part, const Json& estimate) {
    records.emplace_back(Json{{"part", part}, {"name", ""}}).update(estimate);
  };
  add("change", ShareChange{{diff.change, ""}, diff.old_mean, diff.new_mean});
  add("model", diff.model);
  for (const NamedEstimate& mechanism : diff.mechanisms) add("mechanism", mechanism);
  for (const ShareChange& share : diff.shares) add("share", share);
  return {{"diff.json", to_text(document_of(diff))}, {"diff.csv", render_csv(records)}};
}

Files files_of(const Check& check) {
  return {{"check.json", to_text(document_of(check))},
          {"check.csv", distances_csv(check.diagnosis.flow.distances)}};
}

Files files_of(const Comparison& comparison) {
  return {{"compare.json", to_text(document_of(comparison))},
          {"compare.csv", ratings_csv(comparison.methods)},
          {"compare-curves.csv", curves_csv(comparison.methods)},
          {"compare-rows.csv", attributions_csv(comparison)}};
}

Files files_of(const Review& review) {
  const Figures figures = report_figures(review);
  return with_figures({{"report.html", page_with(figures, review)}}, "figures/", figures);
}

Files files_of(const TrialResults& results) {
  return with_figures({{"trials.json", to_text(document_of(results))}, {"trials.csv", trials_csv(results)}},
                      "", trial_figures(results.trials, results.inputs, results.metric));
}

template <typename Small>
Contents contents_for(const Small& result) {
  Contents contents;
  for (const auto& [name, text] : files_of(result))
    contents[name] = [text](std::ostream& out) { out << text; };
  return contents;
}

}  // namespace

std::string render_dot(const GraphFile& graph) {
  std::ostringstream text;
  text << "digraph {\n";
  for (const auto& node : graph.nodes) text << "  " << std::quoted(node) << '\n';
  for (const auto& [links, ends] : {std::pair{&graph.edges, ""},
                                    {&graph.undirected, " [dir=none]"},
                                    {&graph.confounded, " [dir=both]"}}) {
    for (const Edge& edge : *links)
      text << "  " << std::quoted(edge.cause) << " -> " << std::quoted(edge.effect) << ends << '\n';
  }
  return text.str() + "}\n";
}

Contents contents_of(const Result& result) {
  return std::visit([](const auto& held) { return contents_for(held); }, result);
}

Files render_files(const Result& result) {
  Files files;
  for (const auto& [name, write] : contents_of(result)) {
    std::ostringstream text;
    write(text);
    files[name] = text.str();
  }
  return files;
}

}  // namespace icc
