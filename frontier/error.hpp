#pragma once

#include <stdexcept>

namespace brushfire {

/// The caller's data or arguments are at fault. The message names the value and the way out.
class InputError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// The machine could not do the job: no GPU, too little memory, a full disk.
class ResourceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace brushfire
