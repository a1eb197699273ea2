#pragma once

#include <brushfire/engine/detail/columns.hpp>
#include <brushfire/engine/detail/stopwatch.hpp>
#include <brushfire/engine/executor/executor.hpp>
#include <brushfire/engine/prepare/profile.hpp>
#include <brushfire/engine/prepared_graph.hpp>

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace brushfire::detail {

/// A value that the first thread to need it makes.
template <class T>
class Lazy {
 public:
  template <class Make>
  const T& get(Make make) {
    const std::scoped_lock lock(mutex_);
    if (!value_) value_.emplace(make());
    return *value_;
  }

 private:
  std::mutex mutex_;
  std::optional<T> value_;
};

/// A view, and the memory that was made for it.
template <class View>
struct Held {
  View view{};
  Holdings holdings{};
  std::uint64_t bytes = 0;
};

/// The indexes that a graph is to get.
struct IndexPlan {
  bool transpose = false;
  bool sort = false;
  std::uint32_t likeliest = 0;  ///< Of how many in-neighbours it is chosen.
  std::uint32_t fixed_shift = 0;
};

/// What a reversed view needs beside the transpose: nothing with an item for each arc.
struct ReverseIndexes {
  Offsets offsets;  ///< In host memory.
  DegreeProfile degrees;
  Held<GraphView> pull;  ///< Only its `enterable` and `likeliest` count.
};

/// What no weight changes, and so what a graph shares with those made from it. Each part is made at first
/// need, so a graph that is only searched has none.
struct Topology {
  Held<GraphView> first;  ///< As the graph was prepared.
  Lazy<Graph> downloaded;
  Lazy<EdgeIds> edge_ids;
  Lazy<Held<Rows>> out_with_edges;  ///< In the given order, and without weights.
  Lazy<Held<Rows>> in_with_edges;
  Lazy<ReverseIndexes> reverse;
  Lazy<bool> has_parallel_arcs;
  Lazy<std::shared_ptr<const Prepared>> simple;  ///< Null if the graph is simple as it is.
  std::atomic<std::uint64_t> later_bytes = 0;    ///< Of the backend's memory, beside `first`.
};

/// What one prepared graph makes at first need.
struct Extras {
  Lazy<Graph> host_graph;
  Lazy<Held<GraphView>> view_with_edges;
  Lazy<std::shared_ptr<const Prepared>> with_transpose;
  /// Tables that clients build on first use, under a lock of their own.
  std::vector<std::shared_ptr<const void>> client_tables;
  std::atomic<std::uint64_t> bytes = 0;
};

class PreparedRaster;

struct Prepared {
  /// The first graph of its family, whose weights and direction this one may not have.
  std::variant<DeviceGraph, Graph> given{};
  std::optional<Weights> edge_weights{};      ///< From `with_weights`, in the backend's memory.
  std::shared_ptr<const Prepared> forward{};  ///< In a reversed view, the graph that it turns round.
  /// A raster has this in place of all that tells of stored arcs: its `view` holds no rows.
  std::shared_ptr<const PreparedRaster> raster{};

  PrepareOptions options{};
  Offsets offsets{};  ///< In host memory.
  bool directed = true;
  WeightType weight_type = WeightType::kUnit;
  Profile profile{};
  IndexPlan plan{};

  Backend backend = Backend::kCpu;
  GraphView view{};
  Holdings holdings{};  ///< Own what `view` points to, beside the topology.
  std::shared_ptr<Topology> topology{};
  std::shared_ptr<Extras> extras{};
  std::uint64_t device_bytes = 0;
  int device_number = 0;
  std::string device{};
  std::string backend_reason{};
  double upload_ms = 0;
  double prepare_ms = 0;

  [[nodiscard]] std::unique_ptr<Executor> make_executor(std::optional<GpuStream> stream = {}) const;
  /// Sets `device`, once the backend and the card are known.
  void name_device();
  /// Throws InputError for a raster. `what` says what needs them, such as "a walk".
  void require_stored_arcs(const char* what) const;

  // Made at first need; see derive.cpp.

  /// The graph in host memory, with its rows in the given order.
  [[nodiscard]] const Graph& host_graph() const;
  [[nodiscard]] const EdgeIds& edge_ids() const;
  /// The edge from each vertex to the next: of parallel ones the lightest, and then the first.
  [[nodiscard]] std::vector<Edge> edges_along(std::span<const Vertex> way) const;
  /// A copy that is good only for the three calls above, and so keeps no index alive.
  [[nodiscard]] std::shared_ptr<const Prepared> outline() const;
  /// `view` with the edge of each arc, and with weights even if none were prepared.
  [[nodiscard]] GraphView view_with_edges() const;
};

/// Calls `place` with the backend that is asked for. Under `kAuto` that is the GPU, unless the graph is small
/// or `place` throws ResourceError; it then gets the CPU, and the reason.
void choose_backend(Backend asked, std::uint64_t arcs,
                    const std::function<void(Backend, std::string)>& place);
/// Measures a graph and plans its indexes, ready for `place`.
Prepared measure_for(Graph graph, const PrepareOptions& options);
IndexPlan plan_indexes(const Prepared& prepared);
/// Puts a measured graph in a backend's memory, and builds the planned indexes. Throws ResourceError if there
/// is no GPU, or if the graph and one context do not fit it.
void place(Prepared& prepared, Backend backend);

/// The first graph's rows, wherever they lie.
Rows given_rows(const Prepared& prepared, bool with_weights);

}  // namespace brushfire::detail
