#pragma once

#include <brushfire/engine/graph.hpp>

#include <cstdint>
#include <vector>

namespace brushfire::detail {

inline constexpr int kQuantiles = 32;

/// The measured shape of a graph, from which every default follows.
struct Profile {
  std::uint64_t vertices;
  std::uint64_t arcs;
  std::uint64_t linked_vertices;  ///< Those with an arc.
  std::uint64_t max_degree;
  double mean_degree;     ///< Of the linked vertices.
  double typical_degree;  ///< Their geometric mean, which hubs do not sway.
  bool flat;              ///< See `kFlatMaxDegree`.

  double min_weight;  ///< NaN if any weight is.
  double max_weight;
  double least_positive_weight;  ///< In a sample.
  /// From a sample: a share of 2^(-(k + 1) / 2) of the arcs weighs less than entry k.
  double weight_quantiles[kQuantiles];
};

inline constexpr std::uint64_t kWeightSample = 1 << 13;

/// The arc that is number `index` of the sample. The golden ratio spreads them evenly, and with no period.
BRUSHFIRE_HD inline std::uint64_t sampled_arc(std::uint64_t index, std::uint64_t arcs) {
  if (arcs <= kWeightSample) return index;
  const double share = static_cast<double>(index * 0x9E37'79B9'7F4A'7C15 >> 24) * 0x1p-40;
  return static_cast<std::uint64_t>(share * static_cast<double>(arcs));
}

struct WeightSurvey {
  double lightest = 1;
  double heaviest = 1;
  std::vector<double> sample;
};

Profile measure(const Offsets& offsets, std::uint64_t arcs, WeightSurvey weights);

/// Unless `with_weights`, every arc counts as weighing 1.
Profile measure(const Graph& graph, bool with_weights);

}  // namespace brushfire::detail
