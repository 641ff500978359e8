#pragma once

#include <span>

#include <pybind11/numpy.h>

#include "bindings.hpp"

namespace hadley::python {

// Every array is a copy, so it stays true when the simulation moves on.
template <class Vector>
py::array_t<double> array_of(const Vector& vector) {
  return py::array_t<double>(vector.size(), vector.data());
}

template <class Item, std::size_t kMost>
py::array_t<double> column_of(const std::array<Item, kMost>& items, int count, double Item::* field) {
  py::array_t<double> values(count);
  for (int i = 0; i < count; ++i) values.mutable_at(i) = items[i].*field;
  return values;
}

template <class Number, class Pixel>
py::array_t<Number> image_of(const std::vector<Pixel>& pixels, int rows, int columns) {
  static_assert(sizeof(Number) == sizeof(Pixel));
  return py::array_t<Number>({rows, columns}, reinterpret_cast<const Number*>(pixels.data()));
}

}  // namespace hadley::python
