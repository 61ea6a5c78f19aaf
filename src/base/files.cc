#include "base/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>

namespace easel {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Result<std::string> read_file(const Path& path, std::size_t bytes_max) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string content;
  std::array<char, 4096> chunk;
  while (file) {
    const ssize_t count = read(file.get(), chunk.data(), chunk.size());
    if (count == 0) return content;
    if (count < 0) break;
    content.append(chunk.data(), count);
    if (content.size() > bytes_max)
      return fail(ErrorCode::too_large, "{} has more than {} bytes", path.string(), bytes_max);
  }
  return fail_with_errno("Cannot read " + path.string());
}

// write() may take only a part, with no error, as when a disk fills up. So it is called again with
// the rest.
bool write_all(const Descriptor& file, std::string_view bytes) {
  while (file && !bytes.empty()) {
    const ssize_t count = write(file.get(), bytes.data(), bytes.size());
    if (count < 0) return false;
    bytes.remove_prefix(count);
  }
  return static_cast<bool>(file);
}

bool lies_in(const Path& path, const Path& folder) {
  const Path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

Result<> write_private_file(const Path& path, std::string_view content) {
  const Path draft = path.string() + ".new";
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  const bool written = write_all(file, content) && fsync(file.get()) == 0 &&
                       std::rename(draft.c_str(), path.c_str()) == 0;
  if (!written) return fail_with_errno("Cannot write " + path.string());
  // The new name is on disk only once its folder is.
  const Path folder = std::filesystem::absolute(path).parent_path();
  fsync(Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)).get());
  return {};
}

Result<Descriptor> lock_file(const Path& path) {
  Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (file && flock(file.get(), LOCK_EX | LOCK_NB) == 0) return file;
  if (errno == EWOULDBLOCK) return fail(ErrorCode::conflict, "{} is locked", path.string());
  return fail_with_errno("Cannot lock " + path.string());
}

}  // namespace easel
