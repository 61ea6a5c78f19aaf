#include "base/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <memory>
#include <new>

#include <brotli/decode.h>

#include "base/limits.h"

namespace easel {
namespace {

// zlib takes the kind of header as a number added to the window size.
constexpr int write_gzip_header = MAX_WBITS + 16;
constexpr int read_any_header = MAX_WBITS + 32;
constexpr int read_no_header = -MAX_WBITS;

using Chunk = std::array<char, 32 * limits::kib>;

z_stream reading(std::string_view bytes) {
  z_stream stream{};
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  return stream;
}

void write_to(z_stream& stream, char* data, std::size_t size) {
  stream.next_out = reinterpret_cast<Bytef*>(data);
  stream.avail_out = static_cast<uInt>(size);
}

Failure too_large(std::size_t bytes_max) {
  return fail(ErrorCode::too_large, "it inflates to more than {} bytes", bytes_max);
}

Result<std::string> inflate_all(std::string_view compressed, int header, std::size_t bytes_max) {
  z_stream stream = reading(compressed);
  if (inflateInit2(&stream, header) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);

  std::string bytes;
  Chunk chunk;
  while (true) {
    write_to(stream, chunk.data(), chunk.size());
    const int status = inflate(&stream, Z_NO_FLUSH);
    bytes.append(chunk.data(), chunk.size() - stream.avail_out);
    if (bytes.size() > bytes_max) return too_large(bytes_max);
    if (status == Z_STREAM_END) {
      // Some servers pad the stream, or end it with a line break.
      const std::string_view rest = compressed.substr(compressed.size() - stream.avail_in);
      if (rest.find_first_not_of(std::string_view("\0\r\n", 3)) == std::string_view::npos)
        return bytes;
      inflateReset(&stream);  // a gzip file may be several streams in a row
    } else if (status == Z_BUF_ERROR) {
      return invalid("the compressed stream ends too early");
    } else if (status != Z_OK) {
      return invalid("{}", stream.msg != nullptr ? stream.msg : "it is not a gzip stream");
    }
  }
}

}  // namespace

std::string gzip(std::string_view bytes) {
  z_stream stream = reading(bytes);
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, write_gzip_header, 8, Z_DEFAULT_STRATEGY) !=
      Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> closer(&stream, deflateEnd);
  std::string compressed(deflateBound(&stream, bytes.size()), '\0');
  write_to(stream, compressed.data(), compressed.size());
  deflate(&stream, Z_FINISH);
  compressed.resize(stream.total_out);
  return compressed;
}

Result<std::string> gunzip(std::string_view compressed, std::size_t bytes_max) {
  return inflate_all(compressed, read_any_header, bytes_max);
}

Result<std::string> inflate_deflated(std::string_view compressed, std::size_t bytes_max) {
  const bool has_header = compressed.starts_with("\x1f\x8b") ||
                          (!compressed.empty() && (compressed.front() & 0x0f) == Z_DEFLATED);
  return inflate_all(compressed, has_header ? read_any_header : read_no_header, bytes_max);
}

Result<std::string> inflate_brotli(std::string_view compressed, std::size_t bytes_max) {
  const std::unique_ptr<BrotliDecoderState, decltype(&BrotliDecoderDestroyInstance)> decoder(
      BrotliDecoderCreateInstance(nullptr, nullptr, nullptr), BrotliDecoderDestroyInstance);
  if (!decoder) throw std::bad_alloc();
  const auto* input = reinterpret_cast<const std::uint8_t*>(compressed.data());
  std::size_t input_left = compressed.size();
  std::string bytes;
  Chunk chunk;
  while (true) {
    auto* output = reinterpret_cast<std::uint8_t*>(chunk.data());
    std::size_t room = chunk.size();
    const BrotliDecoderResult status =
        BrotliDecoderDecompressStream(decoder.get(), &input_left, &input, &room, &output, nullptr);
    bytes.append(chunk.data(), chunk.size() - room);
    if (bytes.size() > bytes_max) return too_large(bytes_max);
    if (status == BROTLI_DECODER_RESULT_SUCCESS) return bytes;
    if (status == BROTLI_DECODER_RESULT_ERROR) return invalid("it is not a Brotli stream");
    if (status == BROTLI_DECODER_RESULT_NEEDS_MORE_INPUT)
      return invalid("the compressed stream ends too early");
  }
}

}  // namespace easel
