#include "structure/basis.hpp"

#include <format>

namespace icc {
namespace {

int64_t count_of(const Tensor& maps) { return maps.defined() ? maps.size(0) : 0; }

std::string table_key(const std::string& prefix, size_t table, std::string_view part) {
  return std::format("{}table{}.{}", prefix, table, part);
}

}  // namespace

Tensor affine(const Tensor& maps, const Tensor& parents) {
  return maps.slice(-1, 0, -1).matmul(parents.transpose(0, 1)) + maps.slice(-1, -1);
}

Basis Basis::load(const NamedTensors& tensors, const std::string& prefix) {
  Basis basis{saved_or_none(tensors, prefix + "waves"), saved_or_none(tensors, prefix + "steps")};
  for (size_t i = 0; tensors.contains(table_key(prefix, i, "values")); ++i) {
    LookUp table{to_vector<int64_t>(tensors.at(table_key(prefix, i, "parents"))),
                 {},
                 tensors.at(table_key(prefix, i, "values"))};
    for (const int64_t parent : table.parents)
      table.edges.push_back(tensors.at(table_key(prefix, i, std::format("edges{}", parent))));
    basis.tables.push_back(table);
  }
  return basis;
}

void Basis::save(NamedTensors& tensors, const std::string& prefix) const {
  if (waves.defined()) tensors[prefix + "waves"] = waves;
  if (steps.defined()) tensors[prefix + "steps"] = steps;
  for (size_t i = 0; i < tables.size(); ++i) {
    const auto& [parents, edges, values] = tables[i];
    tensors[table_key(prefix, i, "parents")] = index_tensor(parents).to(at::kDouble);
    tensors[table_key(prefix, i, "values")] = values;
    for (size_t axis = 0; axis < parents.size(); ++axis)
      tensors[table_key(prefix, i, std::format("edges{}", parents[axis]))] = edges[axis];
  }
}

int64_t Basis::size() const { return count_of(waves) + count_of(steps) + std::ssize(tables); }

void Basis::add(const Basis& more) {
  for (const auto& [own, added] : {std::pair{&waves, more.waves}, {&steps, more.steps}}) {
    if (added.defined()) *own = own->defined() ? at::cat({*own, added}) : added;
  }
  tables.insert(tables.end(), more.tables.begin(), more.tables.end());
}

Basis Basis::to(at::Device device) const {
  NamedTensors tensors;
  save(tensors, "");
  for (auto& [name, tensor] : tensors) tensor = tensor.to(device);
  return load(tensors, "");
}

Basis Basis::member(int64_t index) const {
  Basis own = *this;
  for (LookUp& table : own.tables) table.values = table.values.narrow(0, index, 1);
  return own;
}

std::vector<Tensor> Basis::features(const Tensor& parents) const {
  std::vector<Tensor> parts;
  if (waves.defined()) parts.push_back(affine(waves, parents).sin_().to(at::kFloat));
  if (steps.defined()) parts.push_back(affine(steps, parents).sign_().to(at::kFloat).div_(2));
  for (const LookUp& table : tables) {
    Tensor cells;
    for (size_t axis = 0; axis < table.parents.size(); ++axis) {
      const Tensor along = at::bucketize(parents[table.parents[axis]].contiguous(), table.edges[axis]);
      cells = axis == 0 ? along : along.add_(cells, table.edges[axis].numel() + 1);
    }
    parts.push_back(table.values.gather(1, cells).unsqueeze(1));
  }
  return parts;
}

}  // namespace icc
