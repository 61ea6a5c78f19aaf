#include "model/canvas/line_diff.h"

#include <git2.h>
#include <stdexcept>

#include "base/text.h"

namespace easel {
namespace {

// Line ends make no difference, and nor does a missing one at the end.
std::string with_plain_line_ends(std::string_view text) {
  return text.empty() ? "" : replace_all(std::string(text) + '\n', "\r\n", "\n");
}

int start_hunk(const git_diff_delta* /*file*/, const git_diff_hunk* hunk, void* hunks) {
  // Git places a hunk that only removes lines at the line before it.
  const int line = hunk->new_lines == 0 ? hunk->new_start + 1 : hunk->new_start;
  static_cast<std::vector<Hunk>*>(hunks)->push_back({static_cast<std::size_t>(line)});
  return 0;
}

int add_line(const git_diff_delta* /*file*/, const git_diff_hunk* /*hunk*/,
             const git_diff_line* line, void* hunks) {
  Hunk& hunk = static_cast<std::vector<Hunk>*>(hunks)->back();
  std::vector<std::string>& side =
      line->origin == GIT_DIFF_LINE_ADDITION ? hunk.added : hunk.removed;
  side.emplace_back(line->content, line->content_len - 1);
  return 0;
}

}  // namespace

std::vector<Hunk> diff_lines(std::string_view before, std::string_view after) {
  [[maybe_unused]] static const int is_started = git_libgit2_init();
  const std::string old_text = with_plain_line_ends(before);
  const std::string new_text = with_plain_line_ends(after);
  git_diff_options options = GIT_DIFF_OPTIONS_INIT;
  options.flags = GIT_DIFF_FORCE_TEXT;
  options.context_lines = 0;
  std::vector<Hunk> hunks;
  if (git_diff_buffers(old_text.data(), old_text.size(), nullptr, new_text.data(), new_text.size(),
                       nullptr, &options, nullptr, nullptr, start_hunk, add_line, &hunks) != 0)
    throw std::runtime_error("The texts could not be compared");
  return hunks;
}

}  // namespace easel
