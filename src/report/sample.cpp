#include <ostream>

#include "report/documents.hpp"
#include "report/sheet.hpp"
#include "tensor/parallel.hpp"

namespace icc {
namespace {

/// `values` holds one row after another.
std::string rows_text(const Variables& variables, const std::vector<double>& values, bool as_json) {
  Names lines;
  for (auto value = values.begin(); value != values.end();) {
    Names cells;
    Json record;
    for (const Variable& variable : variables) {
      if (as_json) record[variable.name] = std::isnan(*value) ? Json() : Json(variable.shown(*value));
      if (!as_json) cells.push_back(variable.spell(*value));
      ++value;
    }
    lines.push_back(as_json ? record.dump() : csv_line(cells));
  }
  return join(lines, as_json ? ",\n" : "");
}

}  // namespace

void write_sample(std::ostream& out, const Sample& sample, SampleFormat format, const Context& context) {
  const bool as_json = format == SampleFormat::json;
  Json document = new_document();
  write_warnings(document, sample.warnings);
  std::string opening = document.dump();
  opening.back() = ',';
  out << (as_json ? opening + "\"rows\":[\n" : csv_line(names_of(sample.variables)));
  constexpr int64_t wave = 16;
  for (int64_t first = 0; first < sample.blocks && out; first += wave) {
    Names texts(std::min(wave, sample.blocks - first));
    parallel_for(std::ssize(texts), context, [&](int64_t i) {
      texts[i] = (as_json && first + i > 0 ? ",\n" : "") +
                 rows_text(sample.variables, to_vector(sample.block(first + i).t()), as_json);
    });
    for (const auto& text : texts) out << text;
  }
  if (as_json) out << "\n]}\n";
}

}  // namespace icc
