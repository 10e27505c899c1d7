cmake_minimum_required(VERSION 3.28)
project(icc VERSION 0.1.0 LANGUAGES C CXX)

option(ICC_PROGRAM "Build the icc program, which needs Arrow and ONNX Runtime" ON)
option(ICC_TESTS "Build the tests and the benchmarks" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_options(-Wall -Wextra -Wshadow)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE} base_dir=${PROJECT_SOURCE_DIR}
      sloppiness=pch_defines,time_macros,include_file_mtime,include_file_ctime)
endif()

function(icc_glob variable)
  list(TRANSFORM ARGN APPEND /*.cpp)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# The algorithms: they need LibTorch and Boost's headers, and nothing else.
find_package(Torch 2.10 REQUIRED)
find_path(ICC_BOOST_HEADERS boost/math/distributions/students_t.hpp REQUIRED)
icc_glob(sources src/core src/tensor src/model src/training src/flow src/predictor src/attribution src/effects
         src/baselines)
add_library(icc_core STATIC ${sources} src/graph/dag.cpp src/graph/order_sampler.cpp src/table/variable.cpp)
add_library(icc::icc ALIAS icc_core)
set_target_properties(icc_core PROPERTIES EXPORT_NAME icc OUTPUT_NAME icc POSITION_INDEPENDENT_CODE ON)
target_compile_features(icc_core PUBLIC cxx_std_20)
target_include_directories(icc_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:include>)
target_include_directories(icc_core SYSTEM PRIVATE ${ICC_BOOST_HEADERS})
target_link_libraries(icc_core PUBLIC torch)
# oneDNN speeds up the CPU's matrix products. The library alone can do without, as on a bare GPU machine.
find_library(ICC_ONEDNN dnnl)
if(ICC_ONEDNN OR ICC_PROGRAM)
  target_link_libraries(icc_core PRIVATE ${ICC_ONEDNN})
  set_source_files_properties(src/tensor/dense.cpp PROPERTIES COMPILE_DEFINITIONS ICC_ONEDNN)
endif()
target_precompile_headers(icc_core PRIVATE <ATen/ATen.h> <format> <random> <ranges>)

if(ICC_PROGRAM)
  find_package(Arrow REQUIRED)
  find_package(Parquet REQUIRED)
  find_package(onnxruntime REQUIRED)
  find_package(OpenSSL REQUIRED)
  find_library(ICC_ICONV iconv REQUIRED)
  find_package(nlohmann_json REQUIRED)
  find_package(CLI11 REQUIRED)
  find_library(ICC_LEMON emon REQUIRED)
  find_library(ICC_UTF8PROC utf8proc REQUIRED)

  # The readers are compiled apart, without LibTorch's headers.
  icc_glob(sources src/io src/graph src/table)
  list(FILTER sources EXCLUDE REGEX "/(dag|order_sampler|variable).cpp")
  add_library(icc_readers STATIC ${sources})
  target_link_libraries(icc_readers PUBLIC icc_core nlohmann_json::nlohmann_json
                        PRIVATE Arrow::arrow_shared Parquet::parquet_shared OpenSSL::Crypto ${ICC_ICONV}
                                ${ICC_UTF8PROC})
  target_precompile_headers(icc_readers PRIVATE <filesystem> <format> <nlohmann/json.hpp>)

  icc_glob(sources src/loaded src/diagnostics src/run src/report src/cli)
  list(FILTER sources EXCLUDE REGEX "/main.cpp")
  add_library(icc_commands STATIC ${sources})
  target_compile_definitions(icc_commands PRIVATE ICC_VERSION="${PROJECT_VERSION}")
  target_link_libraries(icc_commands PUBLIC icc_readers PRIVATE onnxruntime::onnxruntime CLI11::CLI11 ${ICC_LEMON})
  target_precompile_headers(icc_commands PRIVATE <ATen/ATen.h> <filesystem> <format> <nlohmann/json.hpp>)

  add_executable(icc src/cli/main.cpp)
  target_link_libraries(icc PRIVATE icc_commands)
  install(TARGETS icc)
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(iccConfigVersion.cmake COMPATIBILITY SameMinorVersion)
file(WRITE ${PROJECT_BINARY_DIR}/iccConfig.cmake [[
include(CMakeFindDependencyMacro)
find_dependency(Torch)
include(${CMAKE_CURRENT_LIST_DIR}/iccTargets.cmake)
]])
install(TARGETS icc_core EXPORT iccTargets DESTINATION lib)
install(DIRECTORY include/icc DESTINATION include)
install(DIRECTORY configs data DESTINATION share/icc)
install(EXPORT iccTargets NAMESPACE icc:: DESTINATION lib/cmake/icc)
install(FILES ${PROJECT_BINARY_DIR}/iccConfig.cmake ${PROJECT_BINARY_DIR}/iccConfigVersion.cmake
        DESTINATION lib/cmake/icc)

if(ICC_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
