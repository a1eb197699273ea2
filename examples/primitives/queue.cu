// Lists the divisors of 1 to 1000. Each thread finds its own number of them, and appends them as it goes.
#include <brushfire/frontier/queue.cuh>

#include "on_gpu.cuh"

struct Division {
  int number;
  int divisor;
};

__global__ void list_divisors(brushfire::Queue<Division> found) {
  __shared__ brushfire::BlockQueue<Division, 1024> queue;
  queue.start();
  const auto number = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x + 1);
  for (int divisor = 1; divisor <= number; ++divisor) {
    if (number % divisor == 0) queue.append({number, divisor}, found);
  }
  queue.flush(found);
}

int main() {
  exit_without_gpu();
  device_vector<Division> items(5000);
  device_vector<std::uint64_t> size{0};
  for (;; items.resize(size[0]), size[0] = 0) {  // an overflow says how much room is needed
    list_divisors<<<10, 100>>>({items.data().get(), size.data().get(), items.size()});
    if (std::uint64_t{size[0]} <= items.size()) break;
  }
  const host_vector<Division> found = items;
  const std::uint64_t count = size[0];
  int sum = 0;
  for (std::size_t i = 0; i < count; ++i) sum += found[i].divisor;
  std::printf("%zu divisors, which add up to %d\n", count, sum);
}
