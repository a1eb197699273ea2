// Reads any bytes as a route index. The reader and the index must either throw InputError, or give routes
// over the file's own edges.
#include "fuzzing.hpp"

#include <brushfire/algorithms/route_index.hpp>
#include <brushfire/loaders/index_file.hpp>

#include <xxhash.h>

#include <array>
#include <cstring>

namespace brushfire {
namespace {

/// Mends the checksums, by the layout in docs/route-index.md, so that the fuzzer gets past them.
void reseal_index(std::string& file) {
  std::array<std::uint64_t, 8> header{};
  if (file.size() < sizeof header) return;
  std::memcpy(header.data(), file.data(), sizeof header);
  const auto [signature, version_and_flags, vertices, edges, types, first_id, text_bytes, stored] = header;
  std::vector<std::uint64_t> sizes{sizeof header - sizeof stored, 4 * vertices, 4 * edges, 4 * edges};
  if (const auto weights = static_cast<std::uint32_t>(types); weights != 0)
    sizes.push_back((weights % 2 == 0 ? 8 : 4) * edges);
  const std::uint64_t ids = types >> 32;
  if (ids != 0) sizes.push_back(8 * (vertices + (ids == 3 ? 1 : 0)));
  if (ids == 3) sizes.push_back(text_bytes);
  std::uint64_t checksum = 0;
  std::span rest(file);
  for (const std::uint64_t size : sizes) {
    if (size > rest.size() || rest.size() - size < sizeof checksum) return;
    checksum = XXH3_64bits_withSeed(rest.data(), size, checksum);
    std::memcpy(rest.data() + size, &checksum, sizeof checksum);
    rest = rest.subspan(size + sizeof checksum);
  }
}

void query_index(const std::string& path) try {
  const IndexFile file = load_index(path);
  for (Vertex vertex = 0; vertex < file.ids.size(); ++vertex) static_cast<void>(file.ids.spell(vertex));
  const RouteIndex index(PreparedGraph(file.graph, {.backend = Backend::kCpu}), {.order = file.order.span()});
  if (index.vertices() == 0) return;
  const Vertex source = index.vertices() / 2;
  std::vector<double> row(index.vertices());
  distance_table(index, {&source, 1}, kAllVertices, std::span(row));
  const EdgeList edges = list_edges(file.graph);
  for (Vertex target = 0; target < index.vertices(); ++target) {
    require(index.route(source, target).empty() == (row[target] == kUnreached<double>),
            "a route if there is a distance");
    for (const Edge edge : index.edges(source, target)) require(edge < edges.from.size(), "each is an edge");
  }
} catch (const InputError&) {
}

}  // namespace
}  // namespace brushfire

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace brushfire;
  if (size < kOptionBytes) return 0;
  std::string bytes(reinterpret_cast<const char*>(data), size - kOptionBytes);
  if (data[size - 1] < 128) reseal_index(bytes);
  query_index(MemoryFile(bytes).path);
  return 0;
}
