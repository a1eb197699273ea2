#include <brushfire/loaders/io/file.hpp>
#include <brushfire/loaders/io/message.hpp>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace brushfire::detail {

File File::open(const std::string& path) {
  File file(path == "-" ? dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file.is_open() || fstat(file.descriptor_, &status) != 0)
    refuse("cannot open it: ", system_error_text());
  if (S_ISDIR(status.st_mode)) refuse("it is a directory; name a file in it");
  return file;
}

File::~File() {
  if (is_open()) ::close(descriptor_);
}

std::optional<std::uint64_t> File::size() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return status.st_size;
}

std::size_t File::read_some(char* buffer, std::size_t bytes) const {
  while (true) {
    const ssize_t count = ::read(descriptor_, buffer, bytes);
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno != EINTR) throw ResourceError("cannot read it: " + system_error_text());
  }
}

void File::read_at(std::uint64_t offset, void* buffer, std::size_t bytes) const {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t count = pread(descriptor_, static_cast<char*>(buffer) + done, bytes - done,
                                static_cast<off_t>(offset + done));
    if (count == 0) refuse("the file is truncated: it ends at byte ", offset + done);
    if (count < 0 && errno != EINTR) throw ResourceError("cannot read it: " + system_error_text());
    if (count > 0) done += static_cast<std::size_t>(count);
  }
}

Array<const char> File::map() const {
  const std::size_t bytes = size().value_or(0);
  void* memory = mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE, descriptor_, 0);
  if (memory == MAP_FAILED)
    throw ResourceError(concat("cannot map its ", bytes, " bytes: ", system_error_text()));
  const std::shared_ptr<void> owner(memory, [bytes](void* mapped) { munmap(mapped, bytes); });
  return Array<const char>({static_cast<const char*>(memory), bytes}, owner);
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) throw ResourceError(system_error_text());
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) throw ResourceError(system_error_text());
}

}  // namespace brushfire::detail
