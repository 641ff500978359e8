#include "report/page.hpp"

#include <array>

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/log.hpp"
#include "core/ranges.hpp"
#include "core/text.hpp"

namespace hadley::report {
namespace {

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
* { box-sizing: border-box }
body { margin: 0; background: #f3f4f7; color: #1c2430; font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
main { max-width: 1200px; margin: auto; padding: 28px 20px 48px }
h1 { margin: 0; font-size: 30px; line-height: 1.2 }
h2 { margin: 28px 0 8px; font-size: 18px }
header p, dt, small, th, td:first-child { color: #5b6675 }
header p { margin: 2px 0 16px }
.notice { margin: 12px 0; padding: 10px 14px; border-left: 4px solid; border-radius: 6px; font-weight: 500 }
.good { background: #e2f3ea; color: #0b5c38 }
.plain { background: #e3ecf7; color: #17456e }
.bad { background: #fbe8e5; color: #8c1d18 }
.caveats { margin: 12px 0; padding: 10px 14px; border-radius: 6px; background: #fdf3d8; color: #5c4300 }
.caveats ul { margin: 4px 0 0; padding-left: 20px }
dl, .cards { display: grid; gap: 12px; margin: 12px 0 }
dl { grid-template-columns: repeat(auto-fit, minmax(min(190px, 45%), 1fr)) }
.cards { grid-template-columns: repeat(auto-fill, minmax(min(460px, 100%), 1fr)) }
dl div, .cards > div, .wide, details { background: #fff; border: 1px solid #dfe3e9; border-radius: 8px }
dl div, details { padding: 10px 14px }
.wide { margin: 12px 0; padding: 8px; overflow-x: auto }
.wide th, .wide td { padding: 6px 7px }
.wide table { font-size: 13px }
.wide th { vertical-align: bottom }
.cards > div { padding: 8px; overflow-x: auto; break-inside: avoid }
dt, small { font-size: 13px; font-weight: 400 }
dd { margin: 0; font-size: 24px; font-weight: 600 }
svg { display: block; width: 100%; height: auto }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { overflow-wrap: break-word }
th, td { padding: 7px 10px; text-align: right }
.text { text-align: left }
th:first-child, td:first-child { white-space: nowrap }
tr + tr td { border-top: 1px solid #eceef2 }
details { margin: 8px 0 }
summary { cursor: pointer }
pre { margin: 8px 0 0; font-size: 13px; white-space: pre-wrap }
</style>
)";

std::string element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>", tag, core::escape_markup(text));
}

std::string_view class_of(Tone tone) {
  constexpr std::array<std::string_view, 3> kClasses = {"good", "plain", "bad"};
  return kClasses.at(static_cast<std::size_t>(tone));
}

std::string list_html(std::string_view caption, const std::vector<std::string>& items) {
  if (items.empty()) return "";
  std::string html = fmt::format("<div class=\"caveats\">{}<ul>\n", element("strong", caption));
  for (const std::string& item : items) html += element("li", item) + '\n';
  return html + "</ul></div>\n";
}

}  // namespace

Page::Page(std::string_view title, std::string_view subtitle)
    : title_(title), header_(fmt::format("<header>{}{}</header>\n", element("h1", title), element("p", subtitle))) {}

void Page::notice(std::string_view text, Tone tone) {
  body_ += fmt::format("<p class=\"notice {}\">{}</p>\n", class_of(tone), core::escape_markup(text));
}

void Page::notice_incomplete(std::string_view flaw, double sim_s) {
  notice(fmt::format("This recording is incomplete: it {}. The report covers the {:.1f} s that could be read.", flaw,
                     sim_s),
         Tone::kBad);
}

void Page::warn(const std::vector<std::string>& warnings) {
  warnings_.insert(warnings_.end(), warnings.begin(), warnings.end());
}

void Page::list(std::string_view caption, const std::vector<std::string>& items) { body_ += list_html(caption, items); }

void Page::heading(std::string_view text, std::string_view introduction) {
  body_ += element("h2", text) + '\n';
  if (!introduction.empty()) paragraph(introduction);
}

void Page::paragraph(std::string_view text) { body_ += element("p", text) + '\n'; }

void Page::figures(const std::vector<Figure>& figures) {
  body_ += "<dl>";
  for (const auto& [label, value, unit] : figures) {
    body_ += fmt::format("<div>{}<dd>{} {}</dd></div>\n", element("dt", label), core::escape_markup(value),
                         element("small", unit));
  }
  body_ += "</dl>\n";
}

void Page::table(const Table& table) { body_ += R"(<div class="wide">)" + to_html(table) + "</div>\n"; }

void Page::cards(const std::vector<std::string>& html) {
  body_ += "<div class=\"cards\">\n";
  for (const std::string& card : html) body_ += "<div>" + card + "</div>\n";
  body_ += "</div>\n";
}

void Page::plots(const std::vector<Plot>& plots) {
  cards(core::transformed(plots, [](const Plot& plot) { return to_svg(plot); }));
}

void Page::listing(std::string_view name, std::string_view text) {
  body_ += fmt::format("<details>{}{}</details>\n", element("summary", name), element("pre", text));
}

void Page::write(const std::filesystem::path& path) const { core::write_text(path, html()); }

std::string Page::html() const {
  core::Warnings all;
  for (const std::vector<std::string>& texts : {warnings_, core::warnings()->texts()}) {
    for (const std::string& text : texts) all.add(text);
  }
  return without_folders(fmt::format("{}{}</head>\n<body><main>\n{}{}{}</main></body></html>\n", kHead,
                                     element("title", title_), header_, list_html("Warnings", all.texts()), body_));
}

std::string to_html(const Table& table) {
  const auto cell = [&](std::string_view tag, std::size_t column, const Table::Cell& content) {
    const std::string classes = fmt::format("{} {}", column < table.text_columns ? "text" : "",
                                            content.tone == Tone::kPlain ? "" : class_of(content.tone));
    if (classes == " ") return element(tag, content.text);
    return fmt::format(R"(<{0} class="{1}">{2}</{0}>)", tag, core::trimmed(classes), core::escape_markup(content.text));
  };
  std::string html = "<table><tr>";
  for (std::size_t i = 0; i < table.header.size(); ++i) html += cell("th", i, table.header[i]);
  for (const std::vector<Table::Cell>& row : table.rows) {
    if (!html.ends_with("<tr>")) html += "</tr>\n<tr>";
    for (std::size_t i = 0; i < row.size(); ++i) html += cell("td", i, row[i]);
  }
  return html + "</tr></table>";
}

}  // namespace hadley::report
