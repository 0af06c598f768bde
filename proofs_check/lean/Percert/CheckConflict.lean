import Percert.Conflict
import Percert.Evaluate
import Percert.Vector
/-! Checks an infeasibility (Farkas) certificate, a conflict, in integers. -/
namespace Percert
open Lean.Grind
variable {K : Type} [OrderedField K]

/-- The sum of `± m * (-denominator :: numerators)`. -/
def signedSum : List (Nat × IntRow) → List Int
  | [] => []
  | (m, r) :: c =>
    add (scale (if r.positive then m else -m : Int) (-r.denominator :: r.numerators)) (signedSum c)

/-- The multipliers that correspond to `m` after the rows are divided by their denominators. -/
def toCombination (K : Type) [OrderedField K] (c : List (Nat × IntRow)) : List (K × Row K) :=
  c.map fun (m, r) => (((m * r.denominator : Int) : K), r.toRow K)

theorem castList_add (a b : List Int) : castList K (add a b) = add (castList K a) (castList K b)
    := by
  unfold castList
  induction a generalizing b <;> cases b <;> simp only [add, List.map, Ring.intCast_add, *]

theorem castList_scale (m : Int) (a : List Int) : castList K (scale m a) = scale (m : K)
    (castList K a) := by
  simp only [castList, scale, List.map_map, Function.comp_def, Ring.intCast_mul]

theorem dot_zeros (w : List K) (v : List Int) (h : v.all (· = 0)) : dot w (castList K v) = 0 := by
  match w, v with
  | [], _ => rfl
  | _ :: _, [] => rfl
  | a :: w, n :: v =>
    simp only [List.all_cons, Bool.and_eq_true, decide_eq_true_eq] at h
    show a * (n : K) + dot w (castList K v) = 0
    rw [dot_zeros w v h.2, h.1, Ring.intCast_zero, Semiring.mul_zero, Semiring.add_zero]

theorem weightedMargin_toCombination (u : ThresholdUnit K) (c : List (Nat × IntRow))
    (positive : ∀ p ∈ c, 0 < p.2.denominator) :
    u.weightedMargin (toCombination K c) = dot (u.threshold :: u.weights)
      (castList K (signedSum c)) := by
  induction c with
  | nil => rfl
  | cons p c ih =>
    obtain ⟨m, r⟩ := p
    have ⟨hHead, hTail⟩ := List.forall_mem_cons.1 positive
    rw [signedSum, castList_add, dot_add, ← ih hTail, castList_scale, dot_scale]
    show _ * u.margin (r.toRow K) + _ = _ * (_ * _ + dot u.weights (castList K r.numerators)) + _
    rw [← r.dot_toRow hHead, ThresholdUnit.margin, show (r.toRow K).positive = r.positive from rfl]
    congr 1
    cases r.positive <;>
      simp only [Ring.intCast_mul, Ring.intCast_neg, Bool.false_eq_true, if_true, if_false] <;>
      generalize ((m : Int) : K) = k <;> generalize ((r.denominator : Int) : K) = q <;> grind only

variable {Block : Type} {read : Block → List IntRow} {blocks : List Block}

/-- Looks up each `(multiplier, block, row)`. Blocks and rows count from 0. -/
def selectRows (read : Block → List IntRow) (blocks : List Block) (indices :
    List (Nat × Nat × Nat)) :
    List (Nat × IntRow) :=
  indices.filterMap fun (m, b, i) => blocks[b]?.bind fun block => (read block)[i]?.map (m, ·)

/-- With `skip = 1` the threshold's entry, the first, need not cancel. -/
def sumsToZero (skip : Nat) (c : List (Nat × IntRow)) : Bool :=
  !c.isEmpty && c.all (fun p => 0 < p.1 && 0 < p.2.denominator) &&
    ((signedSum c).drop skip).all (· = 0)

theorem combination_of_check {skip : Nat} {indices} (hCheck :
    sumsToZero skip (selectRows read blocks indices)) :
    let c := toCombination K (selectRows read blocks indices)
    ∃ v, IsPositiveCombination (sample K read blocks) c ∧ (v.drop skip).all (· = 0) ∧
      ∀ u : ThresholdUnit K, u.weightedMargin c = dot (u.threshold :: u.weights) (castList K v)
        := by
  simp only [sumsToZero, Bool.and_eq_true, List.all_eq_true (l := selectRows ..),
    decide_eq_true_eq] at hCheck
  obtain ⟨⟨some, positive⟩, zero⟩ := hCheck
  refine ⟨_, ⟨by simpa [toCombination] using some, ?_⟩, zero,
    fun u => weightedMargin_toCombination u _ fun p hp => (positive p hp).2⟩
  refine List.forall_mem_map.2 fun ⟨m, r⟩ hp => ⟨cast_pos.2 ?_, List.mem_map_of_mem ?_⟩
  · exact Int.mul_pos (Int.natCast_pos.2 (positive _ hp).1) (Int.natCast_pos.2 (positive _ hp).2)
  · simp only [selectRows, List.mem_filterMap, Option.bind_eq_some_iff,
    Option.map_eq_some_iff] at hp
    obtain ⟨_, _, block, hb, _, hr, ⟨⟩⟩ := hp
    exact List.mem_flatMap.2 ⟨block, List.mem_of_getElem? hb, List.mem_of_getElem? hr⟩

theorem not_separable_of_check (indices) (hCheck : sumsToZero 0 (selectRows read blocks indices)) :
    ¬ Separable (sample K read blocks) :=
  have ⟨v, hCombination, zero, weightedMargin⟩ := combination_of_check (K := K) hCheck
  IsConflict.not_separable ⟨hCombination, fun u => (weightedMargin u).trans (dot_zeros _ v zero)⟩

end Percert
