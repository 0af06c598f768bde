// IncrementalSearch works on one matrix, the pool. Rows from add() stay pending while the last
// result remains valid. When it becomes invalid, or more rows are queued, the live rows form a new
// pool, whose search is warm-started from the previous active rows.

#include <algorithm>
#include <map>
#include <utility>

#include "features/incremental/incremental_search.hpp"
#include "features/separability/search.hpp"
#include "matrix/build_matrix.hpp"
#include "matrix/select_rows.hpp"
#include "percert/changing.hpp"
#include "support/message.hpp"
#include "support/stop.hpp"

namespace percert::inline incremental_module {

struct ChangingSample::State {
  struct PendingRow {
    std::vector<Rational> values;
    bool is_positive;
  };

  std::size_t column_count;
  HyperplaneConstraint constraint;
  std::size_t next_id = 0;
  std::size_t row_count = 0;

  Matrix pool = {};
  Labels labels = {};
  RowIndices row_ids = {};  ///< Of the pool's rows: ascending, and below those of the pending rows.
  std::deque<std::size_t> queued_rows = {};
  std::unique_ptr<IncrementalSearch> search = {};
  std::map<std::size_t, PendingRow> pending_rows = {};

  Separability result = {};
  bool is_result_valid = false;
  std::size_t revision = 0;
  std::size_t result_search_revision = 0;  ///< The search revision behind `result`; 0 for none.
  std::size_t expired_count = 0;

  bool is_classified_correctly(const PendingRow& row) const {
    Rational score = -result.threshold;
    for (std::size_t j = 0; j < column_count; ++j) {
      if (row.values[j] != 0) score += row.values[j] * result.weights[j];
    }
    return score.sign() == (row.is_positive ? 1 : -1);
  }

  Matrix concatenate_rows(const RowIndices& live_rows, const Matrix& new_rows,
                          const Control& control) const {
    if (live_rows.empty() && pending_rows.empty() && new_rows.columns() >= column_count)
      return new_rows;
    RowWriter writer(/*is_sparse=*/true);
    const auto copy_rows = [&](const Matrix& source, const RowIndices& rows) {
      const RowCopier copier(source);
      for (const std::size_t row : rows) {
        if (row % 1024 == 0) control.throw_if_stopped();
        copier.copy_row(row, 1, [](std::size_t j) { return j; }, writer);
        writer.end_row();
      }
    };
    copy_rows(pool, live_rows);
    for (const auto& [id, row] : pending_rows) {
      for (std::size_t j = 0; j < row.values.size(); ++j) writer.add_cell(j, row.values[j]);
      writer.end_row();
    }
    copy_rows(new_rows, make_row_range(new_rows.rows()));
    const std::size_t new_column_count = std::max(column_count, new_rows.columns());
    return build_matrix(writer.finish_blocks(), new_column_count, control);
  }

  void rebuild_pool(const Matrix& new_rows, const Labels& new_labels, const Control& control) {
    const auto is_queued = [&](auto row) { return std::ranges::binary_search(queued_rows, row); };
    RowIndices live_rows;
    for (std::size_t row = 0; row < row_ids.size(); ++row) {
      if (search->contains(row) || is_queued(row)) live_rows.push_back(row);
    }
    // The state is unchanged if this throws Stopped.
    pool = concatenate_rows(live_rows, new_rows, control);
    if (std::exchange(column_count, pool.columns()) != pool.columns()) is_result_valid = false;
    const auto remap_row = [&](std::size_t& row) {
      row = static_cast<std::size_t>(std::ranges::lower_bound(live_rows, row) - live_rows.begin());
    };
    RowIndices warm_start_rows = search ? search->get_active_rows() : RowIndices();
    std::ranges::for_each(warm_start_rows, remap_row);
    std::ranges::for_each(queued_rows, remap_row);
    for (std::size_t i = 0; i < live_rows.size(); ++i) {
      row_ids[i] = row_ids[live_rows[i]];
      labels[i] = labels[live_rows[i]];
    }
    row_ids.resize(live_rows.size());
    labels.resize(live_rows.size());
    for (const auto& [id, row] : std::exchange(pending_rows, {})) {
      row_ids.push_back(id);
      labels.push_back(row.is_positive ? 1 : 0);
    }
    for (const std::uint8_t label : new_labels) {
      queued_rows.push_back(row_ids.size());
      row_ids.push_back(next_id++);
      labels.push_back(label);
    }
    search = std::make_unique<IncrementalSearch>(
        pool, labels, constraint != HyperplaneConstraint::unconstrained, warm_start_rows);
    for (std::size_t row = 0; row + new_rows.rows() < row_ids.size(); ++row) {
      if (!is_queued(row)) search->add_row(row);
    }
    result_search_revision = 0;
  }

