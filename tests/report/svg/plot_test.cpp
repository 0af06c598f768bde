#include "percert/plot.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "percert/core/error.hpp"
#include "report/svg/axis.hpp"
#include "report/svg/scatter_plot.hpp"
#include "test_support/catch.hpp"
#include "test_support/command.hpp"
#include "test_support/files.hpp"

using namespace percert::testing;

namespace {

/// Runs the command with --plot and returns the SVG. Checks that tags nest and numbers are finite.
std::string run_plot_command(Arguments arguments, int exit_code = 0) {
  const TemporaryDirectory directory;
  arguments.insert(arguments.end(), {"--plot", directory.get_path("out.svg")});
  const auto process = run_percert(arguments);
  INFO(arguments[0] << " " << arguments[1] << ": " << process.standard_error);
  REQUIRE(process.exit_code == exit_code);
  std::string svg = read_file(directory.get_path("out.svg"));
  REQUIRE(svg.starts_with("<svg "));
  std::vector<std::string> open_tags;
  bool is_well_formed = true;
  for (std::size_t offset = 0; (offset = svg.find('<', offset)) != std::string::npos; ++offset) {
    const std::string tag = svg.substr(offset + 1, svg.find('>', offset) - offset - 1);
    is_well_formed = is_well_formed && !contains_text(tag, "nan") && !contains_text(tag, "inf") &&
                     !contains_text(tag, "<");
    if (tag.starts_with('/')) {
      is_well_formed = is_well_formed && !open_tags.empty() && open_tags.back() == tag.substr(1);
      if (!open_tags.empty()) open_tags.pop_back();
    } else if (!tag.ends_with('/')) {
      open_tags.push_back(tag.substr(0, tag.find(' ')));
    }
  }
  CHECK(is_well_formed);
  CHECK(open_tags.empty());
  return svg;
}

/// Returns the path data of the first element with `attribute`.
std::string find_path_data(const std::string& svg, const std::string& attribute) {
  const std::size_t offset = svg.find(attribute);
  REQUIRE(offset != std::string::npos);
  const std::size_t start_offset = svg.find(" d=\"", svg.rfind('<', offset)) + 4;
  return svg.substr(start_offset, svg.find('"', start_offset) - start_offset);
}

/// Returns the start point of each subpath.
percert::PlotPoints parse_subpath_origins(const std::string& path) {
  percert::PlotPoints points;
  for (std::size_t offset = 0; (offset = path.find('M', offset)) != std::string::npos; ++offset) {
    percert::PlotPoint& point = points.emplace_back();
    std::istringstream(path.substr(offset + 1, 20)) >> point.x >> point.y;
  }
  return points;
}

std::string format_tick_labels(const std::string& min_literal, const std::string& max_literal) {
  const percert::PlotAxis axis(
      "x", {percert::parse_number(min_literal), percert::parse_number(max_literal)});
  std::string text = axis.title + ":";
  for (const auto& tick : axis.ticks) text += " " + tick.label;
  return text;
}

}  // namespace

TEST_CASE("plot: tick labels are round and short at any magnitude") {
  CHECK(format_tick_labels("0", "1") == "x: 0 0.2 0.4 0.6 0.8 1");
  CHECK(format_tick_labels("-10", "10") == "x: −10 −5 0 5 10");
  CHECK(format_tick_labels("0", "0") == "x: −1 −0.5 0 0.5 1");
  CHECK(format_tick_labels("0", "2e400") == "x: 0 5e399 1e400 1.5e400 2e400");
  CHECK(format_tick_labels("0", "2e-400") == "x: 0 5e-401 1e-400 1.5e-400 2e-400");
  CHECK(format_tick_labels("1700000000", "1700000010") == "x − 1.7e9: 0 2 4 6 8 10");
  CHECK(format_tick_labels("-1700000010", "-1700000000") == "x + 1.7e9: −10 −8 −6 −4 −2 0");
}

