#pragma once

#include "icc/tensor/tensor.hpp"
#include "io/file.hpp"

namespace icc {

/// The safetensors format: an 8-byte length, a JSON index, then little-endian data. Floats and doubles only.
void write_safetensors(const Path& path, const NamedTensors& tensors);
NamedTensors read_safetensors(const Path& path, at::Device device);

}  // namespace icc
