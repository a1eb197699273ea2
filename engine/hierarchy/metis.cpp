// METIS is loaded when the first index is built, so that programs and wheels link and start without it.
#include <brushfire/engine/hierarchy/partitioner.hpp>
#include <brushfire/frontier/error.hpp>

#include <dlfcn.h>
#include <metis.h>

#include <algorithm>
#include <array>

namespace brushfire::detail::hierarchy {
namespace {

struct Metis {
  decltype(&METIS_SetDefaultOptions) set_default_options = nullptr;
  /// Unlike METIS_NodeND it sets no signal handlers, so it may run on several threads.
  decltype(&METIS_ComputeVertexSeparator) compute_separator = nullptr;

  bool open(const char* path) {
    void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return library != nullptr && find_in(library);
  }

  bool find_in(void* library) {
    set_default_options =
        reinterpret_cast<decltype(set_default_options)>(dlsym(library, "METIS_SetDefaultOptions"));
    compute_separator =
        reinterpret_cast<decltype(compute_separator)>(dlsym(library, "METIS_ComputeVertexSeparator"));
    if (set_default_options == nullptr || compute_separator == nullptr) return false;
    // Every default is -1, which shows whether the library's integers are as wide as the header's.
    std::array<idx_t, std::size_t{2} * METIS_NOPTIONS> options{};
    set_default_options(options.data());
    return std::ranges::count(options, -1) == METIS_NOPTIONS;
  }
};

const Metis& metis() {
  static const Metis kLoaded = [] {
    Metis found;
    // A wheel links its own copy, under a name of its own.
    if (found.find_in(RTLD_DEFAULT) || found.open(BRUSHFIRE_METIS_LIBRARY) || found.open("libmetis.so.5"))
      return found;
    throw ResourceError("building a route index needs METIS, which is not here: install libmetis-dev");
  }();
  return kLoaded;
}

}  // namespace

void require_partitioner() { metis(); }

std::vector<Side> find_separator(const Skeleton& graph, int imbalance, int seed) {
  std::array<idx_t, METIS_NOPTIONS> options{};
  metis().set_default_options(options.data());
  options[METIS_OPTION_UFACTOR] = imbalance;
  options[METIS_OPTION_SEED] = seed;
  std::vector<idx_t> offsets(graph.offsets.begin(), graph.offsets.end());
  std::vector<idx_t> neighbours(graph.neighbours.begin(), graph.neighbours.end());
  std::vector<idx_t> parts(graph.vertices());
  auto vertices = static_cast<idx_t>(graph.vertices());
  idx_t size = 0;
  if (metis().compute_separator(&vertices, offsets.data(), neighbours.data(), nullptr, options.data(), &size,
                                parts.data()) != METIS_OK) {
    throw ResourceError("METIS failed to cut the graph");
  }
  std::vector<Side> sides(parts.size());
  std::ranges::transform(parts, sides.begin(), [](idx_t part) { return static_cast<Side>(part); });
  return sides;
}

}  // namespace brushfire::detail::hierarchy
