import Percert.Basic
/-! The encoding of rows. Lean parses one long numeral far faster than many short ones. -/
namespace Percert

/-- A row whose values are `numerators / denominator`. -/
structure IntRow where
  numerators : List Int
  denominator : Nat
  positive : Bool

def IntRow.toRow (K : Type) [OrderedField K] (r : IntRow) : Row K :=
  ⟨r.numerators.map fun n : Int => (n : K) / ((r.denominator : Int) : K), r.positive⟩

/-- The rows of all blocks, in order. -/
def sample (K : Type) [OrderedField K] {Block : Type} (read : Block → List IntRow)
    (blocks : List Block) : Sample K :=
  (blocks.flatMap read).map (IntRow.toRow K)

/-- The last `n` groups of decimal digits, each a sign (1 for minus) and `width` more digits:
`decodeGroups 2 025_107_000 3 = [25, -7, 0]`. -/
def decodeGroups (width digits : Nat) : Nat → List Int
  | 0 => []
  | n + 1 =>
    let group : Nat := digits / (10 ^ (width + 1)) ^ n % 10 ^ (width + 1)
    (if group < 10 ^ width then group else (10 ^ width : Nat) - group)
      :: decodeGroups width digits n

structure PackedRow where
  (width digits denominator : Nat)
  positive : Bool

/-- Rows of `d` values. -/
def unpack (d : Nat) (block : List PackedRow) : List IntRow :=
  block.map fun r => ⟨decodeGroups r.width r.digits d, r.denominator, r.positive⟩

/-- The lowest `d` bits of `x`, the lowest first: `bits 0b110 3 = [0, 1, 1]`. -/
def bits (x : Nat) : Nat → List Int
  | 0 => []
  | d + 1 => Int.ofNat (x % 2) :: bits (x / 2) d

/-- Rows of `d` bits, each with its label. -/
def binary (d : Nat) (block : List (Nat × Bool)) : List IntRow :=
  block.map fun (x, positive) => ⟨bits x d, 1, positive⟩

/-- Of `count` inputs from `first` on, those at which `cares` has a 1, labelled by `ones`. -/
def truthTable (ones cares first count : Nat) : List (Nat × Bool) :=
  ((List.range' first count).filter cares.testBit).map fun x => (x, ones.testBit x)

end Percert
