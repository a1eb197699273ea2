#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/output_file.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <random>

namespace brushfire {
namespace {

using detail::concat;
using detail::File;

constexpr mode_t kNewFileMode = 0666;  // less the umask

/// Whoever takes a name out of here owns it, so a signal handler never reads one that was freed.
std::array<std::atomic<char*>, 16> named_drafts;

std::string folder_of(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "./" : path.substr(0, slash + 1);
}

std::string draft_beside(const std::string& path) {
  return concat(folder_of(path), ".brushfire-", getpid(), "-", std::random_device()(), ".part");
}

std::string follow_links(std::filesystem::path path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int i = 0; i < kMostLinks && std::filesystem::is_symlink(path, error); ++i) {
    path = path.parent_path() / std::filesystem::read_symlink(path, error);
  }
  return path.string();
}

void check(int status) {
  if (status != 0) throw ResourceError(detail::system_error_text());
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  if (path_.empty()) detail::refuse("the name of the output file is empty");
  struct stat older {};
  const bool exists = stat(path_.c_str(), &older) == 0;
  if (path_ == "-" || path_ == "/dev/stdout") {
    file_ = File(dup(STDOUT_FILENO));
  } else if (exists && !S_ISREG(older.st_mode)) {
    file_ = File(open(path_.c_str(), O_WRONLY | O_CLOEXEC));
  } else if (exists ? access(path_.c_str(), W_OK) == 0 : errno == ENOENT) {
    destination_ = follow_links(path_);
    open_draft();
    if (exists && file_.is_open()) fchmod(file_.descriptor(), older.st_mode & ACCESSPERMS);
  }
  if (file_.is_open()) return;
  const bool full = errno == ENOSPC || errno == EDQUOT;
  const std::string cause = detail::system_error_text();
  forget_draft();
  if (full) throw ResourceError(concat("cannot write ", path_, ": ", cause));
  detail::refuse("cannot write ", path_, ": ", cause);
}

void OutputFile::open_draft() {
  // A draft with no name vanishes even if the process is killed. Naming it later takes /proc.
  if (access("/proc/self/fd", X_OK) == 0) {
    file_ = File(open(folder_of(destination_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kNewFileMode));
  }
  if (file_.is_open()) return;
  name_draft();
  file_ = File(open(draft_path_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kNewFileMode));
}

void OutputFile::name_draft() {
  draft_path_ = draft_beside(destination_);
  char* const name = strdup(draft_path_.c_str());
  for (std::atomic<char*>& place : named_drafts) {
    char* vacant = nullptr;
    if (!place.compare_exchange_strong(vacant, name)) continue;
    listed_draft_ = &place;
    return;
  }
  std::free(name);
}

void OutputFile::forget_draft() {
  if (listed_draft_ != nullptr) std::free(listed_draft_->exchange(nullptr));
  listed_draft_ = nullptr;
  draft_path_.clear();
}

void detail::remove_drafts() noexcept {
  for (std::atomic<char*>& place : named_drafts) {
    if (const char* name = place.exchange(nullptr)) unlink(name);
  }
}

OutputFile::~OutputFile() {
  if (!draft_path_.empty()) unlink(draft_path_.c_str());
  forget_draft();
}

void OutputFile::write(std::string_view bytes) try {
  file_.write(bytes);
} catch (const ResourceError& error) {
  throw ResourceError(concat("cannot write ", path_, ": ", error.what()));
}

void OutputFile::commit() try {
  if (destination_.empty()) return file_.close();
  // Only an older file has anything to lose in a power cut, so only then is the disk waited for.
  if (access(destination_.c_str(), F_OK) == 0) check(fdatasync(file_.descriptor()));
  if (draft_path_.empty()) {
    name_draft();
    check(linkat(AT_FDCWD, concat("/proc/self/fd/", file_.descriptor()).c_str(), AT_FDCWD,
                 draft_path_.c_str(), AT_SYMLINK_FOLLOW));
  }
  file_.close();
  check(std::rename(draft_path_.c_str(), destination_.c_str()));
  forget_draft();
} catch (const ResourceError& error) {
  throw ResourceError(concat("cannot write ", path_, ": ", error.what()));
}

}  // namespace brushfire
