#pragma once

#include <brushfire/loaders/output_file.hpp>
#include <brushfire/loaders/progress.hpp>
#include <brushfire/loaders/vertex_ids.hpp>

#include <charconv>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace brushfire::detail {

/// Rows of delimited text in the making.
class TableText {
 public:
  explicit TableText(char separator) : separator_(separator) {}

  /// In the fewest digits that read back the same.
  template <class Number>
  void number(Number value) {
    char* const start = room_for(kLongestNumber);
    end_field(std::to_chars(start, start + kLongestNumber, value).ptr);
  }

  /// Like `number`, but a whole value gets ".0", so that it reads back as a real.
  void real(double value);

  /// Text of the program's own, which needs no quoting.
  void word(std::string_view text) {
    char* const start = room_for(text.size());
    end_field(start + text.copy(start, text.size()));
  }

  /// A user's text: quoted where needed and, unless spaces separate the fields, kept from acting as a
  /// formula.
  void text(std::string_view text);

  void id(const VertexIds& ids, Vertex vertex);

  /// Ends a row of one field or more.
  void end_row() { buffer_[size_ - 1] = '\n'; }

  [[nodiscard]] std::string_view view() const { return {buffer_.data(), size_}; }
  void clear() { size_ = 0; }

 private:
  static constexpr std::size_t kLongestNumber = 32;

  char* room_for(std::size_t bytes) {
    if (size_ + bytes >= buffer_.size()) buffer_.resize(2 * (size_ + bytes) + 1);
    return &buffer_[size_];
  }

  void end_field(char* end) {
    *end = separator_;
    size_ = static_cast<std::size_t>(end + 1 - buffer_.data());
  }

  char separator_;
  std::string buffer_;
  std::size_t size_ = 0;
};

/// Formats `items` on all threads and writes them in order. format(begin, end, text) adds the rows of some
/// items.
void write_table(OutputFile& file, char separator, std::uint64_t items,
                 const std::function<void(std::uint64_t, std::uint64_t, TableText&)>& format,
                 const ProgressListener& progress = {});

}  // namespace brushfire::detail
