import Lean
import Percert
/-! Does what `#print axioms` does for everything in the library, and fails on any axiom but Lean's
standard three. `sorry` and native evaluation both show as axioms. -/
open Lean

run_meta do
  let env ← getEnv
  let mut theorems : Nat := 0
  for module in env.header.moduleNames, data in env.header.moduleData do
    unless module.getRoot == `Percert do continue
    for constant in data.constants do
      if constant.isTheorem then theorems := theorems + 1
      for used in ← collectAxioms constant.name do
        unless [``propext, ``Classical.choice, ``Quot.sound].contains used do
          throwError "{constant.name} depends on the axiom {used}"
  logInfo m!"{theorems} theorems depend on the standard axioms only"
