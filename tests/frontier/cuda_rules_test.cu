// How the library behaves on machines that are not at hand. The linker sends the calls of a few of CUDA's
// functions here, where a test can have them tell of several cards, or of one without memory pools.
#include "support/gpu.hpp"

#include <brushfire/algorithms/components.hpp>
#include <brushfire/algorithms/sssp.hpp>
#include <brushfire/engine/edges.hpp>
#include <brushfire/frontier/gpu/runtime.cuh>

#include <cuda.h>

#include <numeric>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

namespace {

struct PretendedCards {
  int current = 0;
  std::set<int> open{};
};

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables)
std::optional<PretendedCards> pretended;
bool pools_hidden = false;
int pools_made = 0;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

CUresult find_card(CUdevice* card, int number) {
  *card = number;
  return CUDA_SUCCESS;
}

CUresult tell_if_open(CUdevice card, unsigned* /*flags*/, int* active) {
  *active = !pretended || pretended->open.contains(card) ? 1 : 0;
  return CUDA_SUCCESS;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker chooses these names
extern "C" {

decltype(cudaDeviceGetAttribute) __real_cudaDeviceGetAttribute;
decltype(cudaGetDevice) __real_cudaGetDevice;
decltype(cudaMemPoolCreate) __real_cudaMemPoolCreate;
decltype(cudaSetDevice) __real_cudaSetDevice;

cudaError_t __wrap_cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  const cudaError_t status = __real_cudaDeviceGetAttribute(value, attribute, device);
  if (pools_hidden && attribute == cudaDevAttrMemoryPoolsSupported) *value = 0;
  return status;
}

cudaError_t __wrap_cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  ++pools_made;
  return pools_hidden ? cudaErrorNotSupported : __real_cudaMemPoolCreate(pool, properties);
}

cudaError_t __wrap_cudaGetDevice(int* device) {
  if (!pretended) return __real_cudaGetDevice(device);
  *device = pretended->current;
  return cudaSuccess;
}

cudaError_t __wrap_cudaSetDevice(int device) {
  if (!pretended) return __real_cudaSetDevice(device);
  pretended->current = device;
  pretended->open.insert(device);
  return cudaSuccess;
}

cudaError_t __wrap_cudaGetDriverEntryPoint(const char* name, void** function) {
  *function = std::string_view(name) == "cuDeviceGet" ? reinterpret_cast<void*>(find_card)
                                                      : reinterpret_cast<void*>(tell_if_open);
  return cudaSuccess;
}

cudaError_t __wrap_cudaGetDriverEntryPointByVersion(const char* name, void** function) {
  return __wrap_cudaGetDriverEntryPoint(name, function);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace brushfire {
namespace {

PretendedCards after_a_scope_on(int card, const PretendedCards& before) {
  PretendedCards& cards = pretended.emplace(before);
  {
    const detail::gpu::DeviceScope scope(card);
    EXPECT_EQ(cards.current, card);
  }
  const PretendedCards after = cards;
  pretended.reset();
  return after;
}

TEST(DeviceScope, OpensNoOtherCardThanItsOwn) { EXPECT_EQ(after_a_scope_on(2, {}).open, std::set{2}); }

TEST(DeviceScope, GoesBackToACardThatIsInUse) {
  EXPECT_EQ(after_a_scope_on(2, {.current = 0, .open = {0}}).current, 0);
  EXPECT_EQ(after_a_scope_on(0, {.current = 3, .open = {3}}).current, 3);
}

/// Uses lasting, scratch and pinned memory.
void search_a_path() {
  constexpr Vertex kEdges = 5000;
  std::vector<Vertex> vertices(kEdges + 1);
  std::iota(vertices.begin(), vertices.end(), 0);
  const std::span<const Vertex> all(vertices);
  Context context(PreparedGraph(from_edges(all.first(kEdges), all.last(kEdges)), {.backend = Backend::kGpu}));
  EXPECT_EQ(sssp(context, 0, {.parents = true}).route(kEdges), vertices);
  EXPECT_EQ(components(context).count, 1U);
}

TEST(GpuRules, SearchesWorkAfterTheCardIsReset) {
  BRUSHFIRE_NEED_GPU();
  for (int life = 0; life < 3; ++life) {
    ASSERT_EQ(cudaDeviceReset(), cudaSuccess);
    pools_made = 0;
    search_a_path();
    search_a_path();
    EXPECT_EQ(pools_made, 1);
  }
}

TEST(GpuRules, SearchesWorkWithoutMemoryPools) {
  BRUSHFIRE_NEED_GPU();
  ASSERT_EQ(cudaDeviceReset(), cudaSuccess);  // so that the library asks again
  pools_hidden = true;
  EXPECT_NO_THROW(search_a_path());
  pools_hidden = false;
  ASSERT_EQ(cudaDeviceReset(), cudaSuccess);
}

}  // namespace
}  // namespace brushfire
