#include "matrix/build_matrix.hpp"

#include <algorithm>
#include <limits>
#include <memory>
#include <mutex>
#include <utility>

#include "support/parallel.hpp"

namespace percert::inline matrix_module {
namespace {

constexpr std::size_t min_sparse_columns = 32;
constexpr std::size_t cells_per_sparse_word = 12;
constexpr std::size_t min_batch_cells = std::size_t{1} << 17;

std::vector<RowBlockBatch> partition_blocks(std::span<RowBlock> blocks, MatrixStorage& storage) {
  std::vector<RowBlockBatch> batches;
  std::size_t cell_count = 0;
  for (RowBlock& block : blocks) {
    if (batches.empty() || cell_count >= std::max(min_batch_cells, 8 * storage.columns.size())) {
      batches.push_back({{}, storage.row_count});
      cell_count = 0;
    }
    std::span<RowBlock>& batch = batches.back().blocks;
    batch = {&block - batch.size(), batch.size() + 1};
    cell_count += block.get_cell_count();
    storage.row_count += block.row_count;
  }
  return batches;
}

/// Copies the blocks' words into the storage, and computes each column's range in the same pass.
class WordPacker {
 public:
  WordPacker(std::span<const RowBlockBatch> batches, MatrixStorage& storage, const Control& control)
      : batches_(batches), storage_(storage), control_(control) {}

  void pack_words() {
    std::uint64_t magnitude_bits = 0;
    std::size_t nonzero_count = 0;
    std::vector<std::size_t> word_offsets;
    for (const RowBlockBatch& batch : batches_) {
      word_offsets.push_back(nonzero_count);
      for (const RowBlock& block : batch.blocks) {
        magnitude_bits |= block.magnitude_bits;
        nonzero_count += block.nonzero_count;
      }
    }
    std::size_t word_count = storage_.row_count * column_count_;
    if (column_count_ >= min_sparse_columns && word_count != 0 &&
        nonzero_count * cells_per_sparse_word <= word_count) {
      word_count = nonzero_count;
      storage_.row_starts.resize(storage_.row_count + 1);
      storage_.word_columns.resize(word_count);
    }
    storage_.words = allocate_words(magnitude_bits, word_count + word_padding);
    std::visit([](auto& words) { std::fill_n(words.rbegin(), word_padding, 0); }, storage_.words);
    if (storage_.row_count == 0) return;
    for (ColumnScale& column : storage_.columns) {
      column.min_value = max_word;
      column.max_value = -max_word;
    }
    if (storage_.is_sparse()) column_nonzero_counts_.resize(column_count_);
    parallel_for(control_, batches_.size(), [&](std::size_t index) {
      control_.throw_if_stopped([] { return "packing the rows"; });
      std::visit(
          [&](auto& words) { pack_batch(batches_[index], word_offsets[index], words.data()); },
          storage_.words);
    });
    for (std::size_t column = 0; column < column_nonzero_counts_.size(); ++column) {
      if (column_nonzero_counts_[column] < storage_.row_count) extend_range(column, 0, 0);
    }
  }

 private:
  template <class Word>
  void pack_batch(const RowBlockBatch& batch, std::size_t word_index, Word* words) {
    // The ranges of short rows are updated 16 rows at a time, to fill SIMD vectors.
    const std::size_t stride =
        column_count_ * (column_count_ < 256 && storage_.row_count > 256 ? 16 : 1);
    std::vector<Word> minima(stride, std::numeric_limits<Word>::max());
    std::vector<Word> maxima(stride, std::numeric_limits<Word>::min());
    std::vector<std::size_t> nonzero_counts(column_nonzero_counts_.size());
    UninitializedVector<std::int64_t> wide_words;
    std::size_t first_row = batch.first_row;
    for (RowBlock& block : batch.blocks) {
      if (storage_.is_sparse()) {
        block.unpack_words(wide_words);
        for (std::size_t row = 0; row < block.row_count; ++row) {
          block.for_each_cell(row, column_count_, [&](std::size_t column, std::size_t index) {
            if (wide_words[index] == 0) return;
            words[word_index] = static_cast<Word>(wide_words[index]);
            minima[column] = std::min(minima[column], words[word_index]);
            maxima[column] = std::max(maxima[column], words[word_index]);
            ++nonzero_counts[column];
            storage_.word_columns[word_index++] = static_cast<std::uint32_t>(column);
          });
          storage_.row_starts[first_row + row + 1] = word_index;
        }
      } else {
        Word* const destination = words + first_row * column_count_;
        copy_dense_block(block, destination, wide_words);
        update_ranges(destination, block.row_count * column_count_, stride, minima.data(),
                      maxima.data());
      }
      first_row += block.row_count;
      block = {};
    }
    const std::lock_guard lock(mutex_);
    for (std::size_t offset = 0; offset < stride; ++offset) {
      if (minima[offset] <= maxima[offset])
        extend_range(offset % column_count_, minima[offset], maxima[offset]);
      if (offset < nonzero_counts.size()) column_nonzero_counts_[offset] += nonzero_counts[offset];
    }
  }

  template <class Word>
  void copy_dense_block(const RowBlock& block, Word* destination,
                        UninitializedVector<std::int64_t>& wide_words) const {
    const auto copy_words = [&](auto& words) {
      std::copy(words.begin(), words.end(), destination);
    };
    if (!block.is_sparse()) return std::visit(copy_words, block.words);
    block.unpack_words(wide_words);
    std::fill_n(destination, block.row_count * column_count_, 0);
    for (std::size_t row = 0; row < block.row_count; ++row) {
      block.for_each_cell(row, column_count_, [&](std::size_t column, std::size_t index) {
        destination[row * column_count_ + column] = static_cast<Word>(wide_words[index]);
      });
    }
  }

  template <class Word>
  static void update_ranges(const Word* words, std::size_t word_count, std::size_t stride,
                            Word* __restrict minima, Word* __restrict maxima) {
    for (std::size_t base_index = 0; base_index < word_count; base_index += stride) {
      for (std::size_t offset = 0; offset < std::min(stride, word_count - base_index); ++offset) {
        minima[offset] = std::min(minima[offset], words[base_index + offset]);
        maxima[offset] = std::max(maxima[offset], words[base_index + offset]);
      }
    }
  }

  void extend_range(std::size_t column, std::int64_t min_word, std::int64_t max_word) {
    ColumnScale& scale = storage_.columns[column];
    scale.min_value = std::min(scale.min_value, min_word);
    scale.max_value = std::max(scale.max_value, max_word);
  }

  std::span<const RowBlockBatch> batches_;
  MatrixStorage& storage_;
  std::size_t column_count_ = storage_.columns.size();
  const Control& control_;

  std::vector<std::size_t> column_nonzero_counts_;  ///< Only for a sparse matrix.
  std::mutex mutex_;
};

}  // namespace

Matrix build_matrix(std::vector<RowBlock> blocks, std::size_t column_count,
                    const Control& control) {
  auto storage = std::make_shared<MatrixStorage>();
  storage->columns.resize(column_count);
  const std::vector<RowBlockBatch> batches = partition_blocks(blocks, *storage);
  const auto has_only_integers = [](const RowBlock& block) { return block.decimal_places.empty(); };
  if (!std::ranges::all_of(blocks, has_only_integers)) quantize_blocks(batches, *storage, control);
  WordPacker(batches, *storage, control).pack_words();
  return Matrix(std::move(storage));
}

}  // namespace percert::inline matrix_module
