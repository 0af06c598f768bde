import Percert.Conflict
import Percert.Training
/-! A run that returns to an earlier state, after an update, yields a conflict. -/
namespace Percert.Rule
variable {K : Type} [OrderedField K] {rule : Rule K}

/-- The inner product of two units, with the threshold as the weight of the bias input. -/
def inner (rule : Rule K) (u v : ThresholdUnit K) : K :=
  dot u.weights v.weights + u.threshold / rule.biasInput * (v.threshold / rule.biasInput)

theorem inner_update (bias : rule.biasInput ≠ 0) (v u : ThresholdUnit K) (r : Row K) :
    rule.inner v (rule.update u r) = rule.inner v u + rule.rate * v.margin r := by
  simp only [inner, update, dot_add, dot_scale, ThresholdUnit.margin]
  grind only

variable [DecidableLT K]

theorem corrected_subset (u : ThresholdUnit K) (order : List (Row K)) :
    (rule.run u order).2 ⊆ order := by
  induction order generalizing u with
  | nil => simp [run]
  | cons r order ih =>
    unfold run
    split
    · exact List.cons_subset_cons r (ih _)
    · exact List.subset_cons_of_subset r (ih _)

theorem inner_run (bias : rule.biasInput ≠ 0) (v u : ThresholdUnit K) (order : List (Row K)) :
    rule.inner v (rule.run u order).1 =
      rule.inner v u + rule.rate * v.weightedMargin ((rule.run u order).2.map (1, ·)) := by
  induction order generalizing u with
  | nil => simp only [run, List.map, ThresholdUnit.weightedMargin]; grind only
  | cons r order ih =>
    unfold run
    split
    · simp only [Prod.map_fst, Prod.map_snd, id, ih, inner_update bias, List.map,
        ThresholdUnit.weightedMargin]
      grind only
    · exact ih u

/-- The rows may come in any order. The corrected ones, with multiplicity, are the conflict. -/
theorem conflict_of_cycle {s order corrected : Sample K} {u : ThresholdUnit K}
    (rate : 0 < rule.rate) (bias : rule.biasInput ≠ 0) (rows : order ⊆ s)
    (returns : rule.run u order = (u, corrected)) (updated : corrected ≠ []) :
    IsConflict s (corrected.map (1, ·)) := by
  have hSubset := corrected_subset (rule := rule) u order
  have sum (v) := inner_run bias v u order
  simp only [returns] at hSubset sum
  refine ⟨⟨by simpa using updated, List.forall_mem_map.2 fun r hr => ?_⟩, fun v => ?_⟩
  · exact ⟨Lean.Grind.OrderedRing.zero_lt_one, rows (hSubset hr)⟩
  · have := sum v
    have := Std.ne_of_lt rate
    grind only

end Percert.Rule
