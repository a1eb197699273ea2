# A target of its own, so that the library needs no Boost. Only Boost's headers are used.
find_package(Boost 1.71 CONFIG REQUIRED)
add_library(brushfire_validator STATIC reference.cpp validator.cpp)
target_link_libraries(brushfire_validator PUBLIC brushfire_algorithms PRIVATE Boost::headers OpenMP::OpenMP_CXX)
