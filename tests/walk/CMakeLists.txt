brushfire_test(walk_test walk_test.cpp LIBRARIES brushfire_walk test_graphs)
