#!/usr/bin/env bash
# From floats to a proof: learns 4-bit parity by backpropagation, and shows that the two-layer
# integer network made from the result is exactly parity. Needs percert and percert-check on the
# PATH, and writes its files into the current directory.
set -euo pipefail

percert backprop family:parity:4 --hidden 8 --harden -o hardened.json
percert integerize hardened.json -o integer.json
percert two-layer integer.json -o flat.json --certificate flat-proof.json
percert-check flat-proof.json
percert verify flat-proof.json integer.json
percert equivalent flat.json family:parity:4
