// A graph that lies in the caller's GPU memory.
#include <brushfire/engine/detail/backends.hpp>
#include <brushfire/engine/detail/keys.hpp>
#include <brushfire/frontier/error.hpp>
#include <brushfire/frontier/gpu/atomics.cuh>
#include <brushfire/frontier/gpu/runtime.cuh>
#include <brushfire/frontier/gpu/warp.cuh>

#include <algorithm>
#include <cmath>
#include <string>

namespace brushfire::detail::gpu {
namespace {

/// All are minima, and start with every bit set.
struct Extremes {
  std::uint64_t first_stray_arc;
  std::uint64_t lightest;  ///< As a key; 0 for NaN.
  std::uint64_t minus_heaviest;
};

/// Replaces each arc in `cells` by the bits of its weight.
__global__ void look_weights_up(WeightColumn weights, std::uint64_t* cells, std::uint64_t count) {
  for (std::uint64_t i = thread_in_grid(); i < count; i += threads_in_grid())
    cells[i] = std::bit_cast<std::uint64_t>(weights.at<double>(cells[i]));
}

__global__ void survey_arcs(Rows rows, Vertex vertices, std::uint64_t arcs, Extremes* extremes) {
  Extremes own{~std::uint64_t{0}, ~std::uint64_t{0}, ~std::uint64_t{0}};
  for (std::uint64_t arc = thread_in_grid(); arc < arcs; arc += threads_in_grid()) {
    if (rows.target(arc) >= vertices) own.first_stray_arc = std::min(own.first_stray_arc, arc);
    const auto weight = rows.weights.at<double>(arc);
    own.lightest = std::min(own.lightest, std::isnan(weight) ? 0 : ordered(weight));
    if (!std::isnan(weight)) own.minus_heaviest = std::min(own.minus_heaviest, ordered(-weight));
  }
  own = {warp_min(own.first_stray_arc), warp_min(own.lightest), warp_min(own.minus_heaviest)};
  if (lane() != 0) return;
  fetch_min(&extremes->first_stray_arc, own.first_stray_arc);
  fetch_min(&extremes->lightest, own.lightest);
  fetch_min(&extremes->minus_heaviest, own.minus_heaviest);
}

template <class T>
Array<const T> download(const Array<const T>& array, const Stream& stream) {
  const Array<T> copy(array.size());
  stream.copy(copy.data(), array.data(), array.size() * sizeof(T));
  stream.wait();
  return copy;
}

std::monostate download(std::monostate none, const Stream& /*stream*/) { return none; }

template <class... Arrays>
std::variant<Arrays...> download(const std::variant<Arrays...>& any, const Stream& stream) {
  return std::visit([&](const auto& array) -> std::variant<Arrays...> { return download(array, stream); },
                    any);
}

/// The card that holds all of the graph's arrays.
int locate(const Rows& rows, std::uint64_t arcs) {
  const std::optional<int> device = device_of(rows.offsets);
  if (!device)
    throw InputError("the offsets of a DeviceGraph must lie in GPU memory; Graph is for the host's");
  if (arcs > 0 && device_of(rows.targets) != device)
    throw InputError("the targets of a DeviceGraph must lie on the same GPU as its offsets");
  if (arcs > 0 && rows.weights.type != WeightType::kUnit && device_of(rows.weights.data) != device)
    throw InputError("the weights of a DeviceGraph must lie on the same GPU as its offsets");
  return *device;
}

}  // namespace

void survey(Prepared& prepared) {
  if (const std::string reason = unavailable_reason(); !reason.empty()) throw ResourceError(reason);
  const DeviceGraph& graph = std::get<DeviceGraph>(prepared.given);
  const std::uint64_t arcs = graph.targets.size();
  check_weight_count(graph.weights, arcs);
  prepared.device_number = locate(rows_of(graph, true), arcs);
  const DeviceScope device(prepared.device_number);
  const Stream stream(prepared.options.stream);
  prepared.offsets = download(graph.offsets, stream);
  const Vertex vertices = count_rows(prepared.offsets, arcs);

  const Rows rows = rows_of(graph, prepared.options.weights);
  const std::vector<std::uint64_t> sample = sampled_arcs(arcs);
  const std::size_t sample_bytes = sample.size() * sizeof(double);
  WeightSurvey weights{.sample = std::vector<double>(sample.size())};
  const auto cells = std::static_pointer_cast<std::uint64_t>(allocate_device(sample_bytes, stream));
  stream.copy(cells.get(), sample.data(), sample_bytes);
  launch(look_weights_up, shape_for(sample.size()), stream, rows.weights, cells.get(), sample.size());
  stream.copy(weights.sample.data(), cells.get(), sample_bytes);

  const auto extremes = std::static_pointer_cast<Extremes>(allocate_device(sizeof(Extremes), stream));
  check(cudaMemsetAsync(extremes.get(), 0xFF, sizeof(Extremes), stream), "clearing memory");
  launch(survey_arcs, shape_for(arcs / 8), stream, rows, vertices, arcs, extremes.get());
  const Extremes found = stream.read(extremes.get());
  if (const std::uint64_t arc = found.first_stray_arc; arc < arcs)
    refuse_stray_arc(arc, stream.read(graph.targets.data() + arc), vertices);
  if (arcs > 0) {
    weights.lightest = unordered(found.lightest);
    weights.heaviest = -unordered(found.minus_heaviest);
  }
  prepared.profile = measure(prepared.offsets, arcs, std::move(weights));
}

Graph download_graph(const Prepared& prepared) {
  const DeviceGraph& graph = std::get<DeviceGraph>(prepared.given);
  const DeviceScope device(prepared.device_number);
  const Stream stream;
  return {prepared.offsets, download(graph.targets, stream), download(graph.weights, stream), graph.symmetry};
}

}  // namespace brushfire::detail::gpu
