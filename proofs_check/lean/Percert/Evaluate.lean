import Percert.Data
/-! Definitions that the checks share. The kernel is fastest on bare recursors and on natural
numbers. -/
namespace Percert
open Lean.Grind
variable {K : Type} [OrderedField K]

noncomputable def fastDecodeGroups (signUnit base digits n : Nat) : List Int :=
  n.rec [] fun n tail =>
    (fun group => (Nat.ble signUnit group).rec (Int.ofNat group) (Int.subNatNat signUnit group))
      (Nat.mod (Nat.div digits (Nat.pow base n)) base) :: tail

noncomputable def fastUnpack (d : Nat) (block : List PackedRow) : List IntRow :=
  block.map fun ⟨width, digits, denominator, positive⟩ =>
    ⟨fastDecodeGroups (Nat.pow 10 width) (Nat.pow 10 width.succ) digits d, denominator, positive⟩

theorem unpack_eq : unpack = fastUnpack := by
  have sign (signUnit g : Nat) : (if g < signUnit then (g : Int) else signUnit - g) =
      (Nat.ble signUnit g).rec (Int.ofNat g) (Int.subNatNat signUnit g) := by
    cases h : Nat.ble signUnit g
    · exact if_pos (Nat.lt_of_not_le (Nat.not_le_of_not_ble_eq_true (by simp [h])))
    · exact (if_neg (Nat.not_lt.2 (Nat.le_of_ble_eq_true h))).trans Int.subNatNat_eq_coe.symm
  have hEq (width digits d) :
      decodeGroups width digits d = fastDecodeGroups (Nat.pow 10 width) (Nat.pow 10 width.succ)
        digits d := by
    induction d with
    | zero => rfl
    | succ d ih => simp only [decodeGroups, sign, ih]; rfl
  funext d block
  simp only [unpack, hEq]
  rfl

/-- One block at a time, so that the kernel's memory does not grow with the table. -/
theorem next_block {α β : Type} {f : α → β} {a : α} {as : List α} {b : β} {bs : List β}
    (hHead : f a = b) (tail : as.map f = bs) : (a :: as).map f = b :: bs :=
  hHead ▸ tail ▸ rfl

def castList (K : Type) [OrderedField K] (v : List Int) : List K :=
  v.map fun n : Int => (n : K)

theorem cast_pos {n : Int} : (0 : K) < (n : K) ↔ 0 < n :=
  ⟨fun h => OrderedRing.lt_of_intCast_lt_intCast (R := K) 0 n (by rwa [Ring.intCast_zero]),
    OrderedRing.pos_intCast_of_pos n⟩

theorem IntRow.dot_toRow (r : IntRow) (positive : 0 < r.denominator) (w : List K) :
    ((r.denominator : Int) : K) * dot w (r.toRow K).x = dot w (castList K r.numerators) := by
  have nonzero := Std.ne_of_lt ((cast_pos (K := K) (n := r.denominator)).2 (by omega))
  simp only [toRow, castList]
  generalize ((r.denominator : Int) : K) = q at nonzero
  generalize r.numerators = x
  induction w generalizing x with
  | nil => exact Semiring.mul_zero q
  | cons a w ih =>
    cases x with
    | nil => exact Semiring.mul_zero q
    | cons n x =>
      simp only [List.map, dot, ← ih x]
      grind only

end Percert
