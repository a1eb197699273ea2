# brushfire_pytest(NAME PYTEST_ARGUMENT...) runs pytest on the package in the build folder.
function(brushfire_pytest name)
  add_test(NAME Python.${name} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
           COMMAND "${Python_EXECUTABLE}" -B -m pytest -q -rs -p no:cacheprovider ${ARGN})
  set_tests_properties(Python.${name} PROPERTIES
    ENVIRONMENT_MODIFICATION "PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python"
    SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped(, [0-9]+ deselected)? in ")
endfunction()

find_package(Python REQUIRED COMPONENTS Interpreter)
brushfire_pytest(Package . -k "not Gpu" --ignore test_scipy_suite.py --ignore test_networkx_suite.py)
brushfire_pytest(NetworkXsOwnTests test_networkx_suite.py -s)
brushfire_pytest(SciPysOwnTests test_scipy_suite.py -k "not Gpu")
brushfire_pytest(Gpu . -k Gpu)
