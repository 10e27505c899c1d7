cmake_minimum_required(VERSION 3.28)
project(package_test LANGUAGES C CXX)
add_subdirectory(../../examples/own_predictor own_predictor)
add_subdirectory(../../examples/whole_job whole_job)
