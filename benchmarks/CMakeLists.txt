foreach(name accuracy estimator)
  add_executable(bench_${name} ${name}.cpp)
  target_link_libraries(bench_${name} PRIVATE icc_exact)
  set_target_properties(bench_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endforeach()

# Built here so that it cannot fall behind the headers.
add_executable(own_predictor ../examples/own_predictor/main.cpp)
target_link_libraries(own_predictor PRIVATE icc::icc)
