// The same primitives on the CPU's threads. This needs no CUDA.
#include <brushfire/frontier/atomics.hpp>
#include <brushfire/frontier/compact.hpp>
#include <brushfire/frontier/multisplit.hpp>
#include <brushfire/frontier/queue.hpp>
#include <brushfire/frontier/sort.hpp>

#include <cstdio>
#include <vector>

int main() {
  std::vector<int> digits(100);
  std::uint64_t size = 0;
  brushfire::Complex<double> sum{0, 0};
#pragma omp parallel
  {
    brushfire::ThreadQueue<int> queue({digits.data(), &size, digits.size()});
#pragma omp for
    for (int number = 0; number < 100; ++number) {
      queue.append(number * number % 10);
      brushfire::atomic_add(&sum, {1, -2});
    }
  }

  brushfire::CpuScratch scratch;
  std::vector<int> spare(size);
  brushfire::DoubleBuffer<int> keys{digits.data(), spare.data()};
  brushfire::radix_sort<brushfire::Order::kDescending>(scratch, keys, size);
  const std::size_t distinct = brushfire::unique(scratch, keys, size);

  std::vector<int> kept(distinct);
  kept.resize(
      brushfire::compact_if(scratch, std::span(keys.in, distinct), kept, [](int d) { return d != 0; }));
  std::vector<int> split(kept.size());
  const auto offsets = brushfire::multisplit(scratch, kept, split, 2, [](int digit) { return digit % 2; });

  std::printf("sum %g%+gi, and squares end in 0", sum.real, sum.imag);
  for (std::size_t i = 0; i < split.size(); ++i) std::printf("%s %d", i == offsets[1] ? " or" : "", split[i]);
  std::printf("\n");
}
