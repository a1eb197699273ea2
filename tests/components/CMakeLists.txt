# The walks' tests share this.
add_library(client_test_graphs STATIC ../engine/graphs.cpp)
target_include_directories(client_test_graphs PRIVATE ..)
target_link_libraries(client_test_graphs PUBLIC brushfire_graph)

brushfire_test(components_test components_test.cpp LIBRARIES brushfire_components_validator client_test_graphs)
