#pragma once

#include <string>

namespace hadley::core {

// As UTF-8 with \n line ends, whether it was saved as UTF-8, UTF-16 or Latin-1, with a BOM or CRLF.
std::string decode_text(std::string bytes);

}  // namespace hadley::core
