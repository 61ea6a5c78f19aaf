#include "base/zstd.h"

#include <zstd.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <stdexcept>

namespace easel {
namespace {

std::size_t checked(std::size_t result) {
  if (ZSTD_isError(result) != 0) throw std::runtime_error(ZSTD_getErrorName(result));
  return result;
}

}  // namespace

std::string compress_zstd(std::string_view bytes, std::string_view base) {
  constexpr int quickest_level = 1;
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  // Left uninitialised, the room that is not needed takes no memory.
  const std::size_t room = ZSTD_compressBound(bytes.size());
  const auto buffer = std::make_unique_for_overwrite<char[]>(room);
  ZSTD_CCtx_reset(context.get(), ZSTD_reset_session_and_parameters);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel,
                         base.empty() ? quickest_level : ZSTD_CLEVEL_DEFAULT);
  if (!base.empty()) {
    // Without these, a large base would be out of reach.
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_enableLongDistanceMatching,
                           static_cast<int>(base.size() > 1'000'000));
    ZSTD_CCtx_setParameter(
        context.get(), ZSTD_c_windowLog,
        std::max(10, static_cast<int>(std::bit_width(base.size() + bytes.size()))));
    checked(ZSTD_CCtx_refPrefix(context.get(), base.data(), base.size()));
  }
  return {buffer.get(),
          checked(ZSTD_compress2(context.get(), buffer.get(), room, bytes.data(), bytes.size()))};
}

std::string decompress_zstd(std::string_view compressed, std::string_view base) {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
  if (!base.empty()) checked(ZSTD_DCtx_refPrefix(context.get(), base.data(), base.size()));
  std::string bytes(checked(ZSTD_getFrameContentSize(compressed.data(), compressed.size())), '\0');
  checked(ZSTD_decompressDCtx(context.get(), bytes.data(), bytes.size(), compressed.data(),
                              compressed.size()));
  return bytes;
}

}  // namespace easel
