option(BRUSHFIRE_ARCHIVES "Read compressed files and archives, through libarchive" ON)
option(BRUSHFIRE_GRAPHML "Read GraphML, through Expat" ON)

set(tables
  table/adjacency_list.cpp table/column_names.cpp table/decimal_marks.cpp table/dense_matrix.cpp
  table/edge_list.cpp table/list_reader.cpp table/matrix_layout.cpp table/preamble.cpp table/suspicions.cpp
  table/table_header.cpp table/table_layout.cpp table/table_sample.cpp table/weight_choice.cpp)
set(formats
  choose_format.cpp foreign_formats.cpp binary/npy_array.cpp binary/npz_reader.cpp
  markup/attributed_edges.cpp markup/gml.cpp markup/gml_tokens.cpp markup/graphml.cpp markup/node_list.cpp
  text/pajek.cpp text/python_dict.cpp text/tntp.cpp)
brushfire_layer(loaders ${tables} ${formats}
  coordinates.cpp format.cpp generate.cpp index_file.cpp load.cpp output_file.cpp save.cpp table_writer.cpp
  vertex_ids.cpp vertex_list.cpp
  assembly/arc_list.cpp assembly/assemble.cpp assembly/csr_builder.cpp assembly/id_table.cpp assembly/renumber.cpp
  binary/bfg_layout.cpp binary/bfg_reader.cpp binary/gap_reader.cpp
  io/file.cpp io/input.cpp io/members.cpp io/memory.cpp io/message.cpp io/parallel.cpp io/utf8.cpp
  table/row_parser.cpp
  text/cursor.cpp text/dimacs.cpp text/entry_scan.cpp text/fields.cpp text/free_ids.cpp text/matrix_market.cpp
  text/metis.cpp text/number.cpp text/text_reader.cpp
  writers/binary_writers.cpp writers/text_writers.cpp)
# Most of the time for these small sources goes into the standard headers, so each set is compiled as one.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set_target_properties(brushfire_loaders PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${tables} PROPERTIES UNITY_GROUP tables)
  set_source_files_properties(${formats} PROPERTIES UNITY_GROUP formats)
  target_compile_options(brushfire_loaders PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endif()
target_link_libraries(brushfire_loaders PUBLIC brushfire_graph)
# Position-independent code would otherwise inline no function that has a name outside its file.
target_compile_options(brushfire_loaders PRIVATE -fno-semantic-interposition)

# xxHash is used as a header alone.
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(brushfire_loaders SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")
target_compile_definitions(brushfire_loaders PRIVATE XXH_INLINE_ALL)

if(BRUSHFIRE_ARCHIVES)
  find_package(LibArchive REQUIRED)
  find_package(ZLIB REQUIRED) # for gzip, whose checksums libarchive ignores
  target_sources(brushfire_loaders PRIVATE io/archive_reader.cpp io/gunzip.cpp io/unpacker.cpp)
  target_link_libraries(brushfire_loaders PRIVATE LibArchive::LibArchive ZLIB::ZLIB)
else()
  target_sources(brushfire_loaders PRIVATE io/no_unpacker.cpp)
endif()

if(BRUSHFIRE_GRAPHML)
  find_package(EXPAT REQUIRED)
  target_sources(brushfire_loaders PRIVATE markup/xml_reader.cpp)
  target_link_libraries(brushfire_loaders PRIVATE EXPAT::EXPAT)
else()
  target_sources(brushfire_loaders PRIVATE markup/no_xml_reader.cpp)
endif()
