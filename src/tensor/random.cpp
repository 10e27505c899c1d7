#include "tensor/random.hpp"

#include <ATen/CPUGeneratorImpl.h>

#include <algorithm>
#include <bit>

namespace icc {
namespace {

constexpr int64_t sobol_bits = 30;
constexpr int64_t sobol_dimensions = 21'201;
constexpr int64_t grid_size = 1L << sobol_bits;

/// Matoušek's scramble: each dimension's digits go through a random triangular matrix, modulo 2.
/// LibTorch's own takes a digit at a time, and five times as long.
Tensor scrambled(const Tensor& directions, const at::Generator& random) {
  const int64_t dimensions = directions.size(0);
  const Tensor places = at::arange(sobol_bits - 1, -1, -1, at::kInt).unsqueeze(1);
  const Tensor mixing =
      at::empty({dimensions, sobol_bits, sobol_bits}, at::kFloat).random_(2, random).tril_();
  mixing.diagonal(0, 1, 2).fill_(1);
  const Tensor digits = directions.to(at::kInt).unsqueeze(1).bitwise_right_shift(places).bitwise_and_(1);
  return mixing.bmm(digits.to(at::kFloat))
      .to(at::kInt)
      .bitwise_and_(1)
      .bitwise_left_shift_(places)
      .sum(1, false, at::kInt);
}

Tensor cell_centres(const Tensor& cells) { return cells.to(at::kDouble).add_(0.5).mul_(1.0 / grid_size); }

}  // namespace

at::Generator generator(Seed seed) { return at::detail::createCPUGenerator(seed.value()); }

Tensor uniforms(at::IntArrayRef shape, Seed seed) {
  return cell_centres(at::randint(grid_size, shape, generator(seed), at::kInt));
}

Tensor normals(at::IntArrayRef shape, Seed seed) { return probit(uniforms(shape, seed)); }

Tensor balanced_normals(at::IntArrayRef shape, Seed seed) {
  const auto members = static_cast<double>(shape[0]);
  Tensor draws = normals(shape, seed);
  return members == 1 ? draws : (draws - draws.mean(0)) * std::sqrt(members / (members - 1));
}

Tensor standardised_normals(at::IntArrayRef shape, Seed seed) {
  const Tensor draws = balanced_normals(shape, seed);
  return draws / draws.std(at::IntArrayRef{0});
}

Tensor permutation(int64_t count, Seed seed) { return at::randperm(count, generator(seed), at::kLong); }

Tensor latin_supercube(const Tensor& net, at::IntArrayRef sizes, Seed seed) {
  const Tensor cells = (net * grid_size).to(at::kInt);
  const Tensor orders =
      uniforms({std::ranges::max(sizes), net.size(1)}, seed).to(net.device()).argsort(/*stable=*/true, 1);
  std::vector<Tensor> parts;
  for (const int64_t size : sizes) {
    const Tensor shifts =
        at::randint(grid_size, {size, 1}, generator(seed.child(parts.size())), at::kInt).to(net.device());
    parts.push_back(cells[std::ssize(parts)].take(orders.slice(0, 0, size)).bitwise_xor_(shifts));
  }
  return cell_centres(at::cat(parts));
}

SobolSequence::SobolSequence(int64_t dimensions, int64_t block_size, Seed seed, at::Device device)
    : block_bits_(std::countr_zero(static_cast<uint64_t>(block_size))),
      padding_(std::max<int64_t>(0, dimensions - sobol_dimensions)),
      seed_(seed) {
  dimensions -= padding_;
  auto random = generator(seed);
  Tensor directions = at::zeros({dimensions, sobol_bits}, at::kLong);
  at::_sobol_engine_initialize_state_(directions, dimensions);
  directions_ = scrambled(directions, random).t().unsqueeze(2).to(device, at::kInt);
  shift_ = at::randint(grid_size, {dimensions, 1}, random, at::kInt).to(device);
}

Tensor SobolSequence::block(int64_t index) const {
  Tensor cells = shift_;
  for (int64_t bit = 0; (index >> bit) != 0; ++bit) {
    if ((index >> bit) % 2 == 1) cells = cells.bitwise_xor(directions_[block_bits_ + bit]);
  }
  for (int64_t bit = 0; bit < block_bits_; ++bit)
    cells = at::cat({cells, cells.bitwise_xor(directions_[bit])}, 1);
  Tensor points = cell_centres(cells);
  if (padding_ == 0) return points;
  return at::cat({points, uniforms({padding_, points.size(1)}, seed_.child(index)).to(points.device())});
}

}  // namespace icc
