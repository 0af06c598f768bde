import Percert.Network
/-! Every Boolean function is computed by a two-layer perceptron: its perfect disjunctive normal
form, with one hidden unit for each input at which it is 1. -/
namespace Percert
open Lean.Grind
variable {K : Type} [OrderedField K]

def bit (K : Type) [OrderedField K] (b : Bool) : K :=
  if b then 1 else 0

def toBools (n : Nat) : Nat → List Bool
  | 0 => []
  | d + 1 => (n % 2 == 1) :: toBools (n / 2) d

theorem exists_nat_encoding (x : List Bool) : ∃ n, n < 2 ^ x.length ∧ toBools n x.length = x ∧
    castList K (bits n x.length) = x.map (bit K) := by
  induction x with
  | nil => exact ⟨0, by decide, rfl, rfl⟩
  | cons b x ih =>
    have ⟨n, hLt, bools, values⟩ := ih
    have : b.toNat < 2 := b.toNat_lt
    have hHalf : (2 * n + b.toNat) / 2 = n := by omega
    have hLowBit : (2 * n + b.toNat) % 2 = b.toNat := by omega
    refine ⟨2 * n + b.toNat, by rw [List.length_cons]; omega, ?_, ?_⟩
    · rw [List.length_cons, toBools, hHalf, hLowBit, bools]
      cases b <;> rfl
    · rw [List.length_cons, bits, hHalf, hLowBit, List.map_cons, ← values]
      cases b <;> simp [castList, bit, Ring.intCast_zero, Ring.intCast_one]

theorem sum_of_minterms {d x : Nat} (hLt : x < 2 ^ d) (ones : List Nat)
    (all : ∀ y ∈ ones, y < 2 ^ d) :
    sumOfTerms (2 ^ d) x (ones.map (⟨2 ^ d - 1, ·, 1⟩)) = ones.count x := by
  induction ones with
  | nil => rfl
  | cons y ones ih =>
    have ⟨hHead, hTail⟩ := List.forall_mem_cons.1 all
    have hEq : x ^^^ y = 0 ↔ y = x := ⟨fun h => by
      simpa [← Nat.xor_assoc] using congrArg (x ^^^ ·) h, fun h => by simp [h]⟩
    simp only [List.map_cons, sumOfTerms_cons, ih hTail, Nat.and_two_pow_sub_one_eq_mod,
      Nat.mod_eq_of_lt (Nat.xor_lt_two_pow hLt hHead), hEq, List.count_cons, beq_iff_eq]
    split <;> omega

theorem two_layers_suffice (d : Nat) (f : List Bool → Bool) :
    ∃ n : Network K, ∀ x : List Bool, x.length = d → (n.Fires (x.map (bit K)) ↔ f x) := by
  let ones := (List.range (2 ^ d)).filter fun n => f (toBools n d)
  refine ⟨.ofTerms K d (ones.map (⟨2 ^ d - 1, ·, 1⟩)) 0, fun x length => ?_⟩
  have ⟨n, hLt, bools, values⟩ := exists_nat_encoding (K := K) x
  rw [length] at hLt bools values
  rw [← values, Network.fires_ofTerms, sum_of_minterms hLt ones (by simp +contextual [ones])]
  simp [ones, hLt, bools]

end Percert
