#pragma once

#include <brushfire/loaders/assembly/arc_list.hpp>
#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/load.hpp>

#include <cmath>
#include <limits>
#include <string_view>

namespace brushfire::detail {

/// The end of each message about a negative weight.
inline constexpr std::string_view kNegativeAdvice =
    ", and shortest paths need weights of 0 or more; --weights abs takes their magnitudes";

/// What the options make of a file's values.
struct ValueRule {
  explicit ValueRule(const LoadOptions& options)
      : rule(options.weights),
        kept(options.purpose != Purpose::kHops && rule != WeightRule::kUnit),
        drop_zeros(options.drop_zeros),
        // A sum can still come out right, so it is checked once it is made.
        lengths_only(options.purpose == Purpose::kLengths && options.duplicates == Duplicates::kMin) {}

  [[nodiscard]] ValueType type_for(Field field) const {
    if (!kept || field == Field::kPattern) return ValueType::kNone;
    return field == Field::kInteger ? ValueType::kInteger : ValueType::kReal;
  }

  [[nodiscard]] Value weigh(std::int64_t value) const {
    if (rule == WeightRule::kImag) return 0;
    if (value == std::numeric_limits<std::int64_t>::min() && (rule == WeightRule::kAbs || mirror_negated)) {
      refuse("the magnitude of ", value, " is past 63 bits");
    }
    return checked(rule == WeightRule::kAbs ? std::abs(value) : value);
  }

  [[nodiscard]] Value weigh(double real, double imaginary = 0) const {
    if (rule == WeightRule::kImag) real = imaginary;
    if (rule == WeightRule::kAbs) real = imaginary == 0 ? std::abs(real) : std::hypot(real, imaginary);
    return value_of(checked(real + 0.0));  // the sum turns -0 into 0
  }

  WeightRule rule;
  bool kept;
  bool drop_zeros;
  bool lengths_only;
  bool mirror_negated = false;

 private:
  template <class Weight>
  [[nodiscard]] Weight checked(Weight weight) const {
    if (!lengths_only || weight == 0 || (weight > 0 && !mirror_negated)) return weight;
    if (weight < 0) refuse("the weight ", weight, " is negative", kNegativeAdvice);
    if (weight > 0) refuse("the mirror of the weight ", weight, " is negative", kNegativeAdvice);
    refuse("the weight is NaN, which is no length; --weights unit ignores the values");
  }
};

}  // namespace brushfire::detail
