#include "run/safetensors.hpp"

#include <bit>
#include <fstream>

#include "io/json.hpp"

namespace icc {
namespace {

static_assert(std::endian::native == std::endian::little);

void write_bytes(std::ofstream& file, const Tensor& tensor) {
  const Tensor bytes = tensor.detach().cpu().contiguous();
  file.write(static_cast<const char*>(bytes.const_data_ptr()), static_cast<std::streamsize>(bytes.nbytes()));
}

Tensor read_bytes(std::ifstream& file, at::IntArrayRef shape, at::ScalarType type) {
  Tensor tensor = at::empty(shape, type);
  file.read(static_cast<char*>(tensor.data_ptr()), static_cast<std::streamsize>(tensor.nbytes()));
  return tensor;
}

}  // namespace

void write_safetensors(const Path& path, const NamedTensors& tensors) {
  nlohmann::json index = nlohmann::json::object();
  size_t offset = 0;
  for (const auto& [name, tensor] : tensors) {
    TORCH_CHECK(tensor.scalar_type() == at::kDouble || tensor.scalar_type() == at::kFloat, name,
                " is not floating point");
    index[name] = {{"dtype", tensor.scalar_type() == at::kDouble ? "F64" : "F32"},
                   {"shape", tensor.sizes().vec()},
                   {"data_offsets", {offset, offset + tensor.nbytes()}}};
    offset += tensor.nbytes();
  }
  std::string header = index.dump();
  header.resize((header.size() + 7) / 8 * 8, ' ');

  std::ofstream file(path, std::ios::binary);
  write_bytes(file, at::scalar_tensor(std::ssize(header), at::kLong));
  file << header;
  for (const auto& [name, tensor] : tensors) write_bytes(file, tensor);
  file.close();
  if (!file) fail_to_write(path);
}

NamedTensors read_safetensors(const Path& path, at::Device device) {
  std::ifstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path, std::ios::binary);
  std::string header(read_bytes(file, {}, at::kLong).item<int64_t>(), '\0');
  file.read(header.data(), std::ssize(header));
  const auto data_start = file.tellg();

  NamedTensors tensors;
  const auto index = nlohmann::json::parse(header);
  for (const auto& [name, entry] : index.items()) {
    file.seekg(data_start + entry.at("data_offsets").at(0).get<std::streamoff>());
    const auto type = entry.at("dtype") == "F64" ? at::kDouble : at::kFloat;
    tensors[name] = read_bytes(file, entry.at("shape").get<std::vector<int64_t>>(), type).to(device);
  }
  return tensors;
}

}  // namespace icc
