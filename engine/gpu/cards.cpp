// Which card a graph goes to, and whether it fits.
#include <brushfire/engine/detail/backends.hpp>
#include <brushfire/frontier/error.hpp>
#include <brushfire/frontier/gpu/runtime.cuh>
#include <brushfire/frontier/gpu/transfer.cuh>

#include <string>

namespace brushfire::detail::gpu {
namespace {

void require_a_card() {
  if (const std::string reason = unavailable_reason(); !reason.empty()) throw ResourceError(reason);
}

}  // namespace

void start() {
  require_a_card();
  static_cast<void>(free_bytes());
  reserve_stages();
}

int current_card() {
  require_a_card();
  return current_device();
}

int locate(const Rows& rows, std::uint64_t arcs) {
  require_a_card();
  const std::optional<int> device = device_of(rows.offsets);
  if (!device)
    throw InputError("the offsets of a DeviceGraph must lie in GPU memory; Graph is for the host's");
  if (arcs > 0 && device_of(rows.targets) != device)
    throw InputError("the targets of a DeviceGraph must lie on the same GPU as its offsets");
  if (arcs > 0 && rows.weights.type != WeightType::kUnit && device_of(rows.weights.data) != device)
    throw InputError("the weights of a DeviceGraph must lie on the same GPU as its offsets");
  return *device;
}

int locate_costs(const void* costs) {
  require_a_card();
  if (const std::optional<int> device = device_of(costs)) return *device;
  throw InputError("Raster::on_gpu is set, but the costs do not lie in GPU memory");
}

std::string name_of_card(int card) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, card), "describing itself");
  return &properties.name[0];
}

void require_room(int card, std::uint64_t bytes) {
  const DeviceScope scope(card);
  const std::size_t free = free_bytes();
  if (bytes <= free) return;
  throw ResourceError("the graph needs " + std::to_string((bytes >> 20) + 1) + " MiB of GPU memory, and " +
                      std::to_string(free >> 20) +
                      " MiB are free; use the CPU backend, or share it among several GPUs with "
                      "brushfire-mpi (docs/distributed.md)");
}

}  // namespace brushfire::detail::gpu
