// The syntax is that of espresso(5) and of Espresso's reader, cvrin.c. A line that Espresso skips
// with a warning is an error here.
#include <algorithm>
#include <set>

#include "formats/function/function_readers.hpp"
#include "formats/function/pla_parser.hpp"
#include "support/format_count.hpp"
#include "support/limits.hpp"
#include "support/parse_unsigned.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

/// Espresso lets any term span several lines. Allowing that only for terms wider than this keeps
/// two short, invalid lines from being read as one term.
constexpr std::size_t max_unwrapped_term_width = 70;

std::vector<std::string_view> split_pla_tokens(std::string_view line) {
  std::vector<std::string_view> tokens;
  for (line = trim_spaces(line); !line.empty();
       line = trim_spaces(line.substr(tokens.back().size()))) {
    tokens.push_back(line.substr(0, line.find_first_of(" \t")));
  }
  return tokens;
}

class PlaParser {
 public:
  explicit PlaParser(const SourceText& source) : source_(source) {}

  PlaFile parse_file(const Control& control) {
    const char* position = source_.find_content_line(source_.begin(), "");
    for (std::size_t line_index = 0; position != source_.end() && !has_keyword(".e");
         ++line_index) {
      if (line_index % 1024 == 0) control.throw_if_stopped();
      line_ = get_line_remainder(position);
      position = source_.find_content_line(position + line_.size() + 1, "");
      const char first_character = *skip_spaces(line_.data());
      if (first_character == '#') {
        parse_comment();
      } else if (first_character == '.') {
        if (has_incomplete_term()) throw_width_error();
        parse_keyword_line();
      } else {
        parse_term_line();
      }
    }
    if (has_incomplete_term()) throw_width_error();
    if (!has_keyword(".i") || !has_keyword(".o"))
      source_.throw_syntax_error("a PLA must start with .i INPUTS and .o OUTPUTS");
    require_valid_phase();
    position = source_.find_content_line(position, "#");
    if (position != source_.end()) {
      pla_.notes.push_back(fmt::format("The text after .e, from line {} on, was ignored.",
                                       source_.get_line_number(position)));
    }
    check_term_count();
    return std::move(pla_);
  }

 private:
  bool has_keyword(std::string_view keyword) const { return seen_keywords_.contains(keyword); }
  std::size_t get_term_width() const { return pla_.input_count + pla_.output_count; }
  bool has_incomplete_term() const {
    return !pla_.terms.empty() && pla_.terms.back().symbols.size() < get_term_width();
  }
  ErrorLocation locate_line() const { return source_.locate(line_.data()); }

  /// After a phase assignment Espresso prints the cover of each complemented output, and records
  /// the phases only in this comment (fpr_header in cvrout.c).
  void parse_comment() {
    const std::vector<std::string_view> tokens = split_pla_tokens(line_);
    if (tokens[0] != "#.phase" || source_.is_version_1()) return;
    if (phase_line_ != nullptr) locate_line().throw_syntax_error("duplicate #.phase");
    phase_line_ = line_.data();
    if (tokens.size() > 1) pla_.phase = tokens[1];
  }

  void require_valid_phase() {
    if (phase_line_ == nullptr) return;
    if (pla_.phase.size() != pla_.output_count ||
        pla_.phase.find_first_not_of("01") != std::string::npos) {
      source_.locate(phase_line_)
          .throw_syntax_error("#.phase needs {} digits, each 0 or 1", pla_.output_count);
    }
    if (const std::size_t zero_count = std::ranges::count(pla_.phase, '0'); zero_count != 0)
      pla_.notes.push_back(
          fmt::format("#.phase complemented {}.", format_count(zero_count, "output")));
  }

  void parse_keyword_line() {
    std::vector<std::string_view> tokens = split_pla_tokens(line_);
    tokens.erase(std::ranges::find_if(tokens, [](auto token) { return token[0] == '#'; }),
                 tokens.end());
    const std::string_view name = tokens[0] == ".end" ? ".e" : tokens[0];
    tokens.erase(tokens.begin());
    if (!seen_keywords_.insert(name).second) locate_line().throw_syntax_error("duplicate {}", name);
    if (name == ".i") {
      pla_.input_count = parse_keyword_count(name, tokens, 0, limits::function_inputs);
    } else if (name == ".o") {
      pla_.output_count = parse_keyword_count(name, tokens, 1, limits::function_outputs);
    } else if (name == ".p") {
      declared_term_count_ = parse_keyword_count(name, tokens, 0, UINT32_MAX);
    } else if (name == ".ilb") {
      pla_.input_names = parse_names(tokens, ".i", pla_.input_count);
    } else if (name == ".ob") {
      pla_.output_names = parse_names(tokens, ".o", pla_.output_count);
    } else if (name == ".type") {
      if (!pla_.terms.empty()) locate_line().throw_syntax_error(".type must precede the terms");
      if (tokens.size() != 1 || !is_one_of(tokens[0], {"f", "r", "fd", "fr", "dr", "fdr"}))
        locate_line().throw_syntax_error(".type must be f, r, fd, fr, dr or fdr");
      pla_.type = tokens[0];
    } else if (is_one_of(name, {".phase", ".pair"})) {
      pla_.notes.push_back(fmt::format("{} is an instruction to Espresso, and was ignored.", name));
    } else if (is_one_of(name, {".mv", ".label", ".kiss", ".s", ".symbolic", ".symbolic-output"})) {
      locate_line().throw_error(ErrorCode::unsupported, "{} is for multiple-valued logic", name);
    } else if (!is_one_of(name, {".e", ".na", ".name", ".model"})) {
      locate_line().throw_syntax_error("unknown PLA keyword {}", quote_text(name));
    }
  }

