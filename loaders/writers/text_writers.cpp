#include <brushfire/loaders/assembly/graph_access.hpp>
#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/io/parallel.hpp>
#include <brushfire/loaders/table_writer.hpp>
#include <brushfire/loaders/writers/writers.hpp>

#include <atomic>

namespace brushfire::detail {
namespace {

bool is_weighted(const Graph& graph) { return !std::holds_alternative<std::monostate>(graph.weights()); }

/// A row for each arc, or under `lower_only` for each arc on or below the diagonal.
void write_arcs(const Graph& graph, const VertexIds& ids, bool lower_only, char separator, OutputFile& file,
                const ProgressListener& progress) {
  const bool weighted = is_weighted(graph);
  const auto format = [&](std::uint64_t begin, std::uint64_t end, TableText& text) {
    for_each_arc(graph, begin, end, [&]<class Weight>(Vertex from, Vertex to, Weight weight) {
      if (lower_only && to > from) return;
      text.id(ids, from);
      text.id(ids, to);
      if constexpr (std::is_integral_v<Weight>) {
        if (weighted) text.number(weight);
      } else {
        text.real(weight);
      }
      text.end_row();
    });
  };
  write_table(file, separator, graph.arcs(), format, progress);
}

std::uint64_t count_lower_arcs(const Graph& graph) {
  std::atomic<std::uint64_t> total = 0;
  for_each_range(graph.arcs(), [&](std::size_t begin, std::size_t end) {
    std::uint64_t count = 0;
    for_each_arc(graph, begin, end, [&](Vertex from, Vertex to, auto) { count += to <= from ? 1 : 0; });
    total += count;
  });
  return total;
}

}  // namespace

void write_matrix_market(const Graph& graph, OutputFile& file, const ProgressListener& progress) {
  std::string_view field = "pattern";
  with_weights(graph, [&]<class Weight>(const Array<Weight>&) {
    field = std::is_integral_v<Weight> ? "integer" : "real";
  });
  file.write(concat("%%MatrixMarket matrix coordinate ", field,
                    graph.directed() ? " general\n" : " symmetric\n", graph.vertices(), " ", graph.vertices(),
                    " ", graph.directed() ? graph.arcs() : count_lower_arcs(graph), "\n"));
  write_arcs(graph, VertexIds::counting_from(1, graph.vertices()), !graph.directed(), ' ', file, progress);
}

void write_edge_list(const Graph& graph, const VertexIds& ids, OutputFile& file,
                     const ProgressListener& progress) {
  const std::string extension = extension_of(file.path());
  const char separator = extension == "csv" ? ',' : extension == "tsv" ? '\t' : ' ';
  // Spreadsheets and GAP know no comments, so their files list both directions of an edge.
  const bool marked_symmetric = !graph.directed() && !is_one_of(extension, {"csv", "tsv", "el", "wel"});
  if (marked_symmetric) file.write(is_weighted(graph) ? "% sym weighted\n" : "% sym unweighted\n");
  if (separator != ' ' || ids.are_text()) {
    TableText header(separator);
    header.word("source");
    header.word("target");
    if (is_weighted(graph)) header.word("weight");
    header.end_row();
    file.write(header.view());
  }
  write_arcs(graph, ids, marked_symmetric, separator, file, progress);
}

}  // namespace brushfire::detail
