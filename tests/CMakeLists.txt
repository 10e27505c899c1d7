add_library(icc_exact STATIC models/blank_cases.cpp models/cases.cpp models/exact_model.cpp models/random_model.cpp)
target_include_directories(icc_exact PUBLIC .)
target_link_libraries(icc_exact PUBLIC icc_algorithms)
target_precompile_headers(icc_exact REUSE_FROM icc_algorithms)

find_package(GTest REQUIRED)
include(GoogleTest)
icc_glob(sources device)
add_executable(icc_tests ${sources})
target_link_libraries(icc_tests PRIVATE icc_exact GTest::gmock GTest::gtest_main)
target_precompile_headers(icc_tests PRIVATE <ATen/ATen.h> <format> <gmock/gmock.h> <random>)
gtest_discover_tests(icc_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

if(ICC_PROGRAM)
  icc_glob(sources support tensor graph table training structure flow predictor trees loaded attribution effects baselines
           diagnostics run services report cli)
  target_sources(icc_tests PRIVATE ${sources})
  target_link_libraries(icc_tests PRIVATE icc_cli Arrow::arrow_shared)
  target_precompile_headers(icc_tests PRIVATE <nlohmann/json.hpp>)
  # Only this file knows where the checkout is, so the others' objects can be cached across checkouts.
  set_source_files_properties(support/files.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS
                              "ICC_SOURCE=\"${PROJECT_SOURCE_DIR}\";ICC_BINARY=\"${PROJECT_BINARY_DIR}/icc\"")
  add_dependencies(icc_tests icc kill_at_step)

  add_library(kill_at_step MODULE run/preload/kill_at_step.cpp)
  set_target_properties(kill_at_step PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

  add_test(NAME Package.ServesProgramsOutsideTheCheckout
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/install_and_use ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER}
                   "${CMAKE_PREFIX_PATH}")
  set_tests_properties(Package.ServesProgramsOutsideTheCheckout PROPERTIES COST 100)
  foreach(name exports package programs trees)
    add_test(NAME Python.${name} COMMAND ${PROJECT_SOURCE_DIR}/scripts/in-env pytest -q python/tests/test_${name}.py
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(Python.${name} PROPERTIES COST 90 ENVIRONMENT "ICC_ENV=python;ICC_PROGRAM=$<TARGET_FILE:icc>")
  endforeach()
  # So that the linter has commands for the examples.
  add_library(icc_examples OBJECT EXCLUDE_FROM_ALL ../examples/own_predictor/main.cpp ../examples/whole_job/main.cpp)
  target_link_libraries(icc_examples PRIVATE icc::icc)
endif()
