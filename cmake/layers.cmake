# brushfire_layer(NAME SOURCES...) makes the library brushfire_NAME from the current folder.
# The folder's headers appear as <brushfire/FOLDER/...> only to targets that link it, so an include
# that goes against the layering does not compile.
function(brushfire_layer name)
  get_filename_component(folder "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
  set(include_root "${PROJECT_BINARY_DIR}/include/${folder}")
  file(MAKE_DIRECTORY "${include_root}/brushfire")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${include_root}/brushfire/${folder}" SYMBOLIC)
  add_library(brushfire_${name} STATIC ${ARGN})
  target_include_directories(brushfire_${name} PUBLIC "$<BUILD_INTERFACE:${include_root}>")
  target_compile_features(brushfire_${name} PUBLIC cxx_std_20)
  cmake_language(EVAL CODE "cmake_language(DEFER CALL brushfire_keep_kernels_apart brushfire_${name})")
endfunction()

# From version 3.31, CMake's unity builds would join .cu files too, whose local names may clash.
function(brushfire_keep_kernels_apart target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cu$")
  set_property(SOURCE ${sources} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# brushfire_sources_for_both_backends(TARGET SOURCES...) adds sources that give functors to the engine. They are
# plain C++, and compiling them with nvcc is what gives them the GPU backend.
# Under BRUSHFIRE_UNITY the sources of one call are compiled as one, since nvcc takes seconds over the headers.
function(brushfire_sources_for_both_backends target)
  set(sources ${ARGN})
  if(BRUSHFIRE_UNITY AND ARGC GREATER 2)
    list(TRANSFORM sources REPLACE ".+" "#include \"${CMAKE_CURRENT_SOURCE_DIR}/\\0\"\n" OUTPUT_VARIABLE lines)
    string(CONCAT text ${lines})
    set(sources "${CMAKE_CURRENT_BINARY_DIR}/joined/${ARGV1}")
    file(CONFIGURE OUTPUT "${sources}" CONTENT "${text}" @ONLY)
  endif()
  target_sources(${target} PRIVATE ${sources})
  if(BRUSHFIRE_UNITY)
    set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
  if(BRUSHFIRE_CUDA)
    set_source_files_properties(${sources} PROPERTIES LANGUAGE CUDA)
  endif()
endfunction()
