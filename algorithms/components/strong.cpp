// Strong components, in the steps of Slota, Rajamanickam and Madduri's Multistep. What a busy pivot reaches
// both forwards and backwards is its component, in most graphs a giant one. A vertex with no arc from the
// rest, or none to it, is a component alone, and peeling those exposes more. Tarjan's search takes what is
// left, so the work stays linear on any graph.
#include <brushfire/algorithms/bfs.hpp>
#include <brushfire/algorithms/components/methods.hpp>
#include <brushfire/algorithms/detail/peeling.hpp>
#include <brushfire/engine/detail/tarjan.hpp>
#include <brushfire/engine/execute.hpp>

#include <algorithm>
#include <functional>
#include <utility>

namespace brushfire::detail {
namespace {

/// Tarjan's search takes this many vertices and arcs in the time that a parallel step needs to start.
constexpr std::uint64_t kSerialSize = 1 << 14;
/// Few workers save little beside it on a graph that fits the caches, and nothing by peeling, with its
/// atomics.
constexpr unsigned kManyWorkers = 32;
constexpr std::uint64_t kCachedSize = 1 << 22;
/// It takes this many in the time of one level of a search, so a deeper search is given up.
constexpr std::uint64_t kSizePerLevel = 2048;

struct NameItself {
  Vertex* labels;
  BRUSHFIRE_HD void operator()(Vertex vertex) const { labels[vertex] = vertex; }
};

struct PassesThrough {
  Adjacency out, in;
  BRUSHFIRE_HD bool operator()(Vertex vertex) const {
    return out.degree(vertex) > 0 && in.degree(vertex) > 0;
  }
};

struct SizeOfRow {
  Adjacency out;
  BRUSHFIRE_HD std::uint64_t operator()(Vertex vertex) const { return 1 + std::uint64_t{out.degree(vertex)}; }
};

/// The lesser of a vertex's degrees, above its id.
struct RankAsPivot {
  Adjacency out, in;
  BRUSHFIRE_HD std::uint64_t operator()(Vertex vertex) const {
    return std::uint64_t{std::min(out.degree(vertex), in.degree(vertex))} << 32 | vertex;
  }
};

struct ReachedBothWays {
  LabelView forwards, backwards;
  bool wanted;
  BRUSHFIRE_HD bool operator()(Vertex vertex) const {
    return (forwards.reached(vertex) && backwards.reached(vertex)) == wanted;
  }
};

struct Name {
  Vertex* labels;
  Vertex name;
  BRUSHFIRE_HD void operator()(Vertex vertex) const { labels[vertex] = name; }
};

struct CopyNames {
  Frontier::View vertices;
  const Vertex* names;
  Vertex* labels;
  BRUSHFIRE_HD void operator()(std::uint64_t i) const { labels[vertices[i]] = names[i]; }
};

/// Names the pivot's component and takes it out of `rest`, unless a search goes deeper than `depth`.
void split_off(Context& context, Vertex pivot, std::int64_t depth, Frontier& rest, Vertex* labels) {
  const Traversal forwards = bfs(context, pivot, {.max_distance = depth}).traversal();
  if (forwards.holds(depth)) return;
  const Traversal backwards = bfs(context.reversed(), pivot, {.max_distance = depth}).traversal();
  if (backwards.holds(depth)) return;
  const Frontier component = filter(context, rest, ReachedBothWays{forwards.view(), backwards.view(), true});
  for_each(context, component,
           Name{labels, reduce(context, component, kNoVertex, std::identity{}, Minimum{})});
  rest = filter(context, rest, ReachedBothWays{forwards.view(), backwards.view(), false});
}

void finish_serially(Context& context, const Frontier& rest, Vertex* labels) {
  const Rows rows = rows_of(context.graph().graph());
  std::vector<Vertex> members = rest.download(context);
  const Array<Vertex> names(context.graph().vertices());
  Tarjan tarjan(context.graph().vertices(), members);
  const auto arcs_of = [&](Vertex vertex) {
    return std::span(rows.targets + rows.offset(vertex), rows.row(vertex).count);
  };
  for (Vertex& member : members) {
    tarjan.search(member, arcs_of, [&](std::span<const Vertex> component) {
      const Vertex smallest = std::ranges::min(component);
      for (const Vertex vertex : component) names[vertex] = smallest;
    });
    member = names[member];
  }
  for_each(context, rest.size(), CopyNames{rest.view(), context.upload(members).data(), labels});
}

struct Nominate {
  Giant giant;
  Vertex vertex;

  BRUSHFIRE_HD void operator()(std::uint64_t /*only*/) const { giant.nominate(vertex, 1); }
};

}  // namespace

void label_strong_components(Context& context, Vertex* labels, Giant giant) {
  const Adjacency out = context.graph().adjacency();
  const Adjacency in = context.reversed().graph().adjacency();
  for_each(context, Frontier::all(context), NameItself{labels});
  Frontier rest = filter(context, Frontier::all(context), PassesThrough{out, in});
  const auto size_of_rest = [&] { return reduce(context, rest, std::uint64_t{0}, SizeOfRow{out}); };

  const bool many_workers = context.detail().workers() >= kManyWorkers;
  Vertex first_pivot = kNoVertex;
  // Steps go on while each takes a good part of what is left, and the last was not too deep to search.
  for (std::uint64_t size = size_of_rest(), before = 2 * size;
       size > (many_workers ? kSerialSize : kCachedSize) && size < before - before / 4;) {
    const auto pivot =
        static_cast<Vertex>(reduce(context, rest, std::uint64_t{0}, RankAsPivot{out, in}, Maximum{}));
    if (first_pivot == kNoVertex) first_pivot = pivot;
    const Vertex unsplit = rest.size();
    split_off(context, pivot, static_cast<std::int64_t>(32 + size / kSizePerLevel), rest, labels);
    if (rest.size() == unsplit) break;
    if (many_workers) {
      rest = peel_sources(context, rest).waiting();
      rest = peel_sources(context.reversed(), rest).waiting();
    }
    before = std::exchange(size, size_of_rest());
  }
  if (!rest.empty()) finish_serially(context, rest, labels);
  queue_each(context, 1U, Nominate{giant, first_pivot == kNoVertex ? 0 : first_pivot});
}

}  // namespace brushfire::detail
