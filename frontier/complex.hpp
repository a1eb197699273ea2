#pragma once

#include <brushfire/frontier/vertex.hpp>

#include <type_traits>

namespace brushfire {

/// A complex number for both backends. It has the layout of `std::complex`, but is aligned to its whole size,
/// as one compare-and-swap needs.
template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  static_assert(std::is_same_v<Real, float> || std::is_same_v<Real, double>);

  Real real;
  Real imag;

  BRUSHFIRE_HD friend constexpr Complex operator+(Complex a, Complex b) {
    return {a.real + b.real, a.imag + b.imag};
  }
  BRUSHFIRE_HD friend constexpr Complex operator-(Complex a, Complex b) {
    return {a.real - b.real, a.imag - b.imag};
  }
  BRUSHFIRE_HD friend constexpr Complex operator*(Complex a, Complex b) {
    return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
  }
  BRUSHFIRE_HD friend constexpr Complex operator*(Complex a, Real scale) {
    return {a.real * scale, a.imag * scale};
  }
  BRUSHFIRE_HD friend constexpr Complex operator*(Real scale, Complex a) { return a * scale; }
  BRUSHFIRE_HD friend constexpr bool operator==(Complex a, Complex b) {
    return a.real == b.real && a.imag == b.imag;
  }
};

}  // namespace brushfire
