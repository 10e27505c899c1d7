package:
  name: icc
  version: 0.1.0

source:
  git: ${{ env.get("ICC_GIT_URL") }}

build:
  script:
    - cmake $CMAKE_ARGS -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DICC_TESTS=OFF
      -DCMAKE_PREFIX_PATH=$PREFIX -DCMAKE_INSTALL_PREFIX=$PREFIX
    - cmake --build build --parallel $CPU_COUNT --target install

requirements:
  build:
    - cxx-compiler >=1.11,<3
    - cmake >=3.28,<5
    - ninja
  host:
    - libtorch >=2.10,<2.15 cpu_mkl*
    - onednn >=3.5,<4 omp*
    - libarrow >=22,<26
    - libparquet >=22,<26
    - onnxruntime-cpp >=1.22,<2 *cpu
    - libboost-headers >=1.85,<2
    - cli11 >=2.4,<3
    - nlohmann_json >=3.11,<4
    - lemon >=1.3,<2
    - libiconv
    - spdlog >=1.14,<2
    - openssl >=3,<4
    - libutf8proc >=2.8,<3
  run:
    - libtorch * cpu_mkl*
    - onednn * omp*
    - libgcc
    - libstdcxx

tests:
  - script:
      - icc train --config $PREFIX/share/icc/configs/asia.json
      - icc explain

about:
  summary: How much of a model's variance each feature causes by itself
  license: MIT
  license_file: LICENSE
