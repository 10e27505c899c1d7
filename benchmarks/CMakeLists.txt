foreach(name accuracy blanks estimator random_models small_groups)
  add_executable(bench_${name} ${name}.cpp)
  target_link_libraries(bench_${name} PRIVATE icc_exact)
endforeach()
