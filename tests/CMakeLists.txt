add_library(icc_exact STATIC models/cases.cpp models/exact_model.cpp)
target_include_directories(icc_exact PUBLIC .)
target_link_libraries(icc_exact PUBLIC icc_core)
set_target_properties(icc_exact PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_precompile_headers(icc_exact REUSE_FROM icc_core)

find_package(GTest REQUIRED)
include(GoogleTest)
icc_glob(sources device)
add_executable(icc_tests ${sources})
target_link_libraries(icc_tests PRIVATE icc_exact GTest::gmock GTest::gtest_main)
target_precompile_headers(icc_tests PRIVATE <ATen/ATen.h> <format> <gmock/gmock.h> <random>)
gtest_discover_tests(icc_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

if(ICC_PROGRAM)
  icc_glob(sources support tensor graph table training flow predictor loaded attribution effects baselines
           diagnostics run report cli)
  target_sources(icc_tests PRIVATE ${sources})
  target_link_libraries(icc_tests PRIVATE icc_commands Arrow::arrow_shared)
  target_precompile_headers(icc_tests PRIVATE <nlohmann/json.hpp>)
  # Only this file knows where the checkout is, so the others' objects can be cached across checkouts.
  set_source_files_properties(support/files.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS
                              "ICC_SOURCE=\"${PROJECT_SOURCE_DIR}\";ICC_BINARY=\"${PROJECT_BINARY_DIR}/icc\"")
  add_dependencies(icc_tests icc)
endif()
