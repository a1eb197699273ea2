#include <brushfire/engine/detail/profile.hpp>
#include <brushfire/engine/detail/tuning.hpp>
#include <brushfire/frontier/cpu/team.hpp>
#include <brushfire/frontier/error.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <random>
#include <string>
#include <vector>

namespace brushfire::detail {
namespace {

template <class Offset>
void measure_degrees(const Array<const Offset>& offsets, Profile& profile) {
  std::uint64_t linked = 0;
  std::uint64_t most = 0;
  std::uint64_t half_octaves = 0;
#pragma omp parallel for num_threads(cpu::threads_for(profile.vertices / 16)) \
    reduction(+ : linked, half_octaves) reduction(max : most)
  for (std::size_t vertex = 0; vertex < profile.vertices; ++vertex) {
    const std::uint64_t degree = offsets[vertex + 1] - offsets[vertex];
    linked += degree > 0 ? 1 : 0;
    most = std::max(most, degree);
    half_octaves += std::bit_width(degree * degree / 2);
  }
  if (most > kMaxVertices) {
    throw InputError("a vertex has " + std::to_string(most) + " arcs; the limit is " +
                     std::to_string(kMaxVertices));
  }
  const auto rows = static_cast<double>(std::max<std::uint64_t>(linked, 1));
  profile.linked_vertices = linked;
  profile.max_degree = most;
  profile.mean_degree = static_cast<double>(profile.arcs) / rows;
  profile.typical_degree = std::exp2(static_cast<double>(half_octaves) / rows / 2);
  profile.flat = most <= kFlatMaxDegree && profile.mean_degree <= kFlatMeanDegree;
}

void measure_weights(std::monostate /*unit*/, Profile& /*profile*/) {}

template <class Weight>
void measure_weights(const Array<const Weight>& weights, Profile& profile) {
  Weight most = 0;
  std::size_t usable = 0;
#pragma omp parallel for num_threads(cpu::threads_for(weights.size() / 16)) reduction(+ : usable) \
    reduction(max : most)
  for (std::size_t arc = 0; arc < weights.size(); ++arc) {
    usable += weights[arc] >= 0 ? 1 : 0;
    most = std::max(most, weights[arc]);
  }
  profile.weights_usable = usable == weights.size();
  profile.max_weight = static_cast<double>(most);

  constexpr std::size_t kSampleSize = 1 << 13;
  std::mt19937_64 random(weights.size());
  std::vector<double> sample;
  for (std::size_t i = 0; i < std::min(weights.size(), kSampleSize); ++i) {
    const auto weight =
        static_cast<double>(weights[weights.size() <= kSampleSize ? i : random() % weights.size()]);
    if (std::isfinite(weight)) sample.push_back(weight);
  }
  std::sort(sample.begin(), sample.end());
  const auto positive = std::upper_bound(sample.begin(), sample.end(), 0.0);
  if (positive == sample.end()) return;
  profile.least_positive_weight = *positive;
  for (int k = 0; k < kQuantiles; ++k) {
    const auto rank =
        static_cast<std::size_t>(static_cast<double>(sample.size()) * std::exp2(-(k + 1) / 2.0));
    profile.weight_quantiles[k] = std::max(sample[rank], *positive);
  }
}

}  // namespace

Profile measure(const Graph& graph, bool with_weights) {
  Profile profile{};
  profile.vertices = graph.vertices();
  profile.arcs = graph.arcs();
  profile.weights_usable = true;
  profile.max_weight = profile.least_positive_weight = 1;
  std::fill_n(profile.weight_quantiles, kQuantiles, 1.0);
  std::visit([&](const auto& offsets) { measure_degrees(offsets, profile); }, graph.offsets());
  if (with_weights)
    std::visit([&](const auto& weights) { measure_weights(weights, profile); }, graph.weights());
  return profile;
}

}  // namespace brushfire::detail
