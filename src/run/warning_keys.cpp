#include "run/warning_keys.hpp"

namespace icc::warning {

auto keys(Of<LikelyCode>) {
  return std::tuple{Key{"variable", &LikelyCode::variable}, Key{"value", &LikelyCode::value},
                    Key{"count", &LikelyCode::count}};
}
auto keys(Of<TargetAsNumber>) {
  return std::tuple{Key{"target", &TargetAsNumber::target}, Key{"values", &TargetAsNumber::values}};
}
auto keys(Of<LookalikeLevels>) {
  return std::tuple{Key{"variable", &LookalikeLevels::variable}, Key{"example", &LookalikeLevels::example}};
}
auto keys(Of<Outliers>) {
  return std::tuple{Key{"variable", &Outliers::variable}, Key{"count", &Outliers::count},
                    Key{"example", &Outliers::example}, Key{"low", &Outliers::low},
                    Key{"high", &Outliers::high}};
}
auto keys(Of<RareClass>) {
  return std::tuple{Key{"target", &RareClass::target}, Key{"rows", &RareClass::rows}};
}
auto keys(Of<IdleInputs>) { return std::tuple{Key{"inputs", &IdleInputs::inputs}}; }
auto keys(Of<PastBestRound>) { return std::tuple{}; }
auto keys(Of<MatrixDirection>) {
  return std::tuple{Key{"cause", &MatrixDirection::cause}, Key{"effect", &MatrixDirection::effect}};
}
auto keys(Of<NotIdentified>) {
  return std::tuple{Key{"what", &NotIdentified::what}, Key{"variables", &NotIdentified::variables}};
}
auto keys(Of<UselessPredictor>) {
  return std::tuple{Key{"metric", &UselessPredictor::metric}, Key{"score", &UselessPredictor::score},
                    Key{"constant", &UselessPredictor::constant}, Key{"loaded", &UselessPredictor::loaded}};
}
auto keys(Of<PoorFlow::Misfit>) {
  return std::tuple{Key{"variable", &PoorFlow::Misfit::variable},
                    Key{"distance", &PoorFlow::Misfit::distance}, Key{"floor", &PoorFlow::Misfit::floor}};
}
auto keys(Of<PoorFlow>) { return std::tuple{Key{"misfits", &PoorFlow::misfits}}; }
auto keys(Of<WrongGraph::Link>) {
  return std::tuple{Key{"first", &WrongGraph::Link::first}, Key{"second", &WrongGraph::Link::second},
                    Key{"strength", &WrongGraph::Link::strength}};
}
auto keys(Of<WrongGraph>) { return std::tuple{Key{"links", &WrongGraph::links}}; }
auto keys(Of<Unlearnt::Part>) {
  return std::tuple{Key{"variable", &Unlearnt::Part::variable}, Key{"fraction", &Unlearnt::Part::fraction}};
}
auto keys(Of<Unlearnt>) { return std::tuple{Key{"variables", &Unlearnt::variables}}; }
auto keys(Of<PredictionMisfit>) {
  return std::tuple{Key{"output", &PredictionMisfit::output}, Key{"real_mean", &PredictionMisfit::real_mean},
                    Key{"real_variance", &PredictionMisfit::real_variance},
                    Key{"generated_mean", &PredictionMisfit::generated_mean},
                    Key{"generated_variance", &PredictionMisfit::generated_variance}};
}
auto keys(Of<BudgetSpent>) {
  return std::tuple{Key{"aggregate", &BudgetSpent::aggregate}, Key{"precision", &BudgetSpent::precision},
                    Key{"tolerance", &BudgetSpent::tolerance}};
}
auto keys(Of<ConstantFlows>) {
  return std::tuple{Key{"aggregate", &ConstantFlows::aggregate}, Key{"left_out", &ConstantFlows::left_out},
                    Key{"flows", &ConstantFlows::flows}};
}
auto keys(Of<OutsideRange>) {
  return std::tuple{Key{"variable", &OutsideRange::variable}, Key{"value", &OutsideRange::value},
                    Key{"low", &OutsideRange::low}, Key{"high", &OutsideRange::high}};
}
auto keys(Of<LittleOverlap>) {
  return std::tuple{Key{"variable", &LittleOverlap::variable}, Key{"pairs", &LittleOverlap::pairs}};
}
auto keys(Of<ShiftedCauses>) { return std::tuple{Key{"variables", &ShiftedCauses::variables}}; }
auto keys(Of<ImpossibleRows>) { return std::tuple{Key{"rows", &ImpossibleRows::rows}}; }
auto keys(Of<FilledRows>) { return std::tuple{Key{"rows", &FilledRows::rows}}; }
auto keys(Of<UndefinedUnderNoise>) { return std::tuple{}; }
auto keys(Of<MethodLeftOut>) { return std::tuple{Key{"method", &MethodLeftOut::method}}; }
auto keys(Of<Worded>) {
  return std::tuple{Key{"code", &Worded::code}, Key{"text", &Worded::text},
                    Key{"text_for_anyone", &Worded::text_for_anyone}};
}

}  // namespace icc::warning

namespace icc {
namespace {

/// Tries each kind of warning in turn. The last is `Worded`, which may have any code.
template <size_t Index = 0>
Warning read_warning(const Json& json) {
  using Kind = std::variant_alternative_t<Index, Warning>;
  if constexpr (Index + 1 < std::variant_size_v<Warning>) {
    if (json.contains("text") || json.at("code").get<std::string>() != Kind::code)
      return read_warning<Index + 1>(json);
  }
  return json.get<Kind>();
}

}  // namespace

void write_warnings(Json& json, const Warnings& warnings) {
  json["warnings"] = describe(warnings);
  Json& details = json["warning_details"] = Json::array();
  for (const auto& warning : warnings) {
    details.emplace_back(Json{{"code", code_of(warning)}})
        .update(std::visit([](const auto& it) { return Json(it); }, warning));
  }
}

Warnings read_warnings(const Json& json) {
  Warnings warnings;
  for (const auto& details : json.at("warning_details")) warnings.push_back(read_warning(details));
  return warnings;
}

}  // namespace icc
