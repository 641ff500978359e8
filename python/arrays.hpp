#pragma once

#include <span>

#include <pybind11/numpy.h>

#include "bindings.hpp"

namespace hadley::python {

// Every array is a copy, so it stays true when the simulation moves on. Strides are spelled out, because pybind11
// before 2.12 works out wrong ones under NumPy 2.
template <class Vector>
py::array_t<double> array_of(const Vector& vector) {
  return py::array_t<double>({static_cast<py::ssize_t>(vector.size())}, {sizeof(double)}, vector.data());
}

template <class Item, std::size_t kMost>
py::array_t<double> column_of(const std::array<Item, kMost>& items, int count, double Item::* field) {
  std::array<double, kMost> values{};
  for (int i = 0; i < count; ++i) values[i] = items[i].*field;
  return array_of(std::span(values).first(count));
}

template <class Number, class Pixel>
py::array_t<Number> image_of(const std::vector<Pixel>& pixels, int rows, int columns) {
  static_assert(sizeof(Number) == sizeof(Pixel));
  return py::array_t<Number>({rows, columns}, {sizeof(Number) * columns, sizeof(Number)},
                             reinterpret_cast<const Number*>(pixels.data()));
}

}  // namespace hadley::python
