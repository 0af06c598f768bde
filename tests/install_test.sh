#!/usr/bin/env bash
# Installs a build, and uses only what was installed: both commands, and the examples through
# find_package. Arguments: the source and build directories, compiler flags and the generator.
set -euo pipefail
source=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cmake --install "$2" --prefix "$scratch/prefix"
cd "$scratch"
if grep --recursive --fixed-strings -e "$source" -e "$2" prefix/lib*/cmake; then
  echo "The installed package refers to the checkout." >&2
  exit 1
fi
cmake -S "$source/examples" -B examples -G "$4" -DCMAKE_PREFIX_PATH="$scratch/prefix" \
  -DCMAKE_CXX_FLAGS="$3 ${CXXFLAGS:-}"
cmake --build examples --parallel 2

# The examples above are compiled as gnu++23, CMake's default. This one includes every header.
cmake -S "$source/examples" -B strict -G "$4" -DCMAKE_PREFIX_PATH="$scratch/prefix" \
  -DCMAKE_CXX_FLAGS="$3 ${CXXFLAGS:-}" -DCMAKE_CXX_EXTENSIONS=OFF -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
grep --quiet -e -std=c++23 strict/compile_commands.json
cmake --build strict --target manual

iris=$source/examples/data/iris.csv
examples/separable "$iris" proof.json >answer.txt
grep '^setosa: separable' answer.txt
grep '^virginica: not-separable' answer.txt
prefix/bin/percert-check proof.json
prefix/bin/percert verify proof.json "$iris"

examples/integerize "$source/examples/data/wdbc_logistic.json" "$source/examples/data/wdbc.csv" >integers.txt
grep '^integerize: 0 of 569' integers.txt

# Each line has what was found, and then what the theory says.
examples/cover | tee cover.txt
grep '^10 points: 260 of 1024' cover.txt
awk '$3 != $NF { exit 1 }' cover.txt
examples/ladder | tee ladder.txt
grep '^12 inputs: .* gives 144$' ladder.txt
awk '$3 != "converged" || $5 < $NF { exit 1 }' ladder.txt
examples/longest_cycle >cycle.txt
grep '^1882 functions are learned' cycle.txt
grep '^the longest period is 16, first at hex:548f' cycle.txt
examples/manual "$iris"
strict/manual "$iris"
examples/conjecture >conjecture.txt
grep '^Holds up to 6 inputs' conjecture.txt
grep '^Refuted at 3 inputs' conjecture.txt
