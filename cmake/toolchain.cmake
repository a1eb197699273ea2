# Compilers and their flags. CUDA is on wherever nvcc 12.4 or later is found.
include(CheckLanguage)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()

if(NOT DEFINED BRUSHFIRE_CUDA)
  set(ENV{PATH} "$ENV{PATH}:/usr/local/cuda/bin") # NVIDIA's installers leave it off the path
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    # An older toolkit must not break a build that never asked for CUDA.
    execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --version OUTPUT_VARIABLE nvcc_version)
    if(nvcc_version MATCHES "release ([0-9.]+)" AND CMAKE_MATCH_1 VERSION_GREATER_EQUAL 12.4)
      set(nvcc_found ON)
    else()
      message(WARNING "${CMAKE_CUDA_COMPILER} is no nvcc 12.4 or later, so Brushfire is built without its GPU "
                      "backend. -DBRUSHFIRE_CUDA=ON tries it anyway.")
    endif()
  endif()
endif()
option(BRUSHFIRE_CUDA "Build the GPU backend" ${nvcc_found})
option(BRUSHFIRE_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
find_package(OpenMP REQUIRED COMPONENTS CXX)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow>")
# Clang 19 warns of what libstdc++ 12 calls inside std::stable_sort.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-deprecated-declarations>")
add_compile_options("$<$<CONFIG:>:-O3>") # a parent project with no build type still gets a fast library
if(BRUSHFIRE_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Werror>" "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
endif()

if(BRUSHFIRE_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    include(cmake/cards.cmake)
    brushfire_choose_architectures(CMAKE_CUDA_ARCHITECTURES)
    if(PROJECT_IS_TOP_LEVEL) # so that a later build on a node without cards keeps them
      set(CMAKE_CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}" CACHE STRING "The cards to compile for")
    endif()
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  include(cmake/cuda_standard.cmake)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_STANDARD_REQUIRED ON)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Werror=cross-execution-space-call;-Xcompiler=-Wall>")
endif()
