# icc::icc is every layer below the command line. It is shared, so a user's build needs only LibTorch.
add_library(icc_library SHARED)
foreach(layer algorithms readers run services report)
  target_sources(icc_library PRIVATE $<TARGET_OBJECTS:icc_${layer}>)
endforeach()
set_target_properties(icc_library PROPERTIES EXPORT_NAME icc OUTPUT_NAME icc LINKER_LANGUAGE CXX
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(icc_library INTERFACE cxx_std_20)
target_include_directories(icc_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:include>)
target_link_libraries(icc_library PUBLIC torch PRIVATE icc_report)
add_library(icc::icc ALIAS icc_library)
add_dependencies(icc icc_library)  # Whoever has built the program can install.

include(CMakePackageConfigHelpers)
write_basic_package_version_file(iccConfigVersion.cmake COMPATIBILITY SameMinorVersion)
file(WRITE ${PROJECT_BINARY_DIR}/iccConfig.cmake [[
include(CMakeFindDependencyMacro)
find_dependency(Torch)
include(${CMAKE_CURRENT_LIST_DIR}/iccTargets.cmake)
]])
install(TARGETS icc)
install(TARGETS icc_library EXPORT iccTargets DESTINATION lib)
install(DIRECTORY include/icc DESTINATION include)
install(DIRECTORY configs data DESTINATION share/icc)
install(EXPORT iccTargets NAMESPACE icc:: DESTINATION lib/cmake/icc)
install(FILES ${PROJECT_BINARY_DIR}/iccConfig.cmake ${PROJECT_BINARY_DIR}/iccConfigVersion.cmake
        DESTINATION lib/cmake/icc)
