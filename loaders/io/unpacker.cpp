#include <brushfire/loaders/format.hpp>
#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/io/unpacker.hpp>

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <new>
#include <vector>

namespace brushfire::detail {
namespace {

/// How likely a member of an archive is to be its graph.
enum class Rank { kNever, kPossible, kLikely, kCertain };

Rank rank_member(std::string_view path, const std::string& wanted) {
  const std::size_t slash = path.rfind('/');
  const std::string_view base = path.substr(slash + 1);  // npos + 1 is 0
  if (!wanted.empty()) return path == wanted ? Rank::kCertain : base == wanted ? Rank::kLikely : Rank::kNever;

  std::string_view folder = slash == std::string_view::npos ? "" : path.substr(0, slash);
  folder.remove_prefix(folder.rfind('/') + 1);
  if (base == concat(folder, ".mtx")) return Rank::kCertain;  // SuiteSparse
  const std::string lower = lower_case(base);
  if (lower.starts_with('.') || lower.starts_with("readme") || lower.starts_with("licen") ||
      is_one_of(extension_of(base), {"html", "md", "pdf", "png", "xml", "rels"})) {
    return Rank::kNever;
  }
  const bool likely = format_of_path(base) != Format::kEdgeList || lower.starts_with("out.") ||  // KONECT
                      lower.find("edge") != std::string::npos || is_one_of(extension_of(base), {"el", "wel"});
  return likely ? Rank::kLikely : Rank::kPossible;
}

/// libarchive ignores the checksum at the end of a gzip file, so a flipped bit could pass for another weight.
class GzipCheck {
 public:
  void add(const char* bytes, std::size_t count) {
    crc_ = static_cast<std::uint32_t>(crc32_z(crc_, reinterpret_cast<const Bytef*>(bytes), count));
    size_ += static_cast<std::uint32_t>(count);
  }

  void verify(const File& file) const {
    const Array<const char> packed = file.map();
    std::array<std::uint32_t, 2> trailer{};
    std::memcpy(trailer.data(), packed.end() - sizeof trailer, sizeof trailer);
    const auto [crc, size] = trailer;
    // The trailer covers only the last part of a file that was joined from several, and padding is no
    // trailer.
    const bool covers_all =
        size == size_ ||
        (size != 0 &&
         std::string_view(packed.data(), packed.size()).find("\x1f\x8b\x08", 1) == std::string_view::npos);
    if (covers_all && crc != crc_) refuse("it fails its gzip checksum, so it is damaged; fetch it again");
  }

 private:
  std::uint32_t crc_ = 0;
  std::uint32_t size_ = 0;  ///< Wraps, as gzip's does.
};

class ArchiveUnpacker final : public Unpacker {
 public:
  ArchiveUnpacker(const File& file, std::string wanted) : file_(file), wanted_(std::move(wanted)) {
    start();
    if (next_member() && is_archive()) choose_member();
    if (file.size() && ArchiveUnpacker::packing() == "gzip") gzip_check_.emplace();
  }

  [[nodiscard]] bool is_plain() const { return !is_archive() && archive_filter_count(reader_.get()) == 1; }

  std::size_t read_some(char* buffer, std::size_t bytes) override {
    if (ended_) return 0;
    const la_ssize_t count = archive_read_data(reader_.get(), buffer, bytes);
    if (count < 0) fail();
    if (gzip_check_) gzip_check_->add(buffer, static_cast<std::size_t>(count));
    if (count == 0) finish();
    return static_cast<std::size_t>(count);
  }

  [[nodiscard]] std::uint64_t packed_bytes_read() const override {
    return static_cast<std::uint64_t>(archive_filter_bytes(reader_.get(), -1));
  }

  [[nodiscard]] std::string packing() const override {
    std::vector<std::string_view> layers;
    for (int i = archive_filter_count(reader_.get()) - 2; i >= 0; --i) {
      layers.emplace_back(archive_filter_name(reader_.get(), i));
    }
    if (is_archive()) layers.emplace_back(container() == ARCHIVE_FORMAT_ZIP ? "zip" : "tar");
    return join(layers);
  }

  [[nodiscard]] std::string member() const override { return chosen_; }

