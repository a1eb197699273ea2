brushfire_test(engine_test context_test.cpp graphs.cpp schedule_test.cpp traversal_test.cpp
               LIBRARIES brushfire_algorithms brushfire_validator)
