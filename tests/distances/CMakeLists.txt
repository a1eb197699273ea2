brushfire_test(distances_test distances_test.cpp ../engine/graphs.cpp LIBRARIES brushfire_validator)
