#include "report/plot.hpp"

#include <array>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"

namespace hadley::report {
namespace {

constexpr double kLeft_px = 58, kRight_px = 16, kBottom_px = 40, kTitle_px = 30, kLegendRow_px = 17;
constexpr double kLetter_px = 7;  // a generous mean for the 12 px font
constexpr double kLargestDrawn = 1e15;
constexpr std::string_view kTextColour = "#1c2430", kFaintColour = "#5b6675", kLimitColour = "#b3261e";

bool drawable(const Vec2& point) { return (point.array().abs() < kLargestDrawn).all(); }

// Round numbers that cover the data, and their places in the picture.
class Axis {
 public:
  Axis(double low, double high, double least_span, double from_px, double to_px, double tick_spacing_px,
       bool logarithmic)
      : from_px_(from_px), to_px_(to_px), logarithmic_(logarithmic) {
    if (high - low < 1e-9 * (1 + std::abs(high)) && least_span == 0) least_span = 1;
    if (const double short_by = std::max(least_span, 1e-5 * std::abs(high)) - (high - low); short_by > 0) {
      const double below = low >= 0 ? std::min(short_by / 2, low) : short_by / 2;
      low -= below;
      high += short_by - below;
    }
    step_ = round_step((high - low) / std::max(std::abs(to_px - from_px) / tick_spacing_px, 1.0));
    if (logarithmic) step_ = std::max(step_, 1.0);
    // Half steps leave less of the picture empty.
    low_ = std::floor(2 * low / step_ + 1e-9) * step_ / 2;
    high_ = std::ceil(2 * high / step_ - 1e-9) * step_ / 2;
  }

  double px(double value) const { return std::lerp(from_px_, to_px_, (value - low_) / (high_ - low_)); }
  std::string label(double tick) const { return fmt::format("{:.7g}", logarithmic_ ? std::pow(10, tick) : tick); }
  std::vector<double> ticks() const {
    std::vector<double> values;
    for (auto i = std::llround(std::ceil(low_ / step_ - 1e-6)); i <= high_ / step_ + 1e-6; ++i) {
      values.push_back(i * step_);
    }
    return values;
  }

 private:
  double from_px_, to_px_;
  bool logarithmic_;
  double low_, high_, step_;
};

std::string label_at(double x, double y, std::string_view text, std::string_view attributes) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)", x, y, attributes, core::escape_markup(text));
}

// `points_px` in the manner of `mark`.
std::string marks(std::span<const Vec2> points_px, Mark mark, std::string_view colour) {
  std::string shape;
  if (mark == Mark::kDots || mark == Mark::kRings) {
    for (const Vec2& point : points_px) {
      if (drawable(point)) shape += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3"/>)", point.x(), point.y());
    }
    return fmt::format(R"(<g stroke="{}" stroke-width="1.2" fill="{}">{}</g>)", colour,
                       mark == Mark::kDots ? colour : "none", shape);
  }
  bool joined = false;
  for (const Vec2& point : points_px) {
    if (drawable(point)) shape += fmt::format("{}{:.1f} {:.1f}", joined ? ' ' : 'M', point.x(), point.y());
    joined = drawable(point);
  }
  return fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}" stroke-linejoin="round"{}/>)", shape,
                     colour, points_px.size() > 400 ? 1.0 : 1.6,
                     mark == Mark::kDashes ? R"( stroke-dasharray="5 4")" : "");
}

std::string_view series_colour(const Plot& plot, const Series& series) {
  return colour_of(series.colour.value_or(static_cast<int>(&series - plot.series.data())));
}

// Returns the height at which the legend ends.
double draw_legend(const Plot& plot, std::string& svg) {
  double x = plot.width_px, y = kTitle_px - kLegendRow_px / 2;
  for (const Series& series : plot.series) {
    if (series.label.empty()) continue;
    const double width = 32 + kLetter_px * series.label.size();
    if (x + width > plot.width_px) {
      x = kLeft_px;
      y += kLegendRow_px;
    }
    const bool line = series.mark == Mark::kLine || series.mark == Mark::kDashes;
    const std::vector<Vec2> sample = line ? std::vector<Vec2>{{x, y}, {x + 15, y}} : std::vector<Vec2>{{x + 10, y}};
    svg += marks(sample, series.mark, series_colour(plot, series)) + label_at(x + 20, y + 4, series.label, "");
    x += width;
  }
  return y + kLegendRow_px;
}

Box2 extent_of(const Plot& plot) {
  Box2 extent;
  for (const Series& series : plot.series) {
    for (const Vec2& point : series.points) {
      if (drawable(point)) extent.extend(point);
    }
  }
  if (extent.isEmpty()) extent.extend(Vec2::Zero());
  for (const Limit& limit : plot.limits) {
    if (drawable({0, limit.y})) extent.extend(Vec2(extent.min().x(), limit.y));
  }
  return extent;
}

// With the exponents of ten in place of the values, on each logarithmic axis.
Plot with_log_scales(Plot plot) {
  for (Series& series : plot.series) {
    for (Vec2& point : series.points) {
      point = {plot.log_x ? std::log10(point.x()) : point.x(), plot.log_y ? std::log10(point.y()) : point.y()};
    }
  }
  for (Limit& limit : plot.limits) limit.y = plot.log_y ? std::log10(limit.y) : limit.y;
  return plot;
}

