#include "cli/console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "core/ranks.hpp"

namespace riprap {
namespace {

// A closed pipe or a full disk on standard error must not end a run, so failures are ignored.
void put(const std::string& text) {
  if (first_rank()) static_cast<void>(std::fputs(text.c_str(), stderr));
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string progress_line(const Progress& progress) {
  std::string line = fmt::format("{} {:.0f}%", progress.stage, 100 * std::clamp(progress.fraction, 0.0, 1.0));
  if (progress.strain) line += fmt::format("  strain {:.2f}%", 100 * *progress.strain);
  if (progress.displacement > 0) line += "  sheared " + with_prefix(*progress.displacement, "m");
  if (progress.stress) line += "  " + with_prefix(*progress.stress, "Pa");
  if (!progress.stress) line += "  time " + with_prefix(progress.time, "s");
  line += "  " + with_prefix(progress.grain_steps_per_second, "") + " grain-steps/s";
  if (progress.seconds_left) line += "  " + clock_text(*progress.seconds_left) + " left";
  return line;
}

}  // namespace

Console::Console(bool quiet) : quiet_(quiet), terminal_(isatty(STDERR_FILENO) != 0) {}

void Console::show(const Progress& progress) {
  using namespace std::chrono_literals;
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (quiet_ || (!terminal_ && now - last_shown_ < 3s)) return;
  last_shown_ = now;
  line_open_ = terminal_;
  // A line that wraps cannot be rewritten.
  put(terminal_ ? "\r" + progress_line(progress).substr(0, terminal_width() - 1) + "\033[K"
                : progress_line(progress) + "\n");
}

void Console::tell(std::string_view line) {
  if (!quiet_) warn(line);
}

void Console::warn(std::string_view line) {
  const std::scoped_lock lock(mutex_);
  put(fmt::format("{}{}\n", line_open_ ? "\r\033[K" : "", line));
  line_open_ = false;
}

std::string with_prefix(double value, std::string_view unit) {
  constexpr std::array prefixes = {"p", "n", "u", "m", "", "k", "M", "G", "T"};
  std::size_t index = 4;
  for (; std::abs(value) >= 999.5 && index + 1 < prefixes.size(); ++index) value /= 1000;
  for (; std::abs(value) < 0.9995 && value != 0 && index > 0; --index) value *= 1000;
  return fmt::format("{:.3g}{}{}{}", value, unit.empty() ? "" : " ", prefixes.at(index), unit);
}

std::string clock_text(double seconds) {
  const double whole = std::round(seconds);
  if (whole < 60) return fmt::format("{:.0f} s", whole);
  if (whole < 3600) return fmt::format("{:.0f} min {:02.0f} s", std::floor(whole / 60), std::fmod(whole, 60));
  return fmt::format("{:.0f} h {:02.0f} min", std::floor(whole / 3600), std::floor(std::fmod(whole, 3600) / 60));
}

}  // namespace riprap
