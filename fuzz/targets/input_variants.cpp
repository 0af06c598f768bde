#include "targets/input_variants.hpp"

#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <future>
#include <thread>

#include "percert/table_stream.hpp"
#include "targets/support.hpp"

namespace percert::fuzz {

std::string compress_gzip(const std::string& text) {
  z_stream stream{};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 1, Z_DEFAULT_STRATEGY);
  std::string gzip_bytes(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(text.data());
  stream.avail_in = static_cast<uInt>(text.size());
  stream.next_out = reinterpret_cast<Bytef*>(gzip_bytes.data());
  stream.avail_out = static_cast<uInt>(gzip_bytes.size());
  deflate(&stream, Z_FINISH);
  gzip_bytes.resize(stream.total_out);
  deflateEnd(&stream);
  return gzip_bytes;
}

std::string convert_to_crlf(const std::string& text) {
  std::string crlf_text;
  for (const char character : text) crlf_text.append(character == '\n' ? "\r" : "") += character;
  return crlf_text;
}

std::string split_across_chunks(const std::string& text) {
  const std::size_t split_offset = text.find('\n', text.size() / 2);
  if (split_offset == text.npos) return text;
  return std::string(text).insert(split_offset, "\n" + std::string(std::size_t{1} << 18, ' '));
}

void expect_same_from_pipe(const std::string& text, const TableOptions& options,
                           const std::optional<Dataset>& file_data) {
  std::array<int, 2> pipe_descriptors{};
  expect_true(pipe(pipe_descriptors.data()) == 0, "a pipe");
  // The pipe buffer holds an entire input, so the writer terminates even if the reader stops.
  auto writer = std::async(std::launch::async, [&] {
    const std::size_t chunk_size = text.size() / 3 + 1;
    for (std::size_t offset = 0; offset < text.size(); offset += chunk_size) {
      if (write(pipe_descriptors[1], &text[offset], std::min(chunk_size, text.size() - offset)) < 0)
        break;
      std::this_thread::sleep_for(std::chrono::milliseconds(25));
    }
    close(pipe_descriptors[1]);
  });
  const auto batches = try_call([&] {
    TableStream stream("/dev/fd/" + std::to_string(pipe_descriptors[0]), options);
    std::vector<Dataset> chunks;
    while (auto batch = stream.read_chunk()) chunks.push_back(std::move(*batch));
    return chunks;
  });
  writer.get();
  close(pipe_descriptors[0]);
  if (!batches || !file_data) return;
  std::size_t row = 0;
  for (const Dataset& batch : *batches) {
    for (std::size_t i = 0; i < batch.features.rows(); ++i, ++row) {
      std::vector<Rational> values = batch.features.get_row(i);
      values.resize(file_data->features.columns());  // Later LIBSVM rows may add columns.
      expect_true(row < file_data->features.rows() && values == file_data->features.get_row(row) &&
                      batch.row_number(i) == file_data->row_number(row),
                  "the file's rows from a stream");
    }
  }
  expect_true(row == file_data->features.rows(), "all of the file's rows from a stream");
}

}  // namespace percert::fuzz
