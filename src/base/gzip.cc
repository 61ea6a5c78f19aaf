#include "base/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <memory>
#include <new>

#include "base/limits.h"

namespace easel {
namespace {

// zlib takes the kind of header as a number added to the window size.
constexpr int write_gzip_header = MAX_WBITS + 16;
constexpr int read_any_header = MAX_WBITS + 32;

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
  z_stream stream = reading(compressed);
  if (inflateInit2(&stream, read_any_header) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);

  std::string bytes;
  std::array<char, 32 * limits::kib> chunk;
  while (true) {
    write_to(stream, chunk.data(), chunk.size());
    const int status = inflate(&stream, Z_NO_FLUSH);
    bytes.append(chunk.data(), chunk.size() - stream.avail_out);
    if (bytes.size() > bytes_max) {
      return fail(ErrorCode::too_large, "it inflates to more than {} bytes", bytes_max);
    }
    if (status == Z_STREAM_END) {
      if (stream.avail_in == 0) return bytes;
      inflateReset(&stream);  // a gzip file may be several streams in a row
    } else if (status == Z_BUF_ERROR) {
      return invalid("the compressed stream ends too early");
    } else if (status != Z_OK) {
      return invalid("{}", stream.msg != nullptr ? stream.msg : "it is not a gzip stream");
    }
  }
}

}  // namespace easel
