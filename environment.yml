name: icc
channels: [conda-forge, nodefaults]
dependencies:
  # Build
  - cxx-compiler >=1.11,<3
  - cmake >=3.28,<5
  - ninja >=1.11,<2
  - ccache >=4.9,<5
  # Libraries
  - libtorch >=2.10,<2.15 cpu_mkl*
  - onednn >=3.5,<4 omp*
  - libarrow >=22,<26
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
  # Tests
  - gtest >=1.15,<2
  - gmock >=1.15,<2
  - compiler-rt =22
  - jq >=1.7,<2
  # Lint
  - clang =22
  - clang-tools =22
  - shellcheck >=0.10,<1
  - ruff >=0.12,<1
  - mypy >=1.15,<3
  - python >=3.11,<4
