import Percert.CheckConflict
/-! Conflicts that exclude the hyperplanes through the origin. -/
namespace Percert
open Lean.Grind
variable {K : Type} [OrderedField K] {Block : Type} {read : Block → List IntRow}
  {blocks : List Block}

theorem weightedMargin_through_origin {indices} (hCheck :
    sumsToZero 1 (selectRows read blocks indices)) (w : List K) :
    ThresholdUnit.weightedMargin ⟨w, 0⟩ (toCombination K (selectRows read blocks indices)) = 0 := by
  have ⟨v, _, zero, weightedMargin⟩ := combination_of_check (K := K) hCheck
  rw [weightedMargin]
  match v with
  | [] => rfl
  | n :: v =>
    show 0 * (n : K) + dot w (castList K v) = 0
    rw [dot_zeros w v zero, Semiring.zero_mul, Semiring.add_zero]

theorem not_separated_through_origin (indices) (hCheck :
    sumsToZero 1 (selectRows read blocks indices)) :
    ¬ ∃ w : List K, ThresholdUnit.Separates ⟨w, 0⟩ (sample K read blocks) := fun ⟨w, separates⟩ =>
  have ⟨_, hCombination, _⟩ := combination_of_check (K := K) hCheck
  Std.lt_irrefl (weightedMargin_through_origin hCheck w ▸ hCombination.weightedMargin_pos separates)

/-- A unit that classifies has no negative margin, and a positive one on each positive row. -/
theorem weightedMargin_of_classifies {u : ThresholdUnit K} {s : Sample K} (h : u.Classifies s)
    (c : List (K × Row K)) (hCombination : ∀ p ∈ c, 0 < p.1 ∧ p.2 ∈ s) :
    0 ≤ u.weightedMargin c ∧ (c.any (·.2.positive) → 0 < u.weightedMargin c) := by
  induction c with
  | nil => exact ⟨Std.le_refl _, nofun⟩
  | cons p c ih =>
    have ⟨hHead, hTail⟩ := List.forall_mem_cons.1 hCombination
    have hRec := ih hTail
    have hMargin : 0 ≤ u.margin p.2 ∧ (p.2.positive → 0 < u.margin p.2) := by
      have := h _ hHead.2
      simp only [ThresholdUnit.margin, ThresholdUnit.Fires] at this ⊢
      clear ih hCombination hTail
      grind only
    have weak := OrderedRing.mul_nonneg (Std.le_of_lt hHead.1) hMargin.1
    have strict := fun positive => OrderedRing.mul_pos hHead.1 (hMargin.2 positive)
    simp only [ThresholdUnit.weightedMargin, List.any_cons, Bool.or_eq_true]
    clear ih hCombination hTail
    grind only

theorem not_classified_through_origin (indices) (hCheck :
    sumsToZero 1 (selectRows read blocks indices) ∧
    (selectRows read blocks indices).any (·.2.positive)) :
    ¬ ∃ w : List K, ThresholdUnit.Classifies ⟨w, 0⟩ (sample K read blocks) := fun ⟨w, classifies⟩ =>
  have ⟨_, hCombination, _⟩ := combination_of_check (K := K) hCheck.1
  Std.lt_irrefl (weightedMargin_through_origin hCheck.1 w ▸
    (weightedMargin_of_classifies classifies _ hCombination.2).2 (List.any_map.trans hCheck.2))

end Percert
