#pragma once

#include "core/json.hpp"
#include "dataset/folder.hpp"

namespace hadley::dataset {

// Gathers the first frames' records in three COCO files: all of them, and each split. Ids are the same in all three,
// and stay when frames are added. Returns the counts of images and instances.
core::Json write_coco(const Folder& folder, int frames);

}  // namespace hadley::dataset
