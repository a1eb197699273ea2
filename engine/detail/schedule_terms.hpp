#pragma once

#include <brushfire/engine/detail/progress.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>

// The vocabulary that the three schedules share.
namespace brushfire::detail {

BRUSHFIRE_HD inline double as_real(std::uint64_t count) { return static_cast<double>(count); }

/// Estimates may overshoot, so they stop at zero.
BRUSHFIRE_HD inline std::uint64_t minus(std::uint64_t from, std::uint64_t amount) {
  return from > amount ? from - amount : 0;
}

/// The key `width` above `key`. It is always higher, so no window is empty by rounding, or else unreached.
BRUSHFIRE_HD inline std::uint64_t key_above(std::uint64_t key, double width, const Terms& terms) {
  if (key >= terms.unreached) return terms.unreached;
  const std::uint64_t room = terms.unreached - key;
  std::uint64_t step = room;
  if (terms.format.real()) {
    step = ordered(unordered(key) + width) - key;
  } else if (width < as_real(room)) {
    step = static_cast<std::uint64_t>(width);
  }
  return key + std::clamp<std::uint64_t>(step, 1, room);
}

/// How far the label of `to` lies above that of `from`.
BRUSHFIRE_HD inline double keys_apart(std::uint64_t from, std::uint64_t to, const Terms& terms) {
  return terms.format.real() ? unordered(to) - unordered(from) : as_real(to - from);
}

/// A width that about `share` of the arcs are lighter than. Past 1 it grows in proportion.
BRUSHFIRE_HD inline double width_for_share(double share, const Terms& terms) {
  if (share >= 1) return share * terms.graph.weight_quantiles[0];
  const int half_octaves = static_cast<int>(-2 * log2f(static_cast<float>(share)) - 0.5F);
  return terms.graph.weight_quantiles[std::clamp(half_octaves, 0, kQuantiles - 1)];
}

BRUSHFIRE_HD inline bool is_small(const Progress& now, const Terms& terms) {
  return now.vertices + now.arcs <= terms.small_arcs;
}

BRUSHFIRE_HD inline Turn done() { return {Step::kDone, false, Form::kQueue, {}, 0}; }

BRUSHFIRE_HD inline Turn turn_of(Step step, const Progress& now, const Window& window, double width) {
  return {step, false, now.form, window, width};
}

BRUSHFIRE_HD inline Turn push_turn(const Progress& now, const Window& window, double width,
                                   const Terms& terms) {
  Turn turn = turn_of(Step::kPush, now, window, width);
  // A sort needs a flag for each arc, and scanning those never pays.
  const bool flags_pay = as_real(now.arcs) > terms.tuning.compact_share * as_real(terms.graph.vertices) &&
                         terms.options.dedup != Dedup::kSort;
  turn.compact =
      terms.options.enqueue == Enqueue::kAuto ? flags_pay : terms.options.enqueue == Enqueue::kCompact;
  return turn;
}

}  // namespace brushfire::detail
