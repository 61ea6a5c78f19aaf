#include "supervisor/backup/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <cstring>
#include <ctime>
#include <span>

#include "base/files.h"
#include "base/limits.h"

namespace easel {
namespace {

constexpr std::size_t chunk_bytes = 64 * limits::kib;
constexpr mode_t owner_only = 0600;

// Copies chunk by chunk, and returns the checksum. `take` fills a buffer and returns its length,
// and `put` writes it out.
Result<std::string> pump(auto take, auto put) {
  std::array<char, chunk_bytes> chunk;
  uLong checksum = 0;
  while (const std::size_t count = TRY(take(chunk))) {
    checksum = crc32_z(checksum, reinterpret_cast<const Bytef*>(chunk.data()), count);
    TRY(put(std::string_view(chunk.data(), count)));
  }
  return fmt::format("crc32:{:08x}", checksum);
}

std::string reason_of(archive* handle) {
  const char* reason = archive_error_string(handle);
  return reason != nullptr ? reason : "it ends too soon";
}

Descriptor create_private(const Path& file) {
  return Descriptor(::open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, owner_only));
}

}  // namespace

Result<ArchiveWriter> ArchiveWriter::create(const Path& file) {
  ArchiveWriter writer;
  writer.file_ = create_private(file);
  if (!writer.file_) return fail_with_errno("Cannot write " + file.string());
  writer.archive_.reset(archive_write_new(), archive_write_free);
  archive* handle = writer.archive_.get();
  if (archive_write_set_format_pax_restricted(handle) != ARCHIVE_OK ||
      archive_write_add_filter_gzip(handle) != ARCHIVE_OK ||
      archive_write_open_fd(handle, writer.file_.get()) != ARCHIVE_OK)
    return writer.failure();
  return writer;
}

Result<std::string> ArchiveWriter::add(const std::string& name, const Path& source) {
  const Descriptor file(::open(source.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return fail_with_errno("Cannot read " + source.string());
  const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                            archive_entry_free);
  archive_entry_set_pathname(entry.get(), name.c_str());
  archive_entry_set_mode(entry.get(), AE_IFREG | owner_only);
  archive_entry_set_size(entry.get(), static_cast<la_int64_t>(std::filesystem::file_size(source)));
  archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
  if (archive_write_header(archive_.get(), entry.get()) != ARCHIVE_OK) return failure();

  return pump(
      [&](std::span<char> chunk) -> Result<std::size_t> {
        const ssize_t count = ::read(file.get(), chunk.data(), chunk.size());
        if (count < 0) return fail_with_errno("Cannot read " + source.string());
        return count;
      },
      [&](std::string_view chunk) -> Result<> {
        if (archive_write_data(archive_.get(), chunk.data(), chunk.size()) == std::ssize(chunk))
          return {};
        return failure();
      });
}

Result<> ArchiveWriter::finish() {
  if (archive_write_close(archive_.get()) != ARCHIVE_OK) return failure();
  if (fsync(file_.get()) != 0) return fail_with_errno("Cannot write the archive");
  return {};
}

Failure ArchiveWriter::failure() const {
  const int error = archive_errno(archive_.get());
  return fail("Cannot write the archive: {}",
              error > 0 ? std::strerror(error) : reason_of(archive_.get()));
}

Result<ArchiveReader> ArchiveReader::open(const Path& file) {
  if (access(file.c_str(), R_OK) != 0) return fail_with_errno("Cannot read " + file.string());
  ArchiveReader reader;
  reader.archive_.reset(archive_read_new(), archive_read_free);
  archive* handle = reader.archive_.get();
  archive_read_support_format_tar(handle);
  archive_read_support_filter_gzip(handle);
  if (archive_read_open_filename(handle, file.c_str(), chunk_bytes) != ARCHIVE_OK)
    return reader.failure();
  return reader;
}

Result<std::optional<std::string>> ArchiveReader::next() {
  archive_entry* entry = nullptr;
  int outcome = ARCHIVE_OK;
  do {
    outcome = archive_read_next_header(archive_.get(), &entry);
  } while (outcome == ARCHIVE_OK && archive_entry_filetype(entry) == AE_IFDIR);
  if (outcome == ARCHIVE_EOF) return std::nullopt;
  if (outcome != ARCHIVE_OK || archive_entry_pathname(entry) == nullptr) return failure();
  return archive_entry_pathname(entry);
}

Result<std::string> ArchiveReader::extract_to(const Path& target) {
  const Descriptor file = create_private(target);
  const auto cannot_write = [&] { return fail_with_errno("Cannot write " + target.string()); };
  if (!file) return cannot_write();
  std::string checksum = TRY(pump(
      [&](std::span<char> chunk) -> Result<std::size_t> {
        const la_ssize_t count = archive_read_data(archive_.get(), chunk.data(), chunk.size());
        if (count < 0) return failure();
        return count;
      },
      [&](std::string_view bytes) -> Result<> {
        if (write_all(file, bytes)) return {};
        return cannot_write();
      }));
  if (fsync(file.get()) != 0) return cannot_write();
  return checksum;
}

Failure ArchiveReader::failure() const {
  return invalid("The file is damaged, or is not an Easel backup: {}", reason_of(archive_.get()));
}

}  // namespace easel
