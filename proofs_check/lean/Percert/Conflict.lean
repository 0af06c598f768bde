import Percert.Basic
/-! A conflict, an infeasibility (Farkas) certificate, excludes every separator. -/
namespace Percert
variable {K : Type} [OrderedField K] {s : Sample K} {c : List (K × Row K)}

/-- The sum of the rows' margins, each times its multiplier. -/
def ThresholdUnit.weightedMargin (u : ThresholdUnit K) : List (K × Row K) → K
  | [] => 0
  | (k, r) :: c => k * u.margin r + u.weightedMargin c

/-- At least one row of the sample, each with a positive multiplier. -/
def IsPositiveCombination (s : Sample K) (c : List (K × Row K)) : Prop :=
  c ≠ [] ∧ ∀ p ∈ c, 0 < p.1 ∧ p.2 ∈ s

/-- A positive combination whose weighted margins sum to 0 for every unit. -/
def IsConflict (s : Sample K) (c : List (K × Row K)) : Prop :=
  IsPositiveCombination s c ∧ ∀ u : ThresholdUnit K, u.weightedMargin c = 0

theorem IsPositiveCombination.weightedMargin_pos {u : ThresholdUnit K} (hCombination :
    IsPositiveCombination s c) (h : u.Separates s) :
    0 < u.weightedMargin c := by
  induction c with
  | nil => exact absurd rfl hCombination.1
  | cons p c ih =>
    have ⟨hHead, hTail⟩ := List.forall_mem_cons.1 hCombination.2
    have := Lean.Grind.OrderedRing.mul_pos hHead.1 (h _ hHead.2)
    have : 0 ≤ u.weightedMargin c := by
      cases c with
      | nil => exact Std.le_refl _
      | cons => exact Std.le_of_lt (ih ⟨by simp, hTail⟩)
    simp only [ThresholdUnit.weightedMargin]
    grind only

theorem IsConflict.not_separable (h : IsConflict s c) : ¬ Separable s :=
  fun ⟨u, separates⟩ => Std.lt_irrefl (h.2 u ▸ h.1.weightedMargin_pos separates)

end Percert
