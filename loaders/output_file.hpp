#pragma once

#include <brushfire/loaders/io/file.hpp>

#include <atomic>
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
  void name_draft();
  void forget_draft();

  std::string path_;
  std::string destination_;                     ///< `path_` with links followed; empty when writing directly.
  std::string draft_path_;                      ///< Empty while the draft has no name.
  std::atomic<char*>* listed_draft_ = nullptr;  ///< Where `remove_drafts` finds that name.
  detail::File file_;
};

namespace detail {
/// Removes the drafts that have a name, as all do on NFS. It is for a signal handler that ends the process.
void remove_drafts() noexcept;
}  // namespace detail

}  // namespace brushfire
