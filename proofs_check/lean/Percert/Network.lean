import Percert.Evaluate
/-! Two-layer perceptrons whose hidden units are conjunctions. -/
namespace Percert
open Lean.Grind
variable {K : Type} [OrderedField K]

structure Network (K : Type) where
  hidden : List (ThresholdUnit K)
  output : ThresholdUnit K

open Classical in
def Network.Fires (n : Network K) (x : List K) : Prop :=
  n.output.Fires (n.hidden.map fun u => if u.Fires x then 1 else 0)

def Network.Classifies (n : Network K) (s : Sample K) : Prop :=
  ∀ r ∈ s, n.Fires r.x ↔ r.positive

/-- The unit of `d` inputs that fires when those in `mask` are as in `pattern`. The first input is
the lowest bit. Its weights are 1, -1 and 0. -/
def conjunction (K : Type) [OrderedField K] (mask pattern : Nat) : Nat → ThresholdUnit K
  | 0 => ⟨[], -1⟩
  | d + 1 =>
    let ⟨w, t⟩ := conjunction K (mask / 2) (pattern / 2) d
    if mask % 2 = 0 then ⟨0 :: w, t⟩ else if pattern % 2 = 0 then ⟨-1 :: w, t⟩ else ⟨1 :: w, t + 1⟩

structure Term where
  (mask pattern : Nat)
  coefficient : Int

/-- One hidden unit for each term, whose coefficient is its weight in the output unit. -/
def Network.ofTerms (K : Type) [OrderedField K] (d : Nat) (terms : List Term) (threshold : Int) :
    Network K :=
  ⟨terms.map fun t => conjunction K t.mask t.pattern d,
    ⟨terms.map fun t => (t.coefficient : K), (threshold : K)⟩⟩

/-- The sum is 1 above the threshold if every input agrees, and otherwise not above it. -/
theorem conjunction_sum (d mask pattern x : Nat) :
    let u := conjunction K mask pattern d
    if ((x ^^^ pattern) &&& mask) % 2 ^ d = 0 then dot u.weights (castList K (bits x d)) =
      u.threshold + 1
    else dot u.weights (castList K (bits x d)) ≤ u.threshold := by
  induction d generalizing mask pattern x with
  | zero => simp only [conjunction, dot, Nat.pow_zero, Nat.mod_one, if_true]; grind only
  | succ d ih =>
    have tail := ih (mask / 2) (pattern / 2) (x / 2)
    have hLowBit := @Nat.and_mod_two_eq_one (x ^^^ pattern) mask
    rw [Nat.xor_mod_two_eq_one] at hLowBit
    have split : ((x ^^^ pattern) &&& mask) % 2 ^ (d + 1) = 0 ↔
        (mask % 2 = 0 ∨ x % 2 = pattern % 2) ∧ ((x / 2 ^^^ pattern / 2) &&& mask / 2) % 2 ^ d =
          0 := by
      rw [Nat.pow_succ', Nat.mod_mul, Nat.and_div_two, Nat.xor_div_two]
      omega
    simp only [split, conjunction, bits, castList, List.map_cons] at tail ⊢
    generalize ((x / 2 ^^^ pattern / 2) &&& mask / 2) % 2 ^ d = differences at tail
    clear ih hLowBit split
    rcases Nat.mod_two_eq_zero_or_one mask with m | m <;>
    rcases Nat.mod_two_eq_zero_or_one pattern with w | w <;>
    rcases Nat.mod_two_eq_zero_or_one x with b | b <;>
    simp [m, w, b, dot, Ring.intCast_zero, Ring.intCast_one] <;> clear m w b <;> grind only

/-- The sum of the coefficients of the terms that hold at `x`. `size` is `2 ^ d`. -/
noncomputable def sumOfTerms (size x : Nat) (terms : List Term) : Int :=
  terms.rec 0 fun t _ tail => t.rec fun mask pattern coefficient =>
    (Nat.beq (Nat.mod (Nat.land (Nat.xor x pattern) mask) size) 0).rec tail (coefficient.add tail)

theorem sumOfTerms_cons (size x : Nat) (t : Term) (terms : List Term) :
    sumOfTerms size x (t :: terms) =
      (if ((x ^^^ t.pattern) &&& t.mask) % size = 0 then t.coefficient else 0) +
        sumOfTerms size x terms := by
  show Bool.rec (motive := fun _ => Int) (sumOfTerms size x terms)
    (t.coefficient + sumOfTerms size x terms) (Nat.beq (((x ^^^ t.pattern) &&& t.mask) % size) 0)
      = _
  cases ((x ^^^ t.pattern) &&& t.mask) % size <;> simp [Nat.beq]

theorem Network.fires_ofTerms (d x : Nat) (terms : List Term) (threshold : Int) :
    (ofTerms K d terms threshold).Fires (castList K (bits x d)) ↔
      threshold < sumOfTerms (2 ^ d) x terms := by
  rw [← Int.sub_pos, ← cast_pos (K := K), Ring.intCast_sub, OrderedAdd.sub_pos_iff]
  refine iff_of_eq (congrArg ((threshold : K) < ·) ?_)
  simp only [ofTerms]
  induction terms with
  | nil => exact Ring.intCast_zero.symm
  | cons t terms ih =>
    have sum := conjunction_sum (K := K) d t.mask t.pattern x
    simp only [List.map_cons, dot, ih, sumOfTerms_cons, Ring.intCast_add]
    congr 1
    split at sum <;> rename_i hMatch
    · rw [if_pos hMatch, if_pos (by rw [ThresholdUnit.Fires, sum]; grind only), Semiring.mul_one]
    · rw [if_neg hMatch, if_neg (show ¬ ThresholdUnit.Fires _ _ from Std.not_lt.2 sum),
        Semiring.mul_zero, Ring.intCast_zero]

noncomputable def termsClassify (d : Nat) (terms : List Term) (threshold : Int)
    (block : List (Nat × Bool)) : Bool :=
  block.all fun (x, positive) => decide (threshold < sumOfTerms (2 ^ d) x terms) == positive

theorem toRow_binary (x : List Int) (positive : Bool) :
    IntRow.toRow K ⟨x, 1, positive⟩ = ⟨castList K x, positive⟩ := by
  simp only [IntRow.toRow, castList, Int.natCast_one, Ring.intCast_one, Field.div_eq_mul_inv,
    Field.inv_one, Semiring.mul_one]

theorem Network.classifies_of_check {d : Nat} {terms : List Term} {threshold : Int} {blocks} (n :
    Nat)
    (hCheck : blocks.map (termsClassify d terms threshold) = .replicate n true) :
    (ofTerms K d terms threshold).Classifies (sample K (binary d) blocks) := by
  refine List.forall_mem_map.2 (List.forall_mem_flatMap.2 fun block hb =>
    List.forall_mem_map.2 fun ⟨x, positive⟩ hx => ?_)
  have all := List.eq_of_mem_replicate (hCheck ▸ List.mem_map_of_mem hb)
  have row := List.all_eq_true.1 all _ hx
  simp only [toRow_binary, fires_ofTerms, ← eq_of_beq row, decide_eq_true_eq]

end Percert