 private:
  [[nodiscard]] int container() const { return archive_format(reader_.get()) & ARCHIVE_FORMAT_BASE_MASK; }
  [[nodiscard]] bool is_archive() const {
    return container() == ARCHIVE_FORMAT_ZIP || container() == ARCHIVE_FORMAT_TAR;
  }

  [[noreturn]] void fail() const {
    const char* cause = archive_error_string(reader_.get());
    refuse("cannot unpack it (", cause != nullptr ? cause : "no cause given",
           "); if it is truncated or damaged, fetch it again");
  }

  void start() {
    constexpr std::size_t kReadBytes = std::size_t{1} << 16;
    reader_.reset(archive_read_new());
    if (!reader_) throw std::bad_alloc();
    for (const auto enable :
         {archive_read_support_filter_gzip, archive_read_support_filter_bzip2, archive_read_support_filter_xz,
          archive_read_support_filter_zstd, archive_read_support_format_tar, archive_read_support_format_zip,
          archive_read_support_format_raw, archive_read_support_format_empty}) {
      enable(reader_.get());
    }
    if (archive_read_open_fd(reader_.get(), file_.descriptor(), kReadBytes) != ARCHIVE_OK) fail();
    ended_ = false;
  }

  /// Moves to the next regular file.
  bool next_member() {
    while (true) {
      archive_entry* entry = nullptr;
      const int status = archive_read_next_header(reader_.get(), &entry);
      ended_ = status == ARCHIVE_EOF;
      if (ended_) return false;
      if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();
      const char* path = archive_entry_pathname(entry);
      current_ = path != nullptr ? path : "(unnamed)";
      if (archive_entry_filetype(entry) == AE_IFREG) return true;
    }
  }

  /// Stops at a certain member. Failing that, a file is read again for the best one.
  void choose_member() {
    constexpr std::size_t kNamesShown = 10;
    std::vector<std::string> shown;
    std::size_t equals = 0;
    do {
      const Rank rank = rank_member(current_, wanted_);
      if (shown.size() < kNamesShown) shown.push_back(quote(current_));
      if (rank == best_) ++equals;
      if (rank <= best_) continue;
      best_ = rank;
      chosen_ = current_;
      equals = 1;
      if (rank == Rank::kCertain || (!file_.size() && !is_suitesparse_extra())) return;
    } while (next_member());

    if (best_ == Rank::kNever || equals > 1 || !file_.size()) {
      refuse(
          wanted_.empty() ? "cannot tell which member is the graph" : "no single member is " + quote(wanted_),
          "; the archive holds ", join(shown), shown.size() == kNamesShown ? ", ..." : "",
          ". Choose with --member");
    }
    lseek(file_.descriptor(), 0, SEEK_SET);
    start();
    while (next_member() && current_ != chosen_) {
    }
  }

  /// NAME/NAME_something, which may come before NAME/NAME.mtx.
  [[nodiscard]] bool is_suitesparse_extra() const {
    const std::string folder = current_.substr(0, current_.find('/'));
    return wanted_.empty() && current_.starts_with(concat(folder, "/", folder, "_"));
  }

  /// Reads to the end, to find a truncated archive, or in a pipe a member as likely as the one taken.
  void finish() {
    if (gzip_check_) gzip_check_->verify(file_);
    while (is_archive() && next_member()) {
      if (best_ != Rank::kCertain && rank_member(current_, wanted_) >= best_) {
        refuse("the archive also holds ", quote(current_), ". Choose with --member");
      }
    }
    ended_ = true;
  }

  const File& file_;
  std::string wanted_;
  std::unique_ptr<archive, int (*)(archive*)> reader_{nullptr, archive_read_free};
  std::string current_;
  std::string chosen_;
  Rank best_ = Rank::kNever;
  std::optional<GzipCheck> gzip_check_;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<Unpacker> Unpacker::open(const File& file, const std::string&, const std::string& member) {
  const off_t start = lseek(file.descriptor(), 0, SEEK_CUR);
  auto unpacker = std::make_unique<ArchiveUnpacker>(file, member);
  // A plain file is read directly, which saves a copy and allows mapping. A pipe cannot take its bytes back.
  if (!unpacker->is_plain() || !file.size()) return unpacker;
  lseek(file.descriptor(), start, SEEK_SET);
  return nullptr;
}

}  // namespace brushfire::detail