TEST_CASE("plot: the drawn line separates the drawn classes at any offset and scale") {
  const TemporaryDirectory directory;
  const std::vector<std::pair<std::string, std::string>> affixes{
      {"", ""}, {"", "e400"}, {"", "e-400"}, {"1" + std::string(40, '0'), ""}};
  for (const auto& affix : affixes) {
    std::string text = "a,b,y\n";
    for (int k = 0; k < 25; ++k) {
      for (const int value : {k / 5, k % 5}) {
        text += affix.first + std::to_string(value) + affix.second + ",";
      }
      text += k / 5 + k % 5 > 4 ? "1\n" : "0\n";
    }
    const std::string svg =
        run_plot_command({"separable", directory.write_file("grid.csv", text), "--max-margin"});
    CHECK(contains_text(svg, "3.536e") == !affix.second.empty());
    CHECK(contains_text(svg, "margin 0.3536<") == affix.second.empty());
    percert::PlotPoint p;
    percert::PlotPoint q;
    std::istringstream(find_path_data(svg, R"(stroke="#222222" stroke-width="2")").substr(1)) >>
        p.x >> p.y >> q.x >> q.y;
    const auto is_above_line = [&](percert::PlotPoint point) {
      return point.y < p.y + (point.x - p.x) * (q.y - p.y) / (q.x - p.x);
    };
    const auto negative_points =
        parse_subpath_origins(find_path_data(svg, R"(<path fill="#0072B2")"));
    const auto positive_points =
        parse_subpath_origins(find_path_data(svg, R"(<path fill="#D55E00")"));
    CHECK(negative_points.size() == 15);
    CHECK(positive_points.size() == 10);
    CHECK(std::ranges::none_of(negative_points, is_above_line));
    CHECK(std::ranges::all_of(positive_points, is_above_line));
  }
}

TEST_CASE("plot: every mode of separable has a plot") {
  const std::string iris_path = get_example_path("iris.csv");
  CHECK(contains_text(run_plot_command({"separable", get_case_path("xor.csv")}), "(0.5, 0.5)"));
  CHECK(contains_text(run_plot_command({"separable", "expr:a^b"}), "(0.5, 0.5)"));
  CHECK(contains_text(run_plot_command({"separable", "expr:a&b", "--no-bias"}), "origin"));
  CHECK(contains_text(run_plot_command({"separable", iris_path, "--positive", "setosa"}),
                      "weighted sum"));
  CHECK(contains_text(run_plot_command({"separable", iris_path, "--positive", "virginica"}),
                      "Convex coefficients"));
  CHECK(contains_text(run_plot_command({"separable", iris_path}),
                      "Not separable: species = virginica"));
  CHECK(contains_text(run_plot_command({"separable", iris_path, "--multiclass", "pairs"}),
                      "Separable: class virginica vs class setosa"));
  CHECK(contains_text(run_plot_command({"separable", iris_path, "--multiclass", "joint"}),
                      "No linear machine"));
  CHECK(contains_text(
      run_plot_command({"separable", get_case_path("three_in_line.csv"), "--multiclass", "joint"}),
      "decision region"));
  const TemporaryDirectory directory;
  const std::string partial_function_path =
      directory.write_file("gaps.pla", ".i 3\n.o 1\n.type fr\n100 0\n101 1\n110 1\n111 0\n.e\n");
  CHECK(contains_text(run_plot_command({"separable", partial_function_path}), ">row 8<"));
}

TEST_CASE("plot: names are escaped, and constant tables are supported") {
  const TemporaryDirectory directory;
  const std::string table_path =
      directory.write_file("odd.csv", "<b>&]]>,\xEF\xBF\xBF" + std::string(500, 'w') +
                                          ",y\n1,7,</text>\n1,7,a&b\n1,7,a&b\n");
  for (const char* command : {"separable", "train", "adaline"}) {
    const std::string svg = run_plot_command({command, table_path});
    CHECK(contains_text(svg, "&lt;b&gt;&amp;]]&gt;"));
    CHECK_FALSE(contains_text(svg, "\xEF\xBF\xBF"));
    CHECK_FALSE(contains_text(svg, std::string(50, 'w')));
  }
  run_plot_command({"separable", "expr:a|!a"});
}

TEST_CASE("plot: many rows and many epochs give a small file") {
  const TemporaryDirectory directory;
  std::string text;
  for (int k = 0; k < 90'000; ++k) {
    text += std::to_string(k / 300) + "," + std::to_string(k % 300) + (k % 7 ? ",0\n" : ",1\n");
  }
  CHECK(run_plot_command({"separable", directory.write_file("many.csv", text)}).size() < 250'000);

  percert::EpochCurve curve;
  for (int epoch = 1; epoch <= 20'000; ++epoch)
    curve.add_value(epoch, epoch == 777 ? 99 : epoch % 5);
  const auto values = curve.get_values();
  CHECK(values.size() <= 514);
  CHECK(values.front().epoch == 1);
  CHECK(values.back().epoch == 20'000);
  CHECK(std::ranges::all_of(values, [](const auto& point) {
    return point.value == (point.epoch == 777 ? 99 : point.epoch % 5);
  }));
  CHECK(std::ranges::count(values, 777U, &percert::EpochCurve::EpochValue::epoch) == 1);
}

TEST_CASE("plot: training curves and network diagrams") {
  const TemporaryDirectory directory;
  const std::string xor_path = get_case_path("xor.csv");
  const auto answer = run_percert({"train", xor_path, "--json"}).parse_json();
  const std::string trace_path = directory.get_path("run.csv");
  CHECK(contains_text(run_plot_command({"train", xor_path, "--trace", trace_path}),
                      "cycled after " + answer["epochs"].dump() + " epochs"));
  CHECK(std::ranges::count(read_file(trace_path), '\n') == answer["epochs"].get<int>() + 1);
  CHECK(contains_text(run_plot_command({"train", xor_path}), "cycle of 1 epoch"));
  CHECK(contains_text(run_plot_command({"train", xor_path, "--max-epochs", "0"}, 3), "undecided"));
  CHECK(contains_text(run_plot_command({"adaline", get_case_path("and.csv")}),
                      "exact separator: 0 rows"));
  CHECK(contains_text(run_plot_command({"adaline", xor_path}), "No hyperplane"));
  CHECK(contains_text(run_plot_command({"adaline", xor_path, "--regression"}), "ADALINE's fit"));
  const std::string network_path = directory.get_path("net.json");
  CHECK(contains_text(run_plot_command({"backprop", xor_path, "--hidden", "5", "-o", network_path}),
                      "converged"));
  CHECK(contains_text(run_plot_command({"predict", network_path, xor_path}),
                      "Network 2–5–1, sigmoid"));
  CHECK(contains_text(run_plot_command({"two-layer", "expr:a^b"}), "Network 2–3–1, step"));
  CHECK(contains_text(run_plot_command({"order", "family:parity:5"}), "and 15 more"));
}

TEST_CASE("plot: an error preserves existing files") {
  const TemporaryDirectory directory;
  const std::string csv_text = read_file(get_case_path("xor.csv"));
  const std::string table_path = directory.write_file("table.svg", csv_text);
  const std::string existing_path = directory.write_file("old.svg", "old");
  for (const Arguments& arguments : std::vector<Arguments>{
           {"separable", table_path, "--plot", table_path},
           {"separable", table_path, "--plot", existing_path, "--certificate", existing_path},
           {"separable", table_path, "--plot", existing_path, "--prefix"},
           {"separable", table_path, "--plot", directory.get_path("plot.png")},
           {"separable", directory.get_path("absent.csv"), "--plot", existing_path},
           {"train", table_path, "--plot", existing_path, "--trace", existing_path},
           {"adaline", table_path, "--plot", table_path},
           {"backprop", table_path, "--plot", existing_path, "-o", existing_path},
           {"two-layer", table_path, "--plot", existing_path, "-o", existing_path},
           {"order", table_path, "--plot", table_path},
           {"predict", existing_path, table_path, "--plot", existing_path}}) {
    const auto process = run_percert(arguments);
    CHECK(process.exit_code == 2);
    CHECK(process.standard_output.empty());
  }
  CHECK(run_percert({"separable", table_path, "--plot", existing_path, "--time-limit", "0"})
            .exit_code == 3);
  CHECK(read_file(table_path) == csv_text);
  CHECK(read_file(existing_path) == "old");
  CHECK_FALSE(std::filesystem::exists(directory.get_path("plot.png")));

  const percert::Dataset data = percert::read_table(get_case_path("and.csv"));
  const auto unrelated_results =
      percert::decide_separability(percert::read_table(get_case_path("two_points.csv")));
  CHECK_THROWS_AS(percert::plot_separability(data, unrelated_results), percert::InputError);
}

TEST_CASE("plot: a long run is subsampled without changing its result") {
  const Arguments arguments{"train",        get_example_path("iris.csv"),
                            "--classes",    "versicolor,virginica",
                            "--max-epochs", "50001"};
  const TemporaryDirectory directory;
  Arguments plot_arguments = arguments;
  plot_arguments.insert(plot_arguments.end(), {"--plot", directory.get_path("run.svg")});
  CHECK(run_percert(plot_arguments).standard_output == run_percert(arguments).standard_output);
  const std::string svg = read_file(directory.get_path("run.svg"));
  CHECK(contains_text(svg, "undecided after 50,001 epochs"));
  CHECK(contains_text(svg, "256 epochs"));
  CHECK(contains_text(svg, "Subsampled to 9,"));

  plot_arguments.insert(plot_arguments.end(), {"--trace", directory.get_path("run.csv")});
  run_percert(plot_arguments);
  CHECK(std::ranges::count(read_file(directory.get_path("run.csv")), '\n') == 50'002);
  CHECK_FALSE(contains_text(read_file(directory.get_path("run.svg")), "Subsampled"));
}

TEST_CASE("plot: captions report elements that are not visible") {
  const std::string iris_path = get_example_path("iris.csv");
  CHECK(contains_text(run_plot_command({"separable", get_example_path("wdbc.csv")}),
                      "too narrow to draw"));
  CHECK_FALSE(
      contains_text(run_plot_command({"separable", get_case_path("and.csv")}), "too narrow"));
  CHECK(contains_text(run_plot_command({"separable", get_case_path("same_point.csv")}),
                      "equal features"));
  CHECK(contains_text(
      run_plot_command({"adaline", iris_path, "--positive", "setosa", "--rate", "1"}), "diverged"));
  const std::string network_svg = run_plot_command({"order", "family:parity:5"});
  CHECK(contains_text(network_svg, "each weight is 1"));
  CHECK(contains_text(network_svg, "omitted units"));
}

TEST_CASE("plot: a class has the same color in every panel") {
  const std::string svg =
      run_plot_command({"separable", get_case_path("three_in_line.csv"), "--multiclass", "pairs"});
  // Each class is in two pairs, each with its markers and a legend entry.
  for (const std::string color : {"#0072B2", "#D55E00", "#009E73"}) {
    int use_count = 0;
    for (std::size_t offset = 0;
         (offset = svg.find("<path fill=\"" + color, offset + 1)) != svg.npos;)
      ++use_count;
    CHECK(use_count == 4);
  }
}
