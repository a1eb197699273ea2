# The build folder's python/ is a whole package: PYTHONPATH=build/python imports it.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# STABLE_ABI takes effect only where that part of Python was asked for, as scripts/wheel does.
nanobind_add_module(brushfire_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN brushfire
                    native/gpu.cpp native/module.cpp)
if(TARGET nanobind-static)
  target_compile_options(nanobind-static PRIVATE -w)
endif()
target_compile_definitions(brushfire_python PRIVATE BRUSHFIRE_VERSION="${PROJECT_VERSION}"
                           BRUSHFIRE_ARCHIVES=$<BOOL:${BRUSHFIRE_ARCHIVES}>)
target_link_libraries(brushfire_python PRIVATE brushfire::brushfire)
# Hides the static CUDA runtime from those of CuPy and PyTorch in the same process.
target_link_options(brushfire_python PRIVATE "LINKER:--exclude-libs,ALL")
if(BRUSHFIRE_CUDA)
  set_source_files_properties(native/gpu.cpp PROPERTIES COMPILE_DEFINITIONS BRUSHFIRE_PYTHON_ON_GPU)
endif()

set(package "${CMAKE_CURRENT_BINARY_DIR}/brushfire")
set_target_properties(brushfire_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY "${package}")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.py)
foreach(source IN LISTS sources)
  get_filename_component(folder "${CMAKE_CURRENT_BINARY_DIR}/${source}" DIRECTORY)
  file(MAKE_DIRECTORY "${folder}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${source}" "${CMAKE_CURRENT_BINARY_DIR}/${source}" SYMBOLIC)
endforeach()

# NetworkX finds its backends in the metadata of installed packages, so the build folder has that too.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/pyproject.toml")
file(READ "${PROJECT_SOURCE_DIR}/pyproject.toml" pyproject)
set(metadata "${CMAKE_CURRENT_BINARY_DIR}/brushfire.dist-info")
file(WRITE "${metadata}/METADATA" "Metadata-Version: 2.1\nName: brushfire\nVersion: ${PROJECT_VERSION}\n")
file(WRITE "${metadata}/entry_points.txt" "")
foreach(group networkx.backends networkx.backend_info)
  string(REGEX MATCH "\"${group}\".\nbrushfire = \"([^\"]+)" _ "${pyproject}")
  file(APPEND "${metadata}/entry_points.txt" "[${group}]\nbrushfire = ${CMAKE_MATCH_1}\n")
endforeach()

install(TARGETS brushfire_python LIBRARY DESTINATION brushfire COMPONENT python EXCLUDE_FROM_ALL)
