name: icc-cuda
channels: [conda-forge, nodefaults]
dependencies:
  # As in environment.yml, with CUDA's LibTorch and without the linters.
  - cxx-compiler >=1.11,<3
  - cmake >=3.28,<5
  - ninja >=1.11,<2
  - ccache >=4.9,<5
  - libtorch >=2.10,<2.11 cuda129*
  - cuda-version =12.9
  - cuda-nvcc
  - cuda-libraries-dev
  - cuda-nvtx-dev
  - onednn >=3.5,<4 omp*
  - libarrow >=22,<26 *cpu
  - libparquet >=22,<26
  - onnxruntime-cpp >=1.22,<2 *cpu
  - libboost-headers >=1.85,<2
  - cli11 >=2.4,<3
  - nlohmann_json >=3.11,<4
  - lemon >=1.3,<2
  - openssl >=3,<4
  - libutf8proc >=2.8,<3
  - libiconv >=1.17,<2
  - spdlog >=1.14,<2
  - gtest >=1.15,<2
  - gmock >=1.15,<2
