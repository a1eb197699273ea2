#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace brushfire {

/// Hears how far a stage has come. `total` is 0 where it is unknown, and `done` is then in bytes. Calls come
/// from any thread, one at a time.
using ProgressListener = std::function<void(std::string_view stage, std::uint64_t done, std::uint64_t total)>;

}  // namespace brushfire
