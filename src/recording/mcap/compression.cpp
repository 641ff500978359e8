#include "mcap/compression.hpp"

#include <utility>

#include <fmt/format.h>
#include <lz4frame.h>
#include <zstd.h>

#include "mcap/records.hpp"

namespace hadley::mcap {
namespace {

bool unpack_lz4(std::string_view packed, std::string& raw) {
  LZ4F_dctx* made = nullptr;
  if (LZ4F_isError(LZ4F_createDecompressionContext(&made, LZ4F_VERSION)) != 0) return false;
  const std::unique_ptr<LZ4F_dctx, decltype(&LZ4F_freeDecompressionContext)> context(made,
                                                                                     LZ4F_freeDecompressionContext);
  std::size_t filled = 0;
  // Each call ends with a frame.
  while (!packed.empty()) {
    std::size_t taken = packed.size(), given = raw.size() - filled;
    if (LZ4F_decompress(made, raw.data() + filled, &given, packed.data(), &taken, nullptr) != 0) return false;
    packed.remove_prefix(taken);
    filled += given;
  }
  return filled == raw.size();
}

class ZstdStream final : public std::streambuf {
 public:
  explicit ZstdStream(std::unique_ptr<std::streambuf> source) : source_(std::move(source)) {}

 private:
  int_type underflow() override {
    ZSTD_outBuffer out{raw_.data(), raw_.size(), 0};
    for (bool ended = false; out.pos == 0 && !ended;) {
      if (in_.pos == in_.size) {
        in_ = {packed_.data(), static_cast<std::size_t>(source_->sgetn(packed_.data(), std::ssize(packed_))), 0};
      }
      ended = ZSTD_isError(ZSTD_decompressStream(context_.get(), &out, &in_)) != 0 || in_.size == 0;
    }
    setg(raw_.data(), raw_.data(), raw_.data() + out.pos);
    return out.pos == 0 ? traits_type::eof() : traits_type::to_int_type(raw_.front());
  }

  std::unique_ptr<std::streambuf> source_;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::string packed_ = std::string(ZSTD_DStreamInSize(), '\0'), raw_ = std::string(ZSTD_DStreamOutSize(), '\0');
  ZSTD_inBuffer in_{};
};

}  // namespace

void unpack(std::string_view compression, std::string_view packed, std::string& raw) {
  bool whole = false;
  if (compression == "zstd") {
    whole = ZSTD_decompress(raw.data(), raw.size(), packed.data(), packed.size()) == raw.size();
  } else if (compression == "lz4") {
    whole = unpack_lz4(packed, raw);
  } else if (compression.empty()) {
    whole = packed.size() == raw.size();
    raw = packed;
  } else {
    throw Broken(fmt::format("has a chunk that is packed with {:.20}, not zstd or lz4", compression));
  }
  if (!whole) throw Broken("has a damaged chunk");
}

std::unique_ptr<std::streambuf> zstd_stream(std::unique_ptr<std::streambuf> packed) {
  return std::make_unique<ZstdStream>(std::move(packed));
}

}  // namespace hadley::mcap
