# Sets `result` to the CUDA architectures to compile for: those in CUDAARCHS, or else those of this machine's cards.
# A card without machine code has its driver compile PTX at first use, which takes about a minute for one search.
function(brushfire_choose_architectures result)
  if(NOT "$ENV{CUDAARCHS}" STREQUAL "")
    set(${result} "$ENV{CUDAARCHS}" PARENT_SCOPE)
    return()
  endif()

  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE listed RESULT_VARIABLE failed ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+[.][0-9]" capabilities "${listed}")
  if(failed OR NOT capabilities)
    message(STATUS "No card is present, so the kernels get machine code for Hopper and PTX for all others. "
                   "CUDAARCHS names other cards: \"80;90\" is an A100 and an H100")
    set(${result} 75-virtual 90-real PARENT_SCOPE)
    return()
  endif()

  find_program(nvcc NAMES "${CMAKE_CUDA_COMPILER}" "$ENV{CUDACXX}" nvcc PATHS /usr/local/cuda/bin NO_CACHE)
  execute_process(COMMAND "${nvcc}" --list-gpu-code OUTPUT_VARIABLE known ERROR_QUIET)
  set(architectures)
  foreach(capability IN LISTS capabilities)
    string(REPLACE "." "" number "${capability}")
    if(number GREATER_EQUAL 75 AND known MATCHES "sm_${number}\n")
      list(APPEND architectures ${number}-real)
    else() # newer than this toolkit, or too old to be used
      list(APPEND architectures 75-virtual)
    endif()
  endforeach()
  list(REMOVE_DUPLICATES architectures)
  message(STATUS "The kernels are compiled for this machine's cards: ${architectures}")
  set(${result} ${architectures} PARENT_SCOPE)
endfunction()
