#pragma once

// A .tar.gz of plain files. libarchive does not check gzip's own checksum, so add() and
// extract_to() each return a checksum of the file's content.

#include <memory>
#include <optional>
#include <string>

#include "base/files.h"

struct archive;

namespace easel {

class ArchiveWriter {
 public:
  static Result<ArchiveWriter> create(const Path& file);

  Result<std::string> add(const std::string& name, const Path& source);
  // The archive is on disk when this returns.
  Result<> finish();

 private:
  Failure failure() const;

  Descriptor file_;
  std::shared_ptr<archive> archive_;
};

class ArchiveReader {
 public:
  static Result<ArchiveReader> open(const Path& file);

  // The name of the next file, or nothing after the last.
  Result<std::optional<std::string>> next();
  // Puts that file on disk, for its owner alone.
  Result<std::string> extract_to(const Path& target);

 private:
  Failure failure() const;

  std::shared_ptr<archive> archive_;
};

}  // namespace easel
