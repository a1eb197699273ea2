#include <brushfire/frontier/compact.hpp>
#include <brushfire/frontier/multisplit.hpp>
#include <brushfire/frontier/sort.hpp>

#include "frontier/primitives_on.hpp"

namespace brushfire::test {
namespace {

class Cpu {
 public:
  template <class T>
  std::span<T> upload(const std::vector<T>& items) {
    const auto copy = std::make_shared<std::vector<T>>(items);
    held_.push_back(copy);
    return *copy;
  }

  template <class T>
  static std::vector<T> download(std::span<T> items) {
    return {items.begin(), items.end()};
  }

  template <class Work>
  static void for_each(std::size_t count, const Work& work) {
#pragma omp parallel for num_threads(4)
    for (std::size_t i = 0; i < count; ++i) work(i);
  }

  static void append_unevenly(std::span<const Vertex> ids, const Queue<Record>& even,
                              const Queue<Record>& odd, BlockShape /*shape*/) {
#pragma omp parallel num_threads(3)
    {
      ThreadQueue<Record> own[] = {ThreadQueue(even), ThreadQueue(odd)};
#pragma omp for
      for (const Vertex id : ids) {
        own[id % 2].append_if(id % 3 > 0, Record(id));
        if (id % 3 > 1) own[id % 2].append(Record(id));
      }
    }
  }

  CpuScratch scratch;

 private:
  std::vector<std::shared_ptr<void>> held_;
};

}  // namespace

std::unique_ptr<Primitives> cpu_primitives() { return std::make_unique<PrimitivesOn<Cpu>>(); }

}  // namespace brushfire::test
