#include "cli/dashboard/log_piece.hpp"

#include <fcntl.h>

#include "system/text.hpp"

namespace ralph::dashboard {
namespace {

constexpr size_t k_longest_piece = 1U << 16U;

}  // namespace

LogPiece read_log(const fs::path& run_folder, const Step& step, size_t from, size_t to) {
  const fs::path path = fs::weakly_canonical(run_folder / step.log);
  if (!is_within(path, fs::weakly_canonical(run_folder)) || !fs::is_regular_file(path)) {
    return {};
  }
  const File file = File::open(path, O_RDONLY);
  const bool may_grow = step.ended == 0 && to >= file.size();
  to = std::min(to, file.size());
  const size_t length = std::min(to - std::min(from, to), k_longest_piece + 1);
  const std::string bytes = file.read(to - length, length);
  std::string_view piece = tail_of(bytes, k_longest_piece);
  from = to - piece.size();
  // An unfinished line may end within a character or an escape sequence.
  if (const std::string_view line = piece.substr(piece.rfind('\n') + 1); may_grow && printable(line) != line) {
    piece.remove_suffix(line.size());
  }
  return {from, from + piece.size(), printable(piece)};
}

}  // namespace ralph::dashboard