  std::size_t parse_keyword_count(std::string_view name,
                                  const std::vector<std::string_view>& tokens,
                                  std::size_t min_value, std::size_t max_value) const {
    const auto value = tokens.size() == 1 ? parse_count(tokens[0]) : std::nullopt;
    if (value && *value >= min_value && *value <= max_value) return *value;
    locate_line().throw_error(ErrorCode::invalid_value, "{} needs one integer from {} to {}", name,
                              min_value, max_value);
  }

  std::vector<std::string> parse_names(const std::vector<std::string_view>& tokens,
                                       std::string_view size_keyword, std::size_t name_count) {
    if (!has_keyword(size_keyword))
      locate_line().throw_syntax_error("{} must precede the names", size_keyword);
    if (tokens.size() > name_count) {
      locate_line().throw_error(ErrorCode::invalid_value, "{} is {}, but there are {} names",
                                size_keyword, name_count, tokens.size());
    }
    if (tokens.size() < name_count)
      pla_.notes.push_back(
          fmt::format("Only {} of {} signals are named.", tokens.size(), name_count));
    std::set<std::string_view> distinct_names;
    for (const std::string_view token : tokens) {
      source_.require_utf8(line_.data(), token);
      if (!distinct_names.insert(token).second)
        locate_line().throw_error(ErrorCode::invalid_value, "duplicate name {}", quote_text(token));
    }
    return {tokens.begin(), tokens.end()};
  }

  void parse_term_line() {
    const std::string_view text = line_.substr(0, line_.find('#'));
    if (seen_keywords_.empty() && text.find_first_not_of("012-~| \t") != std::string_view::npos) {
      if (pla_.notes.empty()) pla_.notes.emplace_back("Text before the first keyword was skipped.");
      return;
    }
    if (!has_keyword(".i") || !has_keyword(".o"))
      locate_line().throw_syntax_error(".i and .o must precede the terms");
    const bool is_continuation = has_incomplete_term();
    if (!is_continuation) pla_.terms.push_back({line_.data(), {}});
    std::string& symbols = pla_.terms.back().symbols;
    bool has_separator = false;
    bool has_separator_after_inputs = pla_.input_count == 0;
    bool follows_separator = false;
    for (std::size_t column = 0; column < text.size(); ++column) {
      const bool is_separator = text[column] == ' ' || text[column] == '\t' || text[column] == '|';
      if (!is_separator && follows_separator && !symbols.empty()) {
        has_separator = true;
        has_separator_after_inputs |= symbols.size() == pla_.input_count;
      }
      follows_separator = is_separator;
      if (!is_separator)
        symbols += symbols.size() < pla_.input_count ? parse_input_symbol(column)
                                                     : parse_output_symbol(column);
    }
    const bool may_wrap = get_term_width() > max_unwrapped_term_width;
    if (symbols.size() > get_term_width() || (symbols.size() < get_term_width() && !may_wrap))
      throw_width_error();
    if (has_separator && !has_separator_after_inputs && !is_continuation &&
        symbols.size() == get_term_width()) {
      locate_line().throw_syntax_error("the term has no separator after {}",
                                       format_count(pla_.input_count, "input"));
    }
  }

  char parse_input_symbol(std::size_t column) const {
    const char symbol = line_[column];
    if (symbol == '0' || symbol == '1') return symbol;
    if (symbol == '-' || symbol == '2' || symbol == 'x' || symbol == 'X') return '-';
    throw_symbol_error(column, "an input symbol 0, 1 or -");
  }

  char parse_output_symbol(std::size_t column) const {
    const char symbol = line_[column];
    const char set_symbol = symbol == '1' || symbol == '4'   ? 'f'
                            : symbol == '0'                  ? 'r'
                            : symbol == '-' || symbol == '2' ? 'd'
                                                             : '~';
    // Espresso's manual and its code disagree about 3 when the off-set is listed.
    if (set_symbol == '~' && symbol != '~' && (symbol != '3' || pla_.has_set('r')))
      throw_symbol_error(column, "an output symbol 0, 1, - or ~");
    return pla_.has_set(set_symbol) ? set_symbol : '~';
  }

  [[noreturn]] void throw_symbol_error(std::size_t column, std::string_view description) const {
    source_.locate(line_.data(), fmt::format("column {}", column + 1))
        .throw_syntax_error("expected {}, found {}", description,
                            quote_first_character(line_.substr(column)));
  }

  [[noreturn]] void throw_width_error() const {
    const PlaTerm& term = pla_.terms.back();
    source_.locate(term.position)
        .throw_syntax_error("the term's width is {}, but .i and .o sum to {}", term.symbols.size(),
                            get_term_width());
  }

  /// Espresso ignores .p, and it is incorrect in some benchmarks.
  void check_term_count() {
    if (!has_keyword(".p") || declared_term_count_ == pla_.terms.size()) return;
    const std::string message =
        fmt::format(".p is {}, but the term count is {}", declared_term_count_, pla_.terms.size());
    if (!has_keyword(".e") && declared_term_count_ > pla_.terms.size())
      source_.throw_syntax_error("{}, and .e is missing; the file may be truncated", message);
    pla_.notes.push_back(message + ".");
  }

  const SourceText& source_;
  PlaFile pla_;
  std::string_view line_;
  std::set<std::string_view> seen_keywords_;
  std::size_t declared_term_count_ = 0;
  const char* phase_line_ = nullptr;
};

}  // namespace

PlaFile parse_pla(const SourceText& source, const Control& control) {
  return PlaParser(source).parse_file(control);
}

}  // namespace percert::inline formats_module
