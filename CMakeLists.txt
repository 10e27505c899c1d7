cmake_minimum_required(VERSION 3.28)
project(icc VERSION 0.1.0 LANGUAGES C CXX)

option(ICC_PROGRAM "Build the icc program and library, which need Arrow and ONNX Runtime" ON)
option(ICC_TESTS "Build the tests and the benchmarks" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_options(-Wall -Wextra -Wshadow -fno-semantic-interposition)
# These let loops with a square root or a comparison vectorise. They change no value.
add_compile_options(-fopenmp-simd -fno-math-errno -fno-trapping-math)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE} base_dir=${PROJECT_SOURCE_DIR}
      sloppiness=pch_defines,time_macros,include_file_mtime,include_file_ctime)
endif()

include(cmake/layers.cmake)

# The algorithms need LibTorch and Boost's headers, and nothing else.
find_package(Torch 2.10 REQUIRED)
find_path(ICC_BOOST_HEADERS boost/math/distributions/students_t.hpp REQUIRED)
icc_layer(algorithms core tensor graph model training structure flow predictor attribution effects change baselines)
target_include_directories(icc_algorithms SYSTEM PRIVATE ${ICC_BOOST_HEADERS})
target_link_libraries(icc_algorithms PUBLIC torch PRIVATE ${CMAKE_DL_LIBS})
target_precompile_headers(icc_algorithms PRIVATE <ATen/ATen.h> <format> <random> <ranges>)
# oneDNN speeds up the CPU's matrix products. The algorithms can do without, as on a bare GPU machine.
find_library(ICC_ONEDNN dnnl)
if(ICC_ONEDNN OR ICC_PROGRAM)
  target_link_libraries(icc_algorithms PRIVATE ${ICC_ONEDNN})
  set_source_files_properties(src/tensor/dense.cpp PROPERTIES COMPILE_DEFINITIONS ICC_ONEDNN)
endif()

if(ICC_PROGRAM)
  find_package(Arrow REQUIRED)
  find_package(Parquet REQUIRED)
  find_package(onnxruntime REQUIRED)
  find_package(OpenSSL REQUIRED)
  find_package(nlohmann_json REQUIRED)
  find_package(CLI11 REQUIRED)
  find_package(spdlog REQUIRED)
  find_library(ICC_ICONV iconv REQUIRED)
  find_library(ICC_LEMON emon REQUIRED)
  find_library(ICC_UTF8PROC utf8proc REQUIRED)

  icc_layer(readers io table graph_file)
  target_link_libraries(icc_readers PUBLIC icc_algorithms nlohmann_json::nlohmann_json
                        PRIVATE Arrow::arrow_shared Parquet::parquet_shared OpenSSL::Crypto ${ICC_ICONV}
                                ${ICC_UTF8PROC})
  target_precompile_headers(icc_readers PRIVATE <filesystem> <format> <nlohmann/json.hpp>)

  icc_layer(run trees loaded run)
  target_link_libraries(icc_run PUBLIC icc_readers PRIVATE onnxruntime::onnxruntime Arrow::arrow_shared)
  target_precompile_headers(icc_run PRIVATE <ATen/ATen.h> <filesystem> <format> <nlohmann/json.hpp>)

  icc_layer(services diagnostics services)
  target_link_libraries(icc_services PUBLIC icc_run PRIVATE ${ICC_LEMON})

  icc_layer(report report)
  target_link_libraries(icc_report PUBLIC icc_services)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/icc/icc.hpp ${PROJECT_BINARY_DIR}/layers/report/icc/icc.hpp SYMBOLIC)

  icc_layer(cli cli)
  target_link_libraries(icc_cli PUBLIC icc_report PRIVATE CLI11::CLI11 spdlog::spdlog)
  set_source_files_properties(src/cli/command_line.cpp PROPERTIES COMPILE_DEFINITIONS
                              ICC_VERSION="${PROJECT_VERSION}")
  foreach(layer services report cli)
    target_precompile_headers(icc_${layer} REUSE_FROM icc_run)
  endforeach()

  add_executable(icc src/main.cpp)
  target_link_libraries(icc PRIVATE icc_cli)
  include(cmake/package.cmake)
endif()

if(ICC_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
