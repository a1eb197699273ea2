// A thousand threads update a sum, a product and a nearest point.
#include <brushfire/frontier/atomics.cuh>

#include "on_gpu.cuh"

struct Results {
  brushfire::Complex<double> sum{0, 0};
  brushfire::Complex<float> product{2, 3};
  brushfire::Keyed<double, unsigned> nearest{INFINITY, 0};
};

__global__ void update(Results* results) {
  const unsigned point = blockIdx.x * blockDim.x + threadIdx.x;
  brushfire::block_atomic_add(&results->sum, {1, -2});  // one update for the whole block
  if (point % 4 == 0) brushfire::atomic_multiply(&results->product, {0, 1});
  brushfire::atomic_min(&results->nearest, {fabs(point - 617.25), point});
}

int main() {
  exit_without_gpu();
  device_vector<Results> results(1, Results{});
  update<<<10, 100>>>(results.data().get());
  const auto [sum, product, nearest] = static_cast<Results>(results[0]);
  std::printf("sum %g%+gi, product %g%+gi, point %u at %g\n", sum.real, sum.imag, product.real, product.imag,
              nearest.payload, nearest.key);
}
