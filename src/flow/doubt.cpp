#include "flow/doubt.hpp"

#include "tensor/fused.hpp"
#include "tensor/random.hpp"

namespace icc {
namespace {

Tensor inside(const Tensor& probabilities) { return probabilities.clamp(1e-12, 1 - 1e-12); }

Tensor parents_part(const Doubt& doubt, const Tensor& parents) {
  return doubt.fractions.sqrt() * quick_probit(inside(affine(doubt.hashes, parents).remainder_(1)));
}

}  // namespace

Doubt Doubt::about(double fraction, int64_t members, int64_t noise_width, int64_t parents, Seed seed,
                   at::Device device) {
  return {at::linspace(0, std::min(2 * fraction, 0.95), members, at::kDouble).view({-1, 1, 1}).to(device),
          (normals({members, noise_width, parents + 1}, seed) * 1000).to(device)};
}

std::optional<Doubt> Doubt::load(const NamedTensors& tensors, const std::string& prefix) {
  if (!tensors.contains(prefix + "doubt")) return std::nullopt;
  return Doubt{tensors.at(prefix + "doubt"), tensors.at(prefix + "hashes")};
}

void Doubt::save(NamedTensors& tensors, const std::string& prefix) const {
  tensors[prefix + "doubt"] = fractions;
  tensors[prefix + "hashes"] = hashes;
}

Tensor Doubt::mix(const Tensor& parents, const Tensor& noise) const {
  return inside(
      at::special_ndtr((quick_probit(noise) * (1 - fractions).sqrt()) + parents_part(*this, parents)));
}

Tensor Doubt::unmix(const Tensor& parents, const Tensor& noise) const {
  return inside(
      at::special_ndtr((probit(inside(noise)) - parents_part(*this, parents)) / (1 - fractions).sqrt()));
}

}  // namespace icc