std::string draw(const Plot& plot) {
  std::string svg =
      label_at(kLeft_px, 20, plot.title, fmt::format(R"(font-size="14" font-weight="600" fill="{}")", kTextColour));
  const double top = draw_legend(plot, svg), bottom = plot.height_px - kBottom_px, right = plot.width_px - kRight_px;
  const Box2 extent = extent_of(plot);
  const bool named = !plot.x_names.empty();
  const Axis x(named ? -0.5 : extent.min().x(), named ? plot.x_names.size() - 0.5 : extent.max().x(), 0, kLeft_px,
               right, 50, plot.log_x);
  const Axis y(extent.min().y(), extent.max().y(), plot.least_y_span, bottom, top, 25, plot.log_y);

  std::string grid;
  for (int i = 0; i < std::ssize(plot.x_names); ++i) {
    svg += label_at(x.px(i), bottom + 16, plot.x_names[i], R"(text-anchor="middle")");
  }
  for (const double tick : named ? std::vector<double>() : x.ticks()) {
    grid += fmt::format("M{:.1f} {:.1f}V{:.1f}", x.px(tick), top, bottom);
    svg += label_at(x.px(tick), bottom + 16, x.label(tick), R"(text-anchor="middle")");
  }
  for (const double tick : y.ticks()) {
    grid += fmt::format("M{:.1f} {:.1f}H{:.1f}", kLeft_px, y.px(tick), right);
    svg += label_at(kLeft_px - 6, y.px(tick) + 4, y.label(tick), R"(text-anchor="end")");
  }
  svg += fmt::format(R"(<path d="{}" stroke="#e6e9ee"/><path d="M{} {}V{}H{}" fill="none" stroke="#9aa3af"/>)", grid,
                     kLeft_px, top, bottom, right);
  svg += label_at((kLeft_px + right) / 2, plot.height_px - 7, plot.x_label, R"(text-anchor="middle")");
  svg += label_at(-(top + bottom) / 2, 16, plot.y_label, R"svg(text-anchor="middle" transform="rotate(-90)")svg");

  for (const Marker& marker : plot.markers) {
    const double at_px = x.px(marker.x);
    const bool inside = at_px >= kLeft_px && at_px <= right;
    if (!inside) continue;
    svg += fmt::format(R"(<path d="M{:.1f} {:.1f}V{:.1f}" stroke="{}" stroke-dasharray="2 3"/>)", at_px, top, bottom,
                       kFaintColour);
    svg += label_at(at_px + 3, top + 9, marker.label, R"(font-size="10")");
  }
  for (const Series& series : plot.series) {
    std::vector<Vec2> points_px;
    points_px.reserve(series.points.size());
    for (const Vec2& point : series.points) {
      points_px.push_back(drawable(point) ? Vec2(x.px(point.x()), y.px(point.y())) : point);
    }
    svg += '\n' + marks(points_px, series.mark, series_colour(plot, series));
  }
  for (const Limit& limit : plot.limits) {
    if (!drawable({0, limit.y})) continue;
    const double level = y.px(limit.y);
    svg += marks(std::array{Vec2(kLeft_px, level), Vec2(right, level)}, Mark::kDashes, kLimitColour);
    svg += label_at(right - 2, level + (level < top + 16 ? 14 : -5), limit.label,
                    fmt::format(R"(text-anchor="end" fill="{}" stroke="#fff" stroke-width="3" paint-order="stroke")",
                                kLimitColour));
  }
  return svg;
}

}  // namespace

std::string_view colour_of(int index) {
  // Okabe and Ito's, with grey for their yellow, which is too pale for a line.
  constexpr std::array<std::string_view, 8> kPalette = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                        "#e69f00", "#56b4e9", "#222222", "#8a8f98"};
  return kPalette[static_cast<std::size_t>(index) % kPalette.size()];
}

double round_step(double value) {
  const double power = std::pow(10, std::floor(std::log10(value)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= value * (1 - 1e-9)) return factor * power;
  }
  return 10 * power;
}

std::string to_svg(const Plot& plot) { return to_svg({&plot, 1}, 1); }

std::string to_svg(std::span<const Plot> plots, int columns, std::span<const std::string> notes) {
  std::string body;
  std::vector<std::string> titles;
  int width = 0, height = 0;
  for (int i = 0; i < std::ssize(plots); ++i) {
    const Plot& plot = plots[i];
    const int left = i % columns * plot.width_px, top = i / columns * plot.height_px;
    body += fmt::format("<g transform=\"translate({} {})\">{}</g>\n", left, top, draw(with_log_scales(plot)));
    titles.push_back(core::escape_markup(plot.title));
    width = std::max(width, left + plot.width_px);
    height = top + plot.height_px;
  }
  const std::size_t line_letters = width / 7;
  for (std::string_view rest : notes) {
    while (!rest.empty()) {
      const std::size_t end = rest.size() > line_letters ? rest.rfind(' ', line_letters) : std::string_view::npos;
      height += 18;
      body += fmt::format("<text x=\"12\" y=\"{}\">{}</text>\n", height - 6, core::escape_markup(rest.substr(0, end)));
      rest = end == std::string_view::npos ? "" : rest.substr(end + 1);
    }
  }
  return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
                     R"(role="img" aria-label="{2}" font-family="system-ui,sans-serif" font-size="12" fill="{3}">)"
                     R"(<rect width="{0}" height="{1}" fill="#fff"/>{4}</svg>)"
                     "\n",
                     width, height, fmt::join(titles, "; "), kFaintColour, body);
}

}  // namespace hadley::report
