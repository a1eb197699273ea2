# A project that takes Brushfire by FetchContent, and so by add_subdirectory. from_source.sh builds it.
cmake_minimum_required(VERSION 3.22)
project(parent LANGUAGES CXX)
enable_testing()

include(FetchContent)
# The folders lie as in a checkout only so that ccache can reuse its objects.
FetchContent_Declare(brushfire GIT_REPOSITORY "${BRUSHFIRE_URL}" GIT_TAG main
                     SOURCE_DIR "${PROJECT_BINARY_DIR}/brushfire" BINARY_DIR "${PROJECT_BINARY_DIR}/brushfire/build"
                     PATCH_COMMAND "${CMAKE_COMMAND}" -E make_directory build)
FetchContent_MakeAvailable(brushfire)

add_executable(quickstart ../quickstart.cpp)
target_link_libraries(quickstart PRIVATE brushfire::brushfire)
