#include <fmt/format.h>

#include <algorithm>

#include "bench/report.h"

namespace ackbridge::bench {
namespace {

// A peer's description is `WHO: HOW`.
bool is_peer(const Summary& row) {
  return row.name.starts_with("peer-") || row.name.starts_with("queen-") ||
         row.name.starts_with("faststream-");
}

// `stream-queue-partitioned` is "Stream to queue".
std::string title_of(const Summary& row) {
  const size_t first = row.name.find('-');
  std::string title = row.name.starts_with("http-")
                          ? "HTTP " + row.name.substr(first + 1)
                          : row.name.substr(0, row.name.find('-', first + 1)).replace(first, 1, " to ");
  title[0] = static_cast<char>(std::toupper(title[0]));
  return title;
}

}  // namespace

std::string plot(const std::vector<Summary>& rows) {
  constexpr int width = 760;
  constexpr int bars_left = 190;
  constexpr int bars_width = 480;
  constexpr int line_height = 22;
  const auto has_peer = [&](const Summary& ours) {
    return std::ranges::any_of(rows,
                               [&](const Summary& row) { return is_peer(row) && row.versus == ours.name; });
  };
  double fastest = 0;
  for (const Summary& row : rows) {
    if (is_peer(row) || has_peer(row)) fastest = std::max(fastest, row.rate);
  }

  std::string shapes;
  int y = 30;
  const auto add_bar = [&](std::string_view label, double rate, std::string_view colour) {
    y += line_height;
    const double length = std::max(bars_width * rate / fastest, 1.0);
    shapes += fmt::format(
        R"(<text x="{}" y="{}" text-anchor="end">{}</text><rect x="{}" y="{}" width="{:.1f}" height="16" fill="{}"/>)"
        R"(<text x="{:.1f}" y="{}">{}</text>)"
        "\n",
        bars_left - 8, y, label, bars_left, y - 13, length, colour, bars_left + length + 6, y,
        thousands(rate));
  };
  for (const Summary& ours : rows) {
    if (!has_peer(ours)) continue;
    y += line_height + 10;
    shapes += fmt::format("<text x=\"16\" y=\"{}\" font-weight=\"bold\">{}</text>\n", y, title_of(ours));
    add_bar("ackbridge", ours.rate, "#1f6feb");
    for (const Summary& row : rows) {
      if (is_peer(row) && row.versus == ours.name) {
        add_bar(row.description.substr(0, row.description.find(':')), row.rate, "#8c959f");
      }
    }
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img" )"
      R"(font-family="sans-serif" font-size="13" fill="#1f2328">)"
      "\n<title>ackbridge beside its peers</title>\n"
      R"(<rect width="{0}" height="{1}" fill="#fff"/>)"
      R"(<text x="16" y="28" font-size="15">Messages per second, median, on the same servers</text>)"
      "\n{2}</svg>\n",
      width, y + line_height, shapes);
}

}  // namespace ackbridge::bench
