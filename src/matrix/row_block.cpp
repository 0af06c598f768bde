#include "matrix/row_block.hpp"

#include <utility>

#include "simd/words.hpp"

namespace percert::inline matrix_module {
constexpr std::size_t min_block_cells = 4096;

WordArray allocate_words(std::uint64_t max_magnitude, std::size_t word_count) {
  if (max_magnitude <= INT8_MAX) return UninitializedVector<std::int8_t>(word_count);
  if (max_magnitude <= INT16_MAX) return UninitializedVector<std::int16_t>(word_count);
  if (max_magnitude <= INT32_MAX) return UninitializedVector<std::int32_t>(word_count);
  return UninitializedVector<std::int64_t>(word_count);
}

std::size_t RowBlock::get_cell_count() const {
  return std::visit([](const auto& buffer) { return buffer.size(); }, words);
}

void RowBlock::pack_words(std::span<const std::int64_t> wide_words) {
  const auto summary = simd::get_kernels<simd::SummaryKernels>().summarize_words(wide_words.data(),
                                                                                 wide_words.size());
  magnitude_bits = summary.magnitude_bits;
  nonzero_count = summary.nonzero_count;
  words = allocate_words(magnitude_bits, wide_words.size());
  const auto narrow_words = [&]<class Word>(UninitializedVector<Word>& buffer) {
    const auto& kernels = simd::get_kernels<simd::WordKernels<Word>>();
    kernels.narrow_words(wide_words.data(), wide_words.size(), buffer.data());
  };
  std::visit(narrow_words, words);
}

void RowBlock::unpack_words(UninitializedVector<std::int64_t>& wide_words) const {
  wide_words.resize(get_cell_count());
  std::visit([&](const auto& buffer) { std::ranges::copy(buffer, wide_words.begin()); }, words);
}

void RowWriter::add_cell(std::size_t column, const ParsedNumber& number) {
  if (is_sparse_) {
    if (number.significand == 0 && !number.is_big) return;
    block_.columns.push_back(static_cast<std::uint32_t>(column));
  }
  const CellSlots cell = reserve_cells(1);
  encode_cell(number, *cell.words, *cell.decimal_places);
  commit_cells(1);
}

void RowWriter::end_row() {
  ++block_.row_count;
  if (is_sparse_) block_.row_ends.push_back(cell_count_);
  row_start_ = cell_count_;
  if (cell_count_ >= min_block_cells) flush_block();
}

void RowWriter::discard_row() {
  cell_count_ = row_start_;
  if (is_sparse_) block_.columns.resize(cell_count_);
}

std::vector<RowBlock> RowWriter::finish_blocks() {
  if (block_.row_count != 0) flush_block();
  words_ = UninitializedVector<std::int64_t>();
  decimal_places_ = UninitializedVector<DecimalPlaces>();
  return std::move(blocks_);
}

void RowWriter::grow_buffers(std::size_t cell_count) {
  const std::size_t capacity = 2 * std::max(cell_count_ + cell_count, min_block_cells);
  words_.resize(cell_count_);
  words_.resize(capacity);
  decimal_places_.resize(cell_count_);
  decimal_places_.resize(capacity);
}

void RowWriter::flush_block() {
  block_.pack_words({words_.data(), cell_count_});
  const std::span<const DecimalPlaces> decimal_places(decimal_places_.data(), cell_count_);
  std::uint8_t decimal_place_bits = 0;
  for (const auto scale : decimal_places) decimal_place_bits |= std::to_underlying(scale);
  if (decimal_place_bits != 0) block_.decimal_places.assign_range(decimal_places);
  blocks_.push_back(std::exchange(block_, {}));
  cell_count_ = row_start_ = 0;
}

}  // namespace percert::inline matrix_module
