#include <brushfire/loaders/format.hpp>
#include <brushfire/loaders/io/message.hpp>

#include <algorithm>
#include <optional>
#include <utility>

namespace brushfire {
namespace {

std::optional<Format> find_format(std::string_view word) {
  constexpr std::pair<std::string_view, Format> kExtensions[] = {
      {"mm", Format::kMatrixMarket},   {"gr", Format::kDimacs},    {"graph", Format::kMetis},
      {"edgelist", Format::kEdgeList}, {"el", Format::kEdgeList},  {"wel", Format::kEdgeList},
      {"csv", Format::kEdgeList},      {"tsv", Format::kEdgeList}, {"txt", Format::kEdgeList}};
  for (std::size_t i = 0; i < detail::kFormatNames.size(); ++i) {
    if (detail::kFormatNames.at(i) == word) return static_cast<Format>(i);
  }
  for (const auto& [extension, format] : kExtensions) {
    if (extension == word) return format;
  }
  return std::nullopt;
}

}  // namespace

std::string detail::extension_of(std::string_view path) {
  const std::size_t dot = path.find_last_of("./");
  return dot == std::string_view::npos || path[dot] == '/' ? "" : lower_case(path.substr(dot + 1));
}

bool detail::has_packed_extension(std::string_view path) {
  return is_one_of(extension_of(path), {"gz", "bz2", "xz", "zst", "zstd", "zip", "tar", "tgz"});
}

Format format_named(std::string_view name) {
  if (const auto format = find_format(detail::lower_case(name))) return *format;
  detail::refuse(detail::quote(name), " is no format; choose from ", detail::join(detail::kFormatNames));
}

Format format_of_path(std::string_view path) {
  while (detail::has_packed_extension(path)) path = path.substr(0, path.rfind('.'));
  return find_format(detail::extension_of(path)).value_or(Format::kEdgeList);
}

}  // namespace brushfire
