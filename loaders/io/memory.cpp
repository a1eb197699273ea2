#include <brushfire/loaders/io/memory.hpp>
#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/io/parallel.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>

namespace brushfire::detail {
namespace {

constexpr std::uint64_t kMiB = std::uint64_t{1} << 20;
constexpr std::size_t kHugePage = 2 * kMiB;

/// The number after `key` in a file of the kernel's, or the file's first number for an empty key.
std::optional<std::uint64_t> read_figure(const char* path, std::string_view key = {}) {
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;) {
  }
  std::uint64_t figure = 0;
  return file >> figure ? std::optional(figure) : std::nullopt;
}

std::uint64_t free_bytes() {
  const auto available_kib = read_figure("/proc/meminfo", "MemAvailable:");
  std::uint64_t bytes = available_kib ? *available_kib * 1024 : std::numeric_limits<std::uint64_t>::max();
  // A container's limit, under either version of cgroups, does not show in /proc/meminfo.
  for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (const auto limit = read_figure(path)) {
      const std::uint64_t held = read_figure("/proc/self/status", "RssAnon:").value_or(0) * 1024;
      bytes = std::min(bytes, *limit - std::min(*limit, held));
    }
  }
  return bytes;
}

std::size_t page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

}  // namespace

void require_memory(std::uint64_t bytes, std::string_view what) {
  if (bytes < 16 * kMiB) return;  // not worth the system calls
  const std::uint64_t available = free_bytes();
  if (bytes <= available) return;
  throw ResourceError(concat("out of memory: ", what, " needs ", bytes / kMiB, " MiB, and ", available / kMiB,
                             " MiB are free"));
}

Pages::~Pages() {
  if (data_ != nullptr) munmap(data_, bytes_);
}

void Pages::grow(std::size_t bytes) {
  if (bytes <= bytes_) return;
  const bool huge = bytes >= 2 * kHugePage;
  if (huge) bytes = divide_up(bytes, kHugePage) * kHugePage;
  void* grown = data_ == nullptr
                    ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                    : mremap(data_, bytes_, bytes, MREMAP_MAYMOVE);
  if (grown == MAP_FAILED)
    throw ResourceError(concat("out of memory: an array needs ", bytes / kMiB, " MiB"));
  if (huge) madvise(grown, bytes, MADV_HUGEPAGE);  // page faults would otherwise rival parsing
  data_ = grown;
  bytes_ = bytes;
}

void Pages::release(std::size_t begin, std::size_t end) {
  const std::size_t page = page_bytes();
  begin = divide_up(begin, page) * page;
  end = std::min(end, bytes_) / page * page;
  if (begin < end) madvise(static_cast<char*>(data_) + begin, end - begin, MADV_DONTNEED);
}

}  // namespace brushfire::detail
