#!/usr/bin/env bash
# loads_only_from.sh DIRECTORY COMMAND...: runs the command, and fails unless it loads libcsv, fmt,
# GMP, MPFI, MPFR, utf8proc and Z3, each from under the directory and from nowhere else.
set -euo pipefail
directory=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

LD_DEBUG=libs LD_DEBUG_OUTPUT=$scratch/loader "${@:2}"
sed -n 's/.*calling init: //p' "$scratch"/loader.* | xargs -d '\n' realpath | sort -u >"$scratch/loaded"
for library in csv fmt gmp mpfi mpfr utf8proc z3; do
  if ! grep "/lib${library}[-.][^/]*$" "$scratch/loaded" >"$scratch/copies"; then
    echo "lib$library was not loaded." >&2
    exit 1
  fi
  if grep --invert-match --fixed-strings "$directory/" "$scratch/copies" >&2; then
    echo "That copy of lib$library is not under $directory." >&2
    exit 1
  fi
done
