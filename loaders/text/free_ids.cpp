#include <brushfire/loaders/assembly/renumber.hpp>
#include <brushfire/loaders/io/parallel.hpp>
#include <brushfire/loaders/text/readers.hpp>

#include <algorithm>

namespace brushfire::detail {
namespace {

/// Makes each id in a column the index of a matrix's row or column. Returns how many of those there are.
Vertex turn_ids_into_indexes(Vertex* column, std::uint64_t size, const VertexIds& ids) {
  if (size == 0) return 0;
  const auto index_of = [&](Vertex vertex) {
    return static_cast<Vertex>(std::get<std::int64_t>(ids[vertex]) - 1);
  };
  const Vertex count = index_of(*std::max_element(column, column + size)) + 1;
  for_each_range(size, [&](std::size_t begin, std::size_t end) {
    std::transform(column + begin, column + end, column + begin, index_of);
  });
  return count;
}

bool are_indexes(const VertexIds& ids) {
  const VertexIds::Id first = ids[0];
  return std::holds_alternative<std::int64_t>(first) && std::get<std::int64_t>(first) >= 1 &&
         std::get<std::int64_t>(ids[ids.size() - 1]) <= static_cast<std::int64_t>(kMaxVertices);
}

}  // namespace

Matrix number_free_ids(ArcList arcs, IdTable& table, const Remarks& remarks, const LoadOptions& options,
                       Reading& reading) {
  auto [ids, mostly_numbers] = renumber(arcs, table, options.edge_list.text_ids);
  if (const auto& word = remarks[Remark::kOddId]; word && mostly_numbers) {
    reading.warnings.push_back(
        concat("line ", word->line, ": the id ", quote(word->text), " is not a whole number like most ",
               "others, so all ids are read as text; --text-ids says that this is meant"));
  }
  const Vertex vertices = ids.size();
  if (!options.bipartite) return {std::move(arcs), std::move(ids), vertices};
  if (vertices > 0 && !are_indexes(ids)) {
    refuse("--bipartite takes ids for the rows and columns of a matrix, which count from 1, but these are ",
           ids.describe(), ". If the two sides have different ids, --undirected joins them");
  }
  const Vertex rows = turn_ids_into_indexes(arcs.from.data(), arcs.size(), ids);
  const Vertex columns = turn_ids_into_indexes(arcs.to.data(), arcs.size(), ids);
  return {std::move(arcs), VertexIds::counting_from(1, rows), columns};
}

}  // namespace brushfire::detail
