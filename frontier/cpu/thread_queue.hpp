#pragma once

#include <brushfire/frontier/cpu/atomics.hpp>
#include <brushfire/frontier/queue.hpp>

namespace brushfire::detail::cpu {
using brushfire::ThreadQueue;
}