  /// In noisy data each conflict soon loses its oldest row. One among the newest rows stays valid
  /// longer, so it is sought first after `min_expired_count` consecutive conflicts have expired.
  bool find_recent_conflict(const Control& control) {
    constexpr std::size_t min_expired_count = 4;
    expired_count = result.verdict == Verdict::not_separable ? expired_count + 1 : 0;
    const std::size_t recent_row_count = std::max(4 * (column_count + 1), row_count / 8);
    if (expired_count < min_expired_count || 2 * recent_row_count > row_count) return false;
    RowIndices rows;
    for (std::size_t row = queued_rows.empty() ? row_ids.size() : queued_rows.front(); row-- > 0;) {
      if (search->contains(row)) rows.push_back(row);
      if (rows.size() == recent_row_count) break;
    }
    std::ranges::reverse(rows);
    auto recent_result = decide_row_subset(pool, labels, rows, {.constraint = constraint}, control);
    if (recent_result.verdict != Verdict::not_separable) {
      expired_count = 0;
      return false;
    }
    remap_result_rows(recent_result, row_ids);
    reset_result();
    result = std::move(recent_result);
    return true;
  }

  void update_result(const Control& control) {
    if (!search || !pending_rows.empty()) rebuild_pool({}, {}, control);
    if (find_recent_conflict(control)) return;
    using enum Verdict;
    const Verdict verdict = search->is_separable(control) ? separable : not_separable;
    if (verdict == result.verdict && result_search_revision == search->get_revision()) return;
    reset_result();
    result.verdict = verdict;
    result_search_revision = search->get_revision();
    if (verdict == separable) {
      IntegerUnit unit = search->get_unit();
      result.weights = std::move(unit.weights);
      result.threshold = std::move(unit.threshold);
    } else {
      result.conflict = search->get_conflict();
      remap_result_rows(result, row_ids);
    }
  }

  void reset_result() {
    result = {};
    result.constraint = constraint;
    result_search_revision = 0;
    ++revision;
  }
};

ChangingSample::ChangingSample(std::size_t column_count, const SeparabilityOptions& options)
    : state_(std::make_unique<State>(State{column_count, options.constraint})) {
  validate_incremental_options(options, "ChangingSample");
}

ChangingSample::ChangingSample(ChangingSample&&) noexcept = default;
ChangingSample& ChangingSample::operator=(ChangingSample&&) noexcept = default;
ChangingSample::~ChangingSample() = default;

std::size_t ChangingSample::add(std::vector<Rational> row, bool is_positive) {
  State& state = *state_;
  if (row.size() != state.column_count) {
    throw_input_error(ErrorCode::input_mismatch, "the row has {} values; expected {}", row.size(),
                      state.column_count);
  }
  const auto& added_row = state.pending_rows[state.next_id] = {std::move(row), is_positive};
  if (state.is_result_valid && state.result.verdict == Verdict::separable)
    state.is_result_valid = state.is_classified_correctly(added_row);
  ++state.row_count;
  return state.next_id++;
}

void ChangingSample::remove(std::size_t id) {
  State& state = *state_;
  if (state.pending_rows.erase(id) == 0) {
    const std::size_t row = std::ranges::lower_bound(state.row_ids, id) - state.row_ids.begin();
    if (row == state.row_ids.size() || state.row_ids[row] != id || !state.search->contains(row)) {
      throw_input_error(ErrorCode::unknown_name, "the sample has no row with id {}", id);
    }
    state.search->remove_row(row);
  }
  --state.row_count;
  if (std::ranges::binary_search(state.result.conflict, id, {}, &ConflictRow::row))
    state.is_result_valid = false;
}

void ChangingSample::queue(const Matrix& rows, const Labels& labels, const Control& control) {
  const LabeledMatrixView validated_sample(rows, labels);
  state_->rebuild_pool(rows, labels, control);
}

std::size_t ChangingSample::add_queued() {
  State& state = *state_;
  if (state.queued_rows.empty()) throw_input_error(ErrorCode::missing_value, "no row is queued");
  const std::size_t row = state.queued_rows.front();
  state.queued_rows.pop_front();
  state.search->add_row(row);
  ++state.row_count;
  if (state.result.verdict != Verdict::not_separable) state.is_result_valid = false;
  return state.row_ids[row];
}

const Separability& ChangingSample::decide(const Control& control) {
  State& state = *state_;
  const auto stop_reason = run_until_stopped([&] {
    if (!state.is_result_valid) state.update_result(control);
    state.is_result_valid = true;
  });
  if (stop_reason) {
    state.reset_result();
    state.result.stopped = stop_reason;
  }
  return state.result;
}

std::size_t ChangingSample::get_revision() const {
  return state_->revision;
}

}  // namespace percert::inline incremental_module
