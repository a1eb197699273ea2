#include "walk_files.hpp"

#include "console.hpp"

#include <brushfire/loaders/io/message.hpp>

#include <algorithm>

namespace brushfire::cli {
namespace {

constexpr std::size_t kWalkWriteBytes = std::size_t{1} << 16;

void write_out(OutputFile& file, detail::TableText& text) {
  file.write(text.view());
  text.clear();
}

/// Readers of a corpus split at control characters too.
bool splits_words(char c) { return static_cast<unsigned char>(c) <= ' '; }

}  // namespace

WalkTable::WalkTable(OutputFile& file, const VertexIds& ids) : file_(file), ids_(ids) {
  text_.word("walker,step,vertex");
  text_.end_row();
}

void WalkTable::add(std::uint64_t walker, std::uint64_t step, std::span<const Vertex> vertices) {
  for (const Vertex vertex : vertices) {
    text_.number(walker);
    text_.number(step++);
    text_.id(ids_, vertex);
    text_.end_row();
    if (text_.view().size() >= kWalkWriteBytes) write_out(file_, text_);
  }
}

void WalkTable::finish() { write_out(file_, text_); }

WalkCorpus::WalkCorpus(OutputFile& file, const LoadedGraph& loaded) : file_(file), ids_(loaded.ids) {
  if (!ids_.are_text()) return;
  std::unordered_map<std::string, Vertex> owners;
  for (Vertex vertex = 0; vertex < ids_.size(); ++vertex) {
    const auto id = std::get<std::string_view>(ids_[vertex]);
    if (!id.empty() && std::ranges::none_of(id, splits_words)) continue;
    std::string word(id.empty() ? " " : id);
    std::ranges::replace_if(word, splits_words, '_');
    const Vertex owner = ids_.find(word).value_or(owners.emplace(word, vertex).first->second);
    if (owner != vertex) {
      detail::refuse(loaded.reading.name, ": --corpus would write both ", detail::quote(id), " and ",
                     detail::quote(ids_.spell(owner)), " as ", detail::quote(word),
                     ", since spaces part its words; rename one, or use --walks");
    }
    if (respelled_.empty()) {
      tell("warning", detail::concat("spaces part the words of --corpus, so it has ", detail::quote(word),
                                     " for the id ", detail::quote(id), ", and likewise for any others"));
    }
    respelled_.emplace(vertex, std::move(word));
  }
}

void WalkCorpus::add(std::uint64_t first_step, std::span<const Vertex> vertices) {
  // Only the next walk shows that one has ended, so the last word stays in the text until then.
  if (first_step == 0 && !text_.view().empty()) text_.end_row();
  for (const Vertex vertex : vertices) {
    if (text_.view().size() >= kWalkWriteBytes) write_out(file_, text_);
    add_word(vertex);
  }
}

void WalkCorpus::add_word(Vertex vertex) {
  if (!ids_.are_text()) return text_.id(ids_, vertex);
  const auto other = respelled_.find(vertex);
  text_.word(other != respelled_.end() ? other->second : std::get<std::string_view>(ids_[vertex]));
}

void WalkCorpus::finish() {
  if (!text_.view().empty()) text_.end_row();
  write_out(file_, text_);
}

}  // namespace brushfire::cli
