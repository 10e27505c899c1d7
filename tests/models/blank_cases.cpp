#include "models/blank_cases.hpp"

#include "tensor/random.hpp"

namespace icc::exact {
namespace {

/// Blanks in one variable.
auto in(const std::string& name, const std::function<Tensor(const Dataset&)>& chance) {
  return [=](const Dataset& rows, const Tensor& uniforms) {
    Tensor mask = at::zeros_like(uniforms, at::kBool);
    mask[rows.index(name)].copy_(uniforms[0] < chance(rows));
    return mask;
  };
}

}  // namespace

Dataset BlankCase::draw(int64_t rows, Seed seed) const {
  const Dataset whole = draw_rows(complete.model, rows, seed);
  return {whole.variables,
          whole.values.masked_fill(blanks(whole, uniforms(whole.values.sizes(), seed.child("blanks"))), NAN)};
}

const std::map<std::string, BlankCase>& blank_cases() {
  using X = const Columns&;
  using U = const Tensor&;
  using Rows = const Dataset&;
  const Equation fair{"s", {}, [](X, U u) { return coin(at::full_like(u, 0.5), u); }};
  const Equation indicator{"missing(x)", {"s"}, [](X x, U u) { return coin(0.1 + (0.4 * x[0]), u); }};
  const Formula sum({"a", "b"}, [](X x) { return x[0] + x[1]; });
  // In a chain that is nearly exact, a blank has next to no freedom.
  const Case tight{ensemble({linear("a"), linear("b", {{"a", 1}}, 0.1), linear("c", {{"b", 1}}, 0.1),
                             linear("d", {{"c", 1}}, 0.5)}),
                   reads("d"),
                   {{"a", 1 / 1.27}, {"b", 0.01 / 1.27}, {"c", 0.01 / 1.27}, {"d", 0.25 / 1.27}}};
  // With eight parents, hardly a row is complete.
  std::vector<Equation> fan;
  std::map<std::string, double> weights;
  for (const std::string name : {"a", "b", "c", "d", "e", "f", "g", "h"}) {
    fan.push_back(linear(name));
    weights[name] = 0.25;
  }
  fan.push_back(linear("y", weights, 0.5));
  static const std::map<std::string, BlankCase> all{
      {"fan", with_blanks({ensemble(fan), reads("y"), {{"a", 1. / 12}, {"y", 1. / 3}}}, 0)},
      {"by-cause",
       {{ensemble({fair, linear("x", {{"s", 2}})}), reads("x"), {{"s", .5}, {"x", .5}}},
        in("x", [](Rows rows) { return 0.7 * rows.column("s"); })}},
      {"by-effect",
       {{ensemble({linear("a"), linear("b", {{"a", 1}})}), sum, {{"a", .8}, {"b", .2}}},
        in("a", [](Rows rows) { return 0.8 * (rows.column("b") > 0.5); })}},
      {"is-read",
       {{ensemble({fair, linear("x", {{"s", 1}}), indicator}),
         {{"x", "missing(x)"}, [](X x) { return x[0].masked_fill(x[1] == 1, 3); }},
         {{"s", .393}, {"x", .251}, {"missing(x)", .356}},
         {{"s", .310}, {"x", .264}, {"missing(x)", .425}}},
        in("x", [](Rows rows) { return rows.column("missing(x)"); })}},
      {"tight", with_blanks(tight, 0)}};
  return all;
}

BlankCase with_blanks(const Case& complete, uint64_t index) {
  return {complete, [index](const Dataset& rows, const Tensor& uniforms) {
            const Tensor last = rows.values[-1];
            const Tensor is_high = (last > last.median()).to(at::kDouble);
            Tensor mask = uniforms < (index % 2 == 0 ? at::full_like(last, 0.3)
                                                     : 0.3 + (0.4 * (is_high - is_high.mean())));
            if (index % 2 == 1) mask[-1].zero_();
            for (int64_t i = 0; i < mask.size(0); ++i) {
              if (rows.variables[i].is_category()) mask[i].zero_();
            }
            return mask;
          }};
}

}  // namespace icc::exact
