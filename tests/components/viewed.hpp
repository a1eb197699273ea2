#pragma once

#include <brushfire/engine/context.hpp>

#include <variant>

namespace brushfire::test {

/// A copy of the graph in the memory of the context's GPU.
inline DeviceGraph on_device(const Context& context, const Graph& graph) {
  const auto upload = [&]<class Items>(const Items& items) {
    if constexpr (std::is_same_v<Items, std::monostate>) {
      return items;
    } else {
      return Items(context.upload(items));
    }
  };
  return {std::visit([&](const auto& offsets) { return Offsets(upload(offsets)); }, graph.offsets()),
          upload(graph.targets()),
          std::visit([&](const auto& weights) { return Weights(upload(weights)); }, graph.weights()),
          graph.directed() ? Symmetry::kDirected : Symmetry::kUndirected};
}

}  // namespace brushfire::test
