#pragma once

#include <brushfire/loaders/io/file.hpp>

#include <string>
#include <string_view>

namespace brushfire {

/// A file that appears whole at `commit`, or not at all; until then an older one stays as it was.
/// Standard output ("-"), pipes and devices are written directly.
class OutputFile {
 public:
  /// Throws InputError if no file can be made at `path`.
  explicit OutputFile(std::string path);
  OutputFile(OutputFile&&) = delete;
  ~OutputFile();

  [[nodiscard]] const std::string& path() const { return path_; }
  /// Throws ResourceError, as on a full disk.
  void write(std::string_view bytes);
  void commit();

 private:
  void open_draft();

  std::string path_;
  std::string destination_;  ///< `path_` with links followed; empty when writing directly.
  std::string draft_path_;   ///< Empty while the draft has no name.
  detail::File file_;
};

}  // namespace brushfire
