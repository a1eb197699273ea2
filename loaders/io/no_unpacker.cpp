// Stands in for unpacker.cpp in a build without libarchive.
#include <brushfire/loaders/format.hpp>
#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/io/unpacker.hpp>

namespace brushfire::detail {

std::unique_ptr<Unpacker> Unpacker::open(const File&, const std::string& path, const std::string&) {
  if (has_packed_extension(path)) {
    refuse("this build reads no compressed files; unpack it first, or build with -DBRUSHFIRE_ARCHIVES=ON");
  }
  return nullptr;
}

}  // namespace brushfire::detail
