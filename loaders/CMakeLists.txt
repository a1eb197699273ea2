option(BRUSHFIRE_ARCHIVES "Read compressed files and archives, through libarchive" ON)

brushfire_layer(loaders
  coordinates.cpp format.cpp generate.cpp load.cpp output_file.cpp save.cpp table_writer.cpp vertex_ids.cpp
  vertex_list.cpp
  assembly/arc_list.cpp assembly/assemble.cpp assembly/csr_builder.cpp assembly/id_table.cpp assembly/renumber.cpp
  binary/bfg_layout.cpp binary/bfg_reader.cpp binary/gap_reader.cpp
  io/file.cpp io/input.cpp io/memory.cpp io/message.cpp io/parallel.cpp
  text/cursor.cpp text/dimacs.cpp text/edge_list.cpp text/entry_scan.cpp text/fields.cpp text/free_ids.cpp
  text/matrix_market.cpp text/metis.cpp text/number.cpp text/table_header.cpp text/table_layout.cpp
  text/list_reader.cpp text/table_sample.cpp text/text_reader.cpp
  writers/binary_writers.cpp writers/text_writers.cpp)
target_link_libraries(brushfire_loaders PUBLIC brushfire_graph)
# Position-independent code would otherwise inline no function that has a name outside its file.
target_compile_options(brushfire_loaders PRIVATE -fno-semantic-interposition)

# xxHash is used as a header alone.
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(brushfire_loaders SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")
target_compile_definitions(brushfire_loaders PRIVATE XXH_INLINE_ALL)

if(BRUSHFIRE_ARCHIVES)
  find_package(LibArchive REQUIRED)
  find_package(ZLIB REQUIRED) # for CRC-32
  target_sources(brushfire_loaders PRIVATE io/unpacker.cpp)
  target_link_libraries(brushfire_loaders PRIVATE LibArchive::LibArchive ZLIB::ZLIB)
else()
  target_sources(brushfire_loaders PRIVATE io/no_unpacker.cpp)
endif()
