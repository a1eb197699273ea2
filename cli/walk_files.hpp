#pragma once

#include <brushfire/loaders/load.hpp>
#include <brushfire/loaders/table_writer.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>

// The files that hold the walks themselves. Each is written as the walks come.
namespace brushfire::cli {

/// CSV with a row for each step.
class WalkTable {
 public:
  WalkTable(OutputFile& file, const VertexIds& ids);

  void add(std::uint64_t walker, std::uint64_t step, std::span<const Vertex> vertices);
  void finish();

 private:
  OutputFile& file_;
  const VertexIds& ids_;
  detail::TableText text_{','};
};

/// A line of ids for each walk, with spaces between them, as word2vec reads sentences.
class WalkCorpus {
 public:
  /// That format has no quoting, so white space in an id becomes underscores, with a warning. Throws
  /// InputError if two ids would then be the same.
  WalkCorpus(OutputFile& file, const LoadedGraph& loaded);

  void add(std::uint64_t first_step, std::span<const Vertex> vertices);
  void finish();

 private:
  void add_word(Vertex vertex);

  OutputFile& file_;
  const VertexIds& ids_;
  std::unordered_map<Vertex, std::string> respelled_;
  detail::TableText text_{' '};
};

}  // namespace brushfire::cli
