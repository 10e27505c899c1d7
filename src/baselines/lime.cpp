#include "icc/baselines/methods.hpp"
#include "tensor/random.hpp"

namespace icc {

Tensor lime(const Subject& subject, int64_t samples) {
  const Dataset& reference = subject.reference();
  const int64_t inputs = subject.inputs();
  const at::Device device = reference.values.device();
  const Seed seed = subject.seed().child("lime");
  const auto [sd, mean] = at::std_mean(reference.values, 1, /*unbiased=*/false, /*keepdim=*/true);
  const Tensor varies = sd > 0;

  // The points do not depend on the row, so one set of predictions serves every row.
  const Tensor scaled = normals({inputs, samples}, seed.child("numbers")).to(device) * varies;
  const Tensor donors =
      (uniforms({inputs, samples}, seed.child("levels")) * reference.rows()).to(device, at::kLong);
  const Tensor points = at::addcmul(mean, scaled, sd);
  std::vector<int64_t> categories;
  for (int64_t input = 0; input < inputs; ++input) {
    if (reference.variables[input].is_category()) categories.push_back(input);
  }
  const Tensor category_rows = index_tensor(categories, device);
  const Tensor levels = reference.values.gather(1, donors).index_select(0, category_rows);
  points.index_copy_(0, category_rows, levels);
  Tensor predictions = subject.predict(points);
  predictions = (predictions - predictions.mean(1, /*keepdim=*/true));
  const Tensor unit = predictions.abs().max().clamp_min(1e-300);
  predictions = (predictions / unit).to(at::kFloat);

  const Tensor with_constant = at::cat({scaled, at::ones_like(scaled.slice(0, 0, 1))}).to(at::kFloat);
  const Tensor ridge =
      at::cat({at::ones({inputs}, at::kDouble), at::zeros({1}, at::kDouble)}).diag().to(device);
  const double width_squared = 0.75 * 0.75 * static_cast<double>(inputs);
  return unit * subject.for_rows(16 * inputs, [&](const Chunk& chunk) {
    const int64_t rows = chunk.values.size(1);
    Tensor own =
        ((chunk.values - mean) / sd).where(varies, 0).index_fill_(0, category_rows, 1).t().to(at::kFloat);
    Tensor regressors = with_constant.expand({rows, -1, -1});
    if (!categories.empty()) {
      const Tensor same = (chunk.values.index_select(0, category_rows).t().unsqueeze(2) - levels)
                              .abs_()
                              .neg_()
                              .add_(1)
                              .relu_();
      regressors = regressors.index_copy(1, category_rows, same.to(at::kFloat));
    }
    const Tensor offsets = regressors.slice(1, 0, inputs) - own.unsqueeze(2);
    const Tensor weighted =
        regressors * offsets.mul(offsets).sum(1, /*keepdim=*/true).div_(-2 * width_squared).exp_();
    const Tensor gram = weighted.bmm(regressors.transpose(1, 2)).to(at::kDouble) + ridge +
                        (1e-30 * (1 - ridge).diag().diag());
    const Tensor moments =
        weighted.bmm(predictions.index_select(0, chunk.outputs).unsqueeze(2)).to(at::kDouble);
    return at::linalg_solve(gram, moments).squeeze(2).t().slice(0, 0, inputs);
  });
}

Tensor pick_rows(const Tensor& lime_weights, int64_t picks) {
  const Tensor sizes = lime_weights.abs().cpu();
  const Tensor leading = std::get<1>(sizes.topk((sizes.size(0) + 3) / 4, 0));
  const Tensor covers = at::zeros_like(sizes).scatter_(0, leading, 1);
  const Tensor importance = sizes.sum(1).sqrt();
  // Of rows that cover alike, the one whose weights agree best with the importances wins.
  const Tensor tie_break = at::cosine_similarity(sizes, importance.square().unsqueeze(1), 0, 1e-300) * 1e-9;
  Tensor uncovered = importance / importance.sum().clamp_min(1e-300);
  std::vector<int64_t> picked;
  do {
    picked.push_back((uncovered.matmul(covers) + tie_break).argmax().item<int64_t>());
    uncovered = uncovered * (1 - covers.select(1, picked.back()));
  } while (std::ssize(picked) < picks && uncovered.matmul(covers).max().item<double>() > 0);
  return index_tensor(picked, lime_weights.device());
}

}  // namespace icc
