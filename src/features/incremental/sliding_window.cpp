#include "features/incremental/incremental_search.hpp"
#include "percert/changing.hpp"
#include "support/message.hpp"
#include "support/stop.hpp"

namespace percert::inline incremental_module {
namespace {

ChangingSample make_window_sample(const WindowOptions& options) {
  if (options.window_size == 0)
    throw_input_error(ErrorCode::invalid_option, "{} must be positive", OptionReference{"window"});
  validate_incremental_options(options.separability, OptionReference{"window"});
  return ChangingSample(0, options.separability);
}

}  // namespace

SlidingWindow::SlidingWindow(const WindowOptions& options, Listener listener)
    : sample_(make_window_sample(options)), listener_(std::move(listener)), report_{options} {}

void SlidingWindow::add_rows(const Dataset& rows, const Control& control) {
  if (rows.targets.size() != 1) {
    throw_input_error(
        ErrorCode::unsupported, "{} needs a single binary target; select one with {}, {}, {} or {}",
        OptionReference{"window"}, OptionReference{"positive"}, OptionReference{"classes"},
        OptionReference{"label"}, OptionReference{"output_index"});
  }
  if (report_.stopped) return;
  report_.stopped = run_until_stopped([&] {
    sample_.queue(rows.features, rows.targets[0].labels, control);
    for (std::size_t row = 0; row < rows.features.rows(); ++row) {
      const std::size_t row_number = rows.row_number(row);
      if (row % 256 == 0)
        control.throw_if_stopped([&] { return fmt::format("window, row {}", row_number); });
      const std::size_t id = sample_.add_queued();
      row_numbers_.push_back(row_number);
      if (id >= report_.options.window_size) {
        sample_.remove(id - report_.options.window_size);
        row_numbers_.pop_front();
      }
      record_result(sample_.decide(control));
    }
  });
  if (report_.stopped) report_.verdict = Verdict::undecided;
}

void SlidingWindow::record_result(const Separability& result) {
  if (result.stopped) throw Stopped(*result.stopped);
  if (report_.options.keep_proofs) {
    if (revision_ != sample_.get_revision()) report_.segments.push_back({0, result});
    revision_ = sample_.get_revision();
    report_.segments.back().last_row = report_.row_count;
  }
  ++report_.row_count;
  if (result.verdict == report_.verdict) return;
  report_.verdict = result.verdict;
  ++report_.change_count;
  WindowChange change{row_numbers_.back(), result.verdict, {}};
  for (const auto& [id, multiplier] : result.conflict) {
    change.conflict_rows.push_back(row_numbers_[id + row_numbers_.size() - report_.row_count]);
  }
  listener_ ? listener_(change) : report_.changes.push_back(std::move(change));
}

}  // namespace percert::inline incremental_module
