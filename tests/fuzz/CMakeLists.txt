# One libFuzzer target for each parser. scripts/fuzz builds and runs them.
foreach(parser mtx edges dimacs metis gap bfg archive)
  add_executable(fuzz_${parser} fuzz_loader.cpp)
  target_compile_definitions(fuzz_${parser} PRIVATE BRUSHFIRE_FUZZ_PARSER="${parser}")
  target_include_directories(fuzz_${parser} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(fuzz_${parser} PRIVATE brushfire_loaders)
  target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer)
endforeach()
