#pragma once

#include "dataset/folder.hpp"
#include "dataset/place.hpp"

namespace hadley::dataset {

// Takes a frame's pictures at its place, labels them, and writes them with their record.
void record_frame(Place& place, int frame, const Folder& folder);

}  // namespace hadley::dataset
