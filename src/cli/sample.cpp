#include <iostream>

#include "icc/cli/analyses.hpp"
#include "icc/cli/commands.hpp"
#include "icc/report/documents.hpp"
#include "icc/tensor/parallel.hpp"

namespace icc {
namespace {

using Type = Option::Type;

/// `values` holds one row after another.
std::string rows_text(const Variables& variables, const std::vector<double>& values, bool as_json) {
  Names lines;
  for (size_t start = 0; start < values.size(); start += variables.size()) {
    Names cells;
    Json record;
    for (size_t i = 0; i < variables.size(); ++i) {
      if (as_json) record[variables[i].name] = value_json(variables[i], values[start + i]);
      if (!as_json) cells.push_back(variables[i].spell(values[start + i]));
    }
    lines.push_back(as_json ? record.dump() : csv_line(cells));
  }
  return join(lines, as_json ? ",\n" : "");
}

void sample(const Settings& settings) {
  const Session session(settings);
  const Dag& graph = session.run.graph();
  const Variables variables = session.run.data.slice(0, 0).select(graph.names()).variables;
  Warnings warnings = session.run.warnings;
  Interventions held;
  for (const Json asked = settings.get<Json>("do"); const auto& [name, value] : asked.items()) {
    const int64_t node = graph.index(name);
    held[node] = variables[node].parse(as_word(value));
    warn_if_outside(session.run.data, graph.name(node), held[node], warnings);
  }

  const bool as_json = settings["json"];
  std::string opening = new_document(warnings).dump();
  opening.back() = ',';
  std::cout << (as_json ? opening + "\"rows\":[\n" : csv_line(graph.names()));
  // Rows are written a wave of blocks at a time, so any number fits in memory.
  constexpr int64_t wave = 16;
  const int64_t block = std::max<int64_t>(256, (1 << 17) / graph.size());
  const int64_t rows = settings["n"];
  for (int64_t first = 0; first < rows && std::cout; first += wave * block) {
    Names texts(std::min(wave, (rows - first + block - 1) / block));
    parallel_for(std::ssize(texts), session.threads(), [&](int64_t i) {
      const int64_t start = first + (i * block);
      const Tensor values = sample_rows(session.flows, std::min(block, rows - start),
                                        session.seed("sample").child(start), session.device(), held);
      texts[i] = (as_json && start > 0 ? ",\n" : "") + rows_text(variables, to_vector(values.t()), as_json);
    });
    for (const auto& text : texts) std::cout << text;
  }
  if (as_json) std::cout << "\n]}\n";
  log_warnings(warnings);
}

}  // namespace

Command sample_command() {
  const Options own{{"n", Type::integer, "The number of rows", 1000, {}, 1, 1e12},
                    {"do", Type::map, "Hold a variable at a value, whatever its causes"}};
  return {"sample", "Write rows from the flow as CSV", own + run_options(), sample};
}

}  // namespace icc
