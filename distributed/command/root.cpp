#include "root.hpp"

#include <brushfire/cli/distance_tally.hpp>
#include <brushfire/cli/graph_input.hpp>
#include <brushfire/cli/search.hpp>
#include <brushfire/distributed/detail/part.hpp>
#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/io/parallel.hpp>
#include <brushfire/loaders/table_writer.hpp>
#include <brushfire/loaders/text/number.hpp>
#include <brushfire/loaders/vertex_list.hpp>

#include <sys/resource.h>

#include <algorithm>

namespace brushfire::cli::mpi {
namespace {

using detail::concat;
using detail::mpi::Layout;
using detail::mpi::Starts;

/// Collective: sends each rank's owned items from `begin` up to `end` to rank `to`.
template <class T>
std::vector<T> send_range(const Layout& layout, const T* owned, GlobalVertex begin, GlobalVertex end,
                          std::size_t to) {
  const auto place_of = [&](GlobalVertex vertex) {
    return std::clamp(vertex, layout.first_owned(), layout.first_owned() + layout.owned()) -
           layout.first_owned();
  };
  Starts outgoing(layout.group().size() + 1, place_of(end));
  std::fill_n(outgoing.begin(), to + 1, place_of(begin));
  return layout.group().exchange(owned, outgoing);
}

/// A single process sums blocks of `kRangeItems`, and then the blocks. So a rank hands the start of its range
/// to the one on which that block begins.
template <class T>
Summary summarize_blocks(const Layout& layout, const Array<T>& owned) {
  constexpr std::size_t kBlock = detail::kRangeItems;
  const GlobalVertex first = layout.first_owned();
  const std::size_t head = std::min(owned.size(), (kBlock - first % kBlock) % kBlock);
  const std::vector<T> tail = send_range(layout, owned.data(), first, first + head,
                                         head > 0 ? layout.owner_of(first - first % kBlock) : 0);
  std::vector<DistanceTally<T>> blocks;
  for (std::size_t begin = head; begin < owned.size(); begin += kBlock) {
    std::vector<T> block(owned.begin() + begin, owned.begin() + std::min(begin + kBlock, owned.size()));
    if (begin + kBlock >= owned.size()) block.insert(block.end(), tail.begin(), tail.end());
    blocks.push_back(DistanceTally<T>::of(block));
  }
  return DistanceTally<T>::summary_of(layout.group().template concatenate<DistanceTally<T>>(blocks));
}

void write_id(detail::TableText& text, const distributed::Ids& ids, GlobalVertex vertex) {
  if (const auto* table = std::get_if<VertexIds>(&ids)) return text.id(*table, static_cast<Vertex>(vertex));
  text.number(std::get<std::int64_t>(ids) + static_cast<std::int64_t>(vertex));
}

}  // namespace

std::vector<GlobalVertex> find_vertices(const Arguments& arguments, const std::string& option,
                                        const distributed::LoadedGraph& loaded) {
  const std::uint64_t count = loaded.graph.vertices();
  if (const auto* table = std::get_if<VertexIds>(&loaded.ids);
      table != nullptr || count == 0 || !arguments.has(option)) {
    const auto found =
        cli::find_vertices(arguments, option, table != nullptr ? *table : VertexIds(), loaded.reading.name);
    return {found.begin(), found.end()};
  }
  const std::int64_t first = std::get<std::int64_t>(loaded.ids);
  std::vector<GlobalVertex> vertices;
  for (const std::string& list : arguments.required(option)) {
    for (const std::string& id : split(list, ',')) {
      const auto number = detail::parse_number(id).whole();
      const GlobalVertex vertex =
          static_cast<GlobalVertex>(number.value_or(0)) - static_cast<GlobalVertex>(first);
      if (!number || *number < first || vertex >= count) {
        detail::refuse("the ", option, " ", detail::quote(id), " is not a vertex of ", loaded.reading.name,
                       ", whose ids are from ", first, " to ", distributed::spell(loaded.ids, count - 1));
      }
      vertices.push_back(vertex);
    }
  }
  return vertices;
}

std::vector<GlobalVertex> read_sources(const std::string& path, const distributed::LoadedGraph& loaded) {
  auto& group = loaded.graph.detail().layout.group();
  std::vector<Vertex> listed;
  if (group.rank() == 0) {
    const auto* table = std::get_if<VertexIds>(&loaded.ids);
    const auto count = static_cast<Vertex>(std::min(loaded.graph.vertices(), kMaxVertices));
    const VertexIds ids =
        table != nullptr ? *table : VertexIds::counting_from(std::get<std::int64_t>(loaded.ids), count);
    listed = detail::read_vertex_list(path, ids, loaded.reading.name);
  }
  listed = group.concatenate<Vertex>(listed);
  return {listed.begin(), listed.end()};
}

Vertex Mentions::add(GlobalVertex vertex) {
  if (std::holds_alternative<VertexIds>(ids_)) return static_cast<Vertex>(vertex);
  numbers_.push_back(std::get<std::int64_t>(ids_) + static_cast<std::int64_t>(vertex));
  return static_cast<Vertex>(numbers_.size() - 1);
}

VertexIds Mentions::ids() const {
  const auto* table = std::get_if<VertexIds>(&ids_);
  return table != nullptr ? *table : VertexIds(VertexIds::Signed(std::span(numbers_)));
}

std::string shown_id(const distributed::Ids& ids, GlobalVertex vertex) {
  const auto* table = std::get_if<VertexIds>(&ids);
  return table != nullptr ? cli::shown_id(*table, static_cast<Vertex>(vertex))
                          : distributed::spell(ids, vertex);
}

Summary summarize(const distributed::Graph& graph, const Distances& distances) {
  return std::visit([&](const auto& owned) { return summarize_blocks(graph.detail().layout, owned); },
                    distances);
}

void write_paths(OutputFile* file, const distributed::LoadedGraph& loaded, const Distances& distances,
                 std::span<const GlobalVertex> parents, const std::optional<Array<GlobalVertex>>& origins) {
  constexpr std::uint64_t kPieceRows = 1 << 18;
  const Layout& layout = loaded.graph.detail().layout;
  const auto write_piece = [&]<class T>(const Array<T>& owned, GlobalVertex first) {
    const auto fetch = [&](const auto* column) {
      return send_range(layout, column, first, first + kPieceRows, 0);
    };
    const std::vector<T> lengths = fetch(owned.data());
    std::vector<std::vector<GlobalVertex>> columns{fetch(parents.data())};
    if (origins) columns.push_back(fetch(origins->data()));
    if (file == nullptr) return;
    detail::write_table(*file, ',', lengths.size(),
                        [&](std::uint64_t begin, std::uint64_t end, detail::TableText& text) {
                          for (std::uint64_t row = begin; row < end; ++row) {
                            const bool reached = lengths[row] != kUnreached<T>;
                            write_id(text, loaded.ids, first + row);
                            reached ? text.number(lengths[row]) : text.word("inf");
                            for (const auto& column : columns)
                              reached ? write_id(text, loaded.ids, column[row]) : text.word("");
                            text.end_row();
                          }
                        });
  };
  if (file != nullptr) file->write(origins ? "vertex,distance,parent,source\n" : kPathsHeader);
  for (GlobalVertex first = 0; first < layout.vertices(); first += kPieceRows)
    std::visit([&](const auto& owned) { write_piece(owned, first); }, distances);
}

LoadedGraph outline_of(const distributed::LoadedGraph& loaded) {
  const std::uint64_t vertices = loaded.graph.vertices();
  if (vertices > kMaxVertices)
    detail::refuse("--report takes at most ", kMaxVertices, " vertices, and ", loaded.reading.name, " has ",
                   vertices);
  const Array<std::uint32_t> offsets(vertices + 1);
  std::fill(offsets.begin(), offsets.end(), 0);
  const auto* table = std::get_if<VertexIds>(&loaded.ids);
  return {Graph(Array<const std::uint32_t>(offsets), {}),
          table != nullptr
              ? *table
              : VertexIds::counting_from(std::get<std::int64_t>(loaded.ids), static_cast<Vertex>(vertices)),
          loaded.reading, std::nullopt};
}

Distances gather(const distributed::Graph& graph, const Distances& distances) {
  const Layout& layout = graph.detail().layout;
  const auto gather_array = [&]<class T>(const Array<T>& owned) {
    const auto all =
        std::make_shared<std::vector<T>>(send_range(layout, owned.data(), 0, layout.vertices(), 0));
    return Distances(Array<T>(std::span(*all), all));
  };
  return std::visit(gather_array, distances);
}

Setup describe(const distributed::LoadedGraph& loaded, const distributed::Context& context, double load_ms,
               std::uint64_t bytes_exchanged) {
  auto& group = loaded.graph.detail().layout.group();
  const auto slowest = [&](double ms) { return std::ranges::max(group.gather(ms)); };
  const distributed::Placement placement = context.placement();
  Setup setup;
  setup.graph_name = loaded.reading.name;
  setup.vertices = loaded.graph.vertices();
  setup.arcs = loaded.graph.arcs();
  setup.directed = loaded.graph.directed();
  setup.backend = placement.backend;
  setup.device = placement.device;
  setup.backend_reason = placement.backend_reason;
  setup.device_bytes = group.max(placement.device_bytes);
  setup.load_ms = slowest(load_ms);
  setup.upload_ms = slowest(placement.upload_ms);
  setup.prepare_ms = slowest(placement.prepare_ms);
  setup.proof = "no arc shortens a distance, and the parents form a tree of tight arcs";

  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const std::uint64_t ranks = group.size();
  const std::uint64_t memory = group.max(static_cast<std::uint64_t>(usage.ru_maxrss) * 1024);
  const std::uint64_t arcs = group.max(loaded.graph.own_arcs());
  setup.extra_keys = {{"/ranks", ranks},
                      {"/bytes_exchanged", bytes_exchanged},
                      {"/max_rank_bytes", memory},
                      {"/max_rank_arcs", arcs}};
  setup.extra_rows = {{"ranks", concat(ranks, "; the largest has ", arcs, " arcs and ", memory >> 20,
                                       " MiB; ", bytes_exchanged, " bytes exchanged")}};
  return setup;
}

}  // namespace brushfire::cli::mpi
