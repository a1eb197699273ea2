#include <brushfire/engine/detail/backends.hpp>
#include <brushfire/frontier/cpu/team.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace brushfire::detail::cpu {
namespace {

/// Builds the planned indexes, and gives their memory to the prepared graph.
class Indexer {
 public:
  explicit Indexer(Prepared& prepared)
      : prepared_(prepared), view_(prepared.view), threads_(threads_for(prepared.host_graph().arcs() / 16)) {}

  /// `Bits` is a signed integer as wide as a weight. Weights that are not negative order as it does.
  template <class Bits>
  void build() {
    const IndexPlan& plan = prepared_.plan;
    if (plan.sort) view_.out = sorted_by_weight<Bits>(view_.out);
    if (!prepared_.host_graph().directed()) view_.in = view_.out;
    if (plan.transpose) add_transpose<Bits>();
    view_.sorted = plan.sort;
    if (plan.likeliest) add_likeliest();
    if (plan.fixed_shift != 0) add_fixed_rows<Bits>(plan.fixed_shift);
  }

 private:
  template <class T>
  T* allocate(std::size_t count) {
    const Array<T> array(count);
    prepared_.storage.push_back(array.owner());
    return array.data();
  }

  template <class Bits>
  Rows sorted_by_weight(Rows rows) {
    auto* targets = allocate<Vertex>(prepared_.host_graph().arcs());
    auto* weights = allocate<Bits>(prepared_.host_graph().arcs());
#pragma omp parallel num_threads(threads_)
    {
      std::vector<std::pair<Bits, Vertex>> arcs;
#pragma omp for schedule(dynamic, 256)
      for (Vertex vertex = 0; vertex < view_.vertices; ++vertex) {
        const Row row = rows.row(vertex);
        arcs.resize(row.count);
        for (std::uint32_t i = 0; i < row.count; ++i) {
          arcs[i] = {read_only<Bits>(rows.weights.data, row.begin + i), rows.target(row.begin + i)};
        }
        std::sort(arcs.begin(), arcs.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
        for (std::uint32_t i = 0; i < row.count; ++i)
          std::tie(weights[row.begin + i], targets[row.begin + i]) = arcs[i];
      }
    }
    rows.targets = targets;
    rows.weights.data = weights;
    return rows;
  }

  template <class Bits>
  void add_transpose() {
    const Graph& graph = prepared_.host_graph();
    const bool weights = prepared_.options.weights;
    const auto turned =
        std::make_shared<Graph>(transpose(weights ? graph : Graph(graph.offsets(), graph.targets())));
    view_.in = rows_of(*turned, weights);
    if (prepared_.plan.sort) {
      view_.in = sorted_by_weight<Bits>(view_.in);
      prepared_.storage.push_back(std::make_shared<Offsets>(turned->offsets()));
    } else {
      prepared_.storage.push_back(turned);
    }
  }

  void add_likeliest() {
    auto* likeliest = allocate<Vertex>(view_.vertices);
    auto* enterable = allocate<Word>(view_.words());
#pragma omp parallel for num_threads(threads_) schedule(dynamic, 64)
    for (Vertex word = 0; word < view_.words(); ++word) {
      enterable[word] = 0;
      for (Vertex vertex = word * kWordBits; vertex < std::min(view_.vertices, (word + 1) * kWordBits);
           ++vertex) {
        const Row row = view_.in.row(vertex);
        likeliest[vertex] = static_cast<Vertex>(busiest_neighbour(view_, row, 1));
        if (row.count > 0) enterable[word] |= bit_of(vertex);
      }
    }
    view_.likeliest = likeliest;
    view_.enterable = enterable;
  }

  template <class Bits>
  void add_fixed_rows(std::uint32_t shift) {
    lay_out_fixed_rows(view_, shift,
                       [this](std::uint64_t bytes) -> void* { return allocate<std::byte>(bytes); });
    const std::uint64_t slots = std::uint64_t{view_.vertices} << shift;
#pragma omp parallel for num_threads(threads_)
    for (std::uint64_t slot = 0; slot < slots; ++slot) fill_fixed_slot<Bits>(view_, slot);
  }

  Prepared& prepared_;
  GraphView& view_;
  int threads_;
};

}  // namespace

void prepare(Prepared& prepared) {
  const Stopwatch stopwatch;
  prepared.backend = Backend::kCpu;
  prepared.device = "CPU, " + std::to_string(omp_get_max_threads()) + " threads";
  prepared.view.vertices = prepared.host_graph().vertices();
  prepared.view.out = rows_of(prepared.host_graph(), prepared.options.weights);
  if (bytes_of(prepared.view.out.weights.type) == 8) {
    Indexer(prepared).build<std::int64_t>();
  } else {
    Indexer(prepared).build<std::int32_t>();
  }
  prepared.prepare_ms += stopwatch.milliseconds();
}

}  // namespace brushfire::detail::cpu
