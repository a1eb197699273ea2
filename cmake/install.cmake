# A relocatable package for find_package(brushfire): every library and header of the layers, and the command.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/brushfire")

# brushfire_libraries_under(RESULT FOLDER) appends the libraries of that folder and those below it.
function(brushfire_libraries_under result folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type MATCHES "_LIBRARY$")
      list(APPEND ${result} ${target})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    brushfire_libraries_under(${result} "${child}")
  endforeach()
  set(${result} "${${result}}" PARENT_SCOPE)
endfunction()

# brushfire_install_layers(SET [FOLDERS ...] [TARGETS ...] [OPTIONS ...]) exports brushfire_NAME as
# brushfire::NAME. OPTIONS go to each install().
# The validators stay behind, since they would make every user need Boost.
function(brushfire_install_layers set)
  cmake_parse_arguments(PARSE_ARGV 1 layers "" "" "FOLDERS;TARGETS;OPTIONS")
  foreach(folder IN LISTS layers_FOLDERS)
    brushfire_libraries_under(layers_TARGETS "${PROJECT_SOURCE_DIR}/${folder}")
    install(DIRECTORY ${folder} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/brushfire" ${layers_OPTIONS}
            FILES_MATCHING PATTERN *.hpp PATTERN *.cuh
            PATTERN validator* EXCLUDE PATTERN command EXCLUDE PATTERN tests EXCLUDE)
  endforeach()
  list(FILTER layers_TARGETS EXCLUDE REGEX validator)
  foreach(target IN LISTS layers_TARGETS)
    string(REGEX REPLACE "^brushfire_" "" name ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  endforeach()
  install(TARGETS ${layers_TARGETS} EXPORT brushfire-${set} ${layers_OPTIONS}
          INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT brushfire-${set} NAMESPACE brushfire:: DESTINATION "${package_folder}" ${layers_OPTIONS})
endfunction()

brushfire_install_layers(core FOLDERS frontier engine algorithms TARGETS brushfire_brushfire)
if(TARGET brushfire_loaders)
  brushfire_install_layers(loaders FOLDERS loaders)
endif()
# What is tied to one MPI is installed only on request: --component mpi.
set(on_request COMPONENT mpi EXCLUDE_FROM_ALL)
if(TARGET brushfire_distributed)
  brushfire_install_layers(distributed FOLDERS distributed OPTIONS ${on_request})
endif()

if(BRUSHFIRE_CUDA)
  # With its own copy of the CUDA runtime, the package links on a machine that has no toolkit.
  get_target_property(cuda_runtime CUDA::cudart_static IMPORTED_LOCATION)
  file(REAL_PATH "${cuda_runtime}" cuda_runtime)
  install(FILES "${cuda_runtime}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/brushfire" RENAME libcudart_static.a)
endif()

configure_package_config_file(cmake/brushfire-config.cmake.in brushfire-config.cmake
                              INSTALL_DESTINATION "${package_folder}")
write_basic_package_version_file(brushfire-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/brushfire-config.cmake" "${PROJECT_BINARY_DIR}/brushfire-config-version.cmake"
              cmake/cuda_standard.cmake
        DESTINATION "${package_folder}")

if(BRUSHFIRE_CLI)
  install(TARGETS brushfire_command)
  install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}")
  install(FILES README.md TYPE DOC)
endif()
if(TARGET brushfire_mpi_command)
  install(TARGETS brushfire_mpi_command ${on_request})
endif()
