// Bytes pass three stages, each of which lets through what it does not know: gzip, the other compressions,
// and tar or zip. They are apart so that a compression can be read to its checksum after its archive has
// ended.
#include <brushfire/loaders/io/archive_reader.hpp>
#include <brushfire/loaders/io/gunzip.hpp>
#include <brushfire/loaders/io/members.hpp>
#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/io/unpacker.hpp>

#include <unistd.h>

#include <vector>

namespace brushfire::detail {
namespace {

class ArchiveUnpacker final : public Unpacker {
 public:
  ArchiveUnpacker(const File& file, const std::string& path, std::string wanted)
      : source_(std::bind_front(&File::read_some, &file)),
        seekable_(file.size() ? &file : nullptr),
        origin_(lseek(file.descriptor(), 0, SEEK_CUR)),
        wanted_(std::move(wanted)) {
    find_graph(path);
  }

  /// Unpacks the member that `outer` has chosen, which it reads like a pipe.
  explicit ArchiveUnpacker(std::unique_ptr<Unpacker> outer)
      : outer_(std::move(outer)), source_(std::bind_front(&Unpacker::read_some, outer_.get())) {
    find_graph(outer_->member());
  }

  void rewind() const { lseek(seekable_->descriptor(), origin_, SEEK_SET); }
  [[nodiscard]] bool chose_member() const { return !chosen_.empty(); }

  std::size_t read_some(char* buffer, std::size_t bytes) override {
    while (unread_name_.empty()) {
      if (const std::size_t count = container_->read_some(buffer, bytes)) return count;
      if (!arrays_ || !next_member()) return finish();
      unread_name_ = current_ + '\n';
    }
    const std::size_t count = unread_name_.copy(buffer, bytes);
    unread_name_.erase(0, count);
    return count;
  }

  [[nodiscard]] std::uint64_t packed_bytes_read() const override {
    if (outer_) return outer_->packed_bytes_read();
    return gunzip_ ? gunzip_->file_bytes_read() : container_->source_bytes_read();
  }

  [[nodiscard]] std::string packing() const override {
    const std::string outside = outer_ ? outer_->packing() : "";
    std::vector<std::string_view> layers;
    if (outer_) layers.emplace_back(outside);
    if (gunzip_ && gunzip_->inflates()) layers.emplace_back("gzip");
    for (const auto* stage : {&filters_, &container_}) {
      if (!*stage) continue;
      for (const std::string_view layer : (*stage)->layers()) layers.push_back(layer);
    }
    return join(layers);
  }

  [[nodiscard]] std::string member() const override {
    return outer_ && !chose_member() ? outer_->member() : chosen_;
  }

 private:
  [[nodiscard]] bool is_archive() const { return !container_->layers().empty(); }

  void find_graph(const std::string& path) {
    start();
    if (!next_member() || !is_archive()) return;
    arrays_ = wanted_.empty() && holds_arrays(path, current_);
    if (arrays_) {
      unread_name_ = current_ + '\n';
    } else {
      choose_member();
    }
  }

  void start() {
    const ArchiveReader::Support filters{archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                                         archive_read_support_filter_xz, archive_read_support_filter_zstd};
    const ArchiveReader::Support containers{archive_read_support_format_tar, archive_read_support_format_zip};
    container_.reset();
    gunzip_.emplace(source_);
    filters_.emplace(filters, std::bind_front(&Gunzip::read_some, &*gunzip_));
    filters_->next_member();
    if (seekable_ != nullptr && ArchiveUnpacker::packing().empty()) {
      filters_.reset();
      gunzip_.reset();
      rewind();
      container_.emplace(containers, *seekable_);
    } else {
      container_.emplace(containers, std::bind_front(&ArchiveReader::read_some, &*filters_));
    }
  }

  bool next_member() {
    const std::optional<std::string> path = container_->next_member();
    current_ = path.value_or("");
    return path.has_value();
  }

  /// Stops at a certain member. Failing that, a file is read again for the best one.
  void choose_member() {
    constexpr std::size_t kNamesShown = 10;
    std::vector<std::string> shown;
    std::size_t equals = 0;
    do {
      const MemberRank rank = rank_member(current_, wanted_);
      if (shown.size() < kNamesShown) shown.push_back(quote(current_));
      if (rank == best_) ++equals;
      if (rank <= best_) continue;
      best_ = rank;
      chosen_ = current_;
      equals = 1;
      if (rank == MemberRank::kCertain || (seekable_ == nullptr && !is_suitesparse_extra())) return;
    } while (next_member());

    if (best_ == MemberRank::kNever || equals > 1 || seekable_ == nullptr) {
      refuse(
          wanted_.empty() ? "cannot tell which member is the graph" : "no single member is " + quote(wanted_),
          "; the archive holds ", join(shown), shown.size() == kNamesShown ? ", ..." : "",
          ". Choose with --member");
    }
    rewind();
    start();
    while (next_member() && current_ != chosen_) {
    }
  }

  /// NAME/NAME_something, which may come before NAME/NAME.mtx.
  [[nodiscard]] bool is_suitesparse_extra() const {
    const std::string folder = current_.substr(0, current_.find('/'));
    return wanted_.empty() && current_.starts_with(concat(folder, "/", folder, "_"));
  }

  /// Reads to the end, to find a truncated archive, a wrong checksum, or in a pipe a member as likely as the
  /// one taken. Returns 0.
  std::size_t finish() {
    while (next_member()) {
      if (best_ != MemberRank::kCertain && rank_member(current_, wanted_) >= best_) {
        refuse("the archive also holds ", quote(current_), ". Choose with --member");
      }
    }
    std::string rest(std::size_t{1} << 16, '\0');
    while (filters_ && (filters_->read_some(rest.data(), rest.size()) > 0 ||
                        gunzip_->read_some(rest.data(), rest.size()) > 0)) {
    }
    return 0;
  }

  std::unique_ptr<Unpacker> outer_;
  ReadSome source_;
  const File* seekable_ = nullptr;
  off_t origin_ = 0;
  std::string wanted_;
  std::optional<Gunzip> gunzip_;
  std::optional<ArchiveReader> filters_;
  std::optional<ArchiveReader> container_;
  std::string current_;
  std::string chosen_;
  MemberRank best_ = MemberRank::kNever;
  bool arrays_ = false;
  std::string unread_name_;  ///< Of the array that comes next.
};

}  // namespace

std::unique_ptr<Unpacker> Unpacker::open(const File& file, const std::string& path,
                                         const std::string& member) {
  constexpr int kMostArchives = 3;  // an archive can hold itself
  auto unpacker = std::make_unique<ArchiveUnpacker>(file, path, member);
  for (int archives = 0; archives < kMostArchives && unpacker->chose_member(); ++archives)
    unpacker = std::make_unique<ArchiveUnpacker>(std::move(unpacker));
  // A plain file is read directly, which saves a copy and allows mapping. A pipe cannot take its bytes back.
  if (!unpacker->packing().empty() || !file.size()) return unpacker;
  unpacker->rewind();
  return nullptr;
}

}  // namespace brushfire::detail
