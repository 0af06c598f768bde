# The release build of the library: the modules' sources in three translation units, by how much
# optimization pays, since the optimizer takes most of the build time. Each pattern matches the start
# of a path under src/, after any "features/". docs/architecture.md has the measurements.

# Loops over every byte or cell of a table.
set(inner_loop_patterns
  certificate/row_serializer
  formats/table/field_reader
  formats/table/number_loader
  formats/table/numeric_fast_path
  formats/table/sparse_rows
  matrix/quantize_blocks
  matrix/row_block
  numeric/parsed_number
  prediction/report/prediction_report)

# Code whose time is spent in what it calls, such as GMP, Z3 and the algorithms.
set(orchestration_patterns
  "[a-z_/]*command[./]" "[a-z_]+/report/" certificate/ "(kind_)?registry/" "report/(svg/|[^t]|text)"
  claims/ sample_search/ theorems/ verification/ solver/smt/
  "adaline/(adaline|analysis|epoch_map|least_squares|problem|stability|trainer)"
  "backprop/(backprop|harden)"
  census/checkpoint
  "conjecture/(parser|property_proofs|shrink)"
  "equivalence/(equivalence|miter|read_operands)"
  "formats/(decompress|file_identity|json|model/|output_file|regular_file|table_options)"
  "formats/function/(expression_reader|read_function)"
  formats/table/model_columns
  "integerize/(compound_games|device|integerize[.]|integrality_construction|read_decisions|real_unit)"
  linalg/schur_stability
  "model/(model|families|match_|name_matching)"
  numeric/real_number
  "support/(error|message|expression_scanner)")

get_property(remaining_sources GLOBAL PROPERTY percert_sources)

# Moves the files that match PATTERNS from `remaining_sources` to a new target with OPTIONS.
function(percert_add_translation_unit target)
  cmake_parse_arguments(PARSE_ARGV 1 unit "" "" "PATTERNS;OPTIONS")
  set(sources "")
  foreach(pattern IN LISTS unit_PATTERNS)
    set(matches ${remaining_sources})
    list(FILTER matches INCLUDE REGEX "^(features/)?(${pattern})")
    if(NOT matches)
      message(FATAL_ERROR "optimization_levels.cmake: no source file matches ${pattern}")
    endif()
    list(APPEND sources ${matches})
  endforeach()
  list(REMOVE_DUPLICATES sources)
  list(REMOVE_ITEM remaining_sources ${sources})
  add_library(${target} OBJECT ${sources})
  target_link_libraries(${target} PRIVATE percert_internal $<COMPILE_ONLY:percert_checker>)
  target_compile_options(${target} PRIVATE "$<$<CONFIG:Release>:${unit_OPTIONS}>")
  percert_enable_unity_build(${target})
  set_property(GLOBAL APPEND PROPERTY percert_objects $<TARGET_OBJECTS:${target}>)
  return(PROPAGATE remaining_sources)
endfunction()

percert_add_translation_unit(percert_inner_loops PATTERNS ${inner_loop_patterns} OPTIONS -O3)
percert_add_translation_unit(percert_orchestration PATTERNS ${orchestration_patterns} OPTIONS -Og)
percert_add_translation_unit(percert_algorithms PATTERNS . OPTIONS ${percert_skip_slow_passes})
