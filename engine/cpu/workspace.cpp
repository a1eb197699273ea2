#include <brushfire/engine/detail/backends.hpp>
#include <brushfire/frontier/cpu/team.hpp>

#include <algorithm>
#include <cstring>

namespace brushfire::detail::cpu {
namespace {

class HostWorkspace final : public Workspace {
 public:
  explicit HostWorkspace(const Prepared& prepared) : Workspace(prepared, kCpuTuning) {}

  void download(void* to, const void* from, std::size_t bytes) const override {
    std::memcpy(to, from, bytes);
  }

  [[nodiscard]] bool holds(std::uint64_t key) const override {
    return key_bytes() == 4 ? holds_as<std::uint32_t>(key) : holds_as<std::uint64_t>(key);
  }

 private:
  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes) const override {
    return allocate_host(bytes, 1);
  }

  [[nodiscard]] unsigned workers() const override {
    return static_cast<unsigned>(threads_for(prepared().profile.arcs / 16));
  }

  void reset() override {
    const Scratch& arrays = scratch();
    key_bytes() == 4 ? reset_labels<std::uint32_t>() : reset_labels<std::uint64_t>();
    for (Word* bitmap : {arrays.bitmaps.in, arrays.bitmaps.out, arrays.far_marks}) {
      if (bitmap != nullptr) fill(bitmap, graph().words(), Word{0});
    }
    if (arrays.arc_flags != nullptr) fill(arrays.arc_flags, words_for(prepared().profile.arcs), Word{0});
    std::copy(sources().begin(), sources().end(), arrays.queues.in);
    if (terms().weighted) return;
    if (arrays.parents != nullptr) fill(arrays.parents, graph().vertices, kNoVertex);
    for (const Vertex source : sources()) {
      arrays.bitmaps.in[source / kWordBits] |= bit_of(source);
      if (arrays.parents != nullptr) arrays.parents[source] = source;
    }
  }

  template <class Key>
  void reset_labels() {
    auto* labels = static_cast<Key*>(scratch().labels);
    fill(labels, graph().vertices, static_cast<Key>(terms().unreached));
    for (const Vertex source : sources()) labels[source] = 0;
  }

  template <class Key>
  [[nodiscard]] bool holds_as(std::uint64_t key) const {
    const auto* labels = static_cast<const Key*>(scratch().labels);
    const std::size_t count = graph().vertices;
    const auto wanted = static_cast<Key>(key);
    Key matches = 0;
#pragma omp parallel for num_threads(threads_for(count / 16)) reduction(| : matches)
    for (std::size_t vertex = 0; vertex < count; ++vertex) matches |= labels[vertex] == wanted ? 1 : 0;
    return wanted == key && matches != 0;
  }
};

}  // namespace

std::unique_ptr<Workspace> make_workspace(const Prepared& prepared) {
  return std::make_unique<HostWorkspace>(prepared);
}

}  // namespace brushfire::detail::cpu
