import Percert.Novikoff
/-! Training converges on every separable sample of rationals. It need not in a field with
infinitesimals. -/
namespace Percert.Rule
open Lean.Grind

theorem exists_bounds {K : Type} [OrderedField K] {rule : Rule K} {s : Sample K}
    {z : ThresholdUnit K} (rate : 0 < rule.rate) (bias : rule.biasInput ≠ 0)
    (separates : z.Separates s) : ∃ μ R2, rule.Bounds s z μ R2 := by
  have lowerBound {f : Row K → K} {s : Sample K} (h : ∀ r ∈ s, 0 < f r) :
      ∃ m, 0 < m ∧ ∀ r ∈ s, m ≤ f r := by
    induction s with
    | nil => exact ⟨1, OrderedRing.zero_lt_one, by simp⟩
    | cons r s ih =>
      have ⟨m, positive, hBelow⟩ := ih fun r hr => h r (.tail _ hr)
      rcases Std.le_total (a := m) (b := f r) with le | le
      · exact ⟨m, positive, List.forall_mem_cons.2 ⟨le, hBelow⟩⟩
      · exact ⟨f r, h r (.head _),
          List.forall_mem_cons.2 ⟨Std.le_refl _, fun r hr => Std.le_trans le (hBelow r hr)⟩⟩
  have upperBound (f : Row K → K) (s : Sample K) : ∃ m, 0 < m ∧ ∀ r ∈ s, f r ≤ m := by
    induction s with
    | nil => exact ⟨1, OrderedRing.zero_lt_one, by simp⟩
    | cons r s ih =>
      have ⟨m, positive, hAbove⟩ := ih
      rcases Std.le_total (a := f r) (b := m) with le | le
      · exact ⟨m, positive, List.forall_mem_cons.2 ⟨le, hAbove⟩⟩
      · exact ⟨f r, Std.lt_of_lt_of_le positive le,
          List.forall_mem_cons.2 ⟨Std.le_refl _, fun r hr => Std.le_trans (hAbove r hr) le⟩⟩
  have ⟨μ, hμ, margin⟩ := lowerBound separates
  have ⟨R2, hR, length⟩ := upperBound (fun r => dot r.x r.x + rule.biasInput * rule.biasInput) s
  exact ⟨μ, R2, rate, bias, ⟨hμ, hR⟩, margin, length⟩

variable {rule : Rule Rat} {s : Sample Rat}

theorem no_errors_of_run {u : ThresholdUnit Rat} (h : (rule.run u s).2 = []) :
    u.errors rule.tiesAreMistakes s = 0 := by
  induction s with
  | nil => rfl
  | cons r s ih =>
    unfold run at h
    split at h
    · cases h
    · simpa [ThresholdUnit.errors, *] using ih h

/-- After `n` epochs with errors, `n` passes over the sample have made at least `n` updates. -/
theorem exists_order_le_updates (n : Nat) (u : ThresholdUnit Rat)
    (hErrors : ∀ m, (rule.train s u m).errors rule.tiesAreMistakes s ≠ 0) :
    ∃ order, order ⊆ s ∧ n ≤ (rule.run u order).2.length := by
  have append (a b : Sample Rat) (u) :
      (rule.run u (a ++ b)).2 = (rule.run u a).2 ++ (rule.run (rule.run u a).1 b).2 := by
    induction a generalizing u with
    | nil => rfl
    | cons r a ih => simp only [List.cons_append, run]; split <;> simp [ih]
  induction n generalizing u with
  | zero => exact ⟨[], by simp, by simp⟩
  | succ n ih =>
    have ⟨order, rows, hRec⟩ := ih (rule.run u s).1 fun m => hErrors (m + 1)
    have hHead := List.length_pos_iff.2 (mt (no_errors_of_run (u := u)) (hErrors 0))
    exact ⟨s ++ order, by simp [rows], by rw [append, List.length_append]; omega⟩

theorem converges (rate : 0 < rule.rate) (bias : rule.biasInput ≠ 0) (separable : Separable s)
    (start : ThresholdUnit Rat) :
    ∃ epochs, (rule.train s start epochs).errors rule.tiesAreMistakes s = 0 := by
  have ⟨z, separates⟩ := separable
  have ⟨μ, R2, b⟩ := exists_bounds rate bias separates
  have step : 0 < rule.rate * rule.rate * R2 := Rat.mul_pos (Rat.mul_pos rate rate) b.positive.2
  let upperBound := rule.distanceSq (rule.rate * R2 / μ) z start / (rule.rate * rule.rate * R2)
  refine Classical.not_forall_not.1 fun hErrors => ?_
  have ⟨order, rows, hLower⟩ := exists_order_le_updates (upperBound.floor.toNat + 1) start hErrors
  have hUpper : (((rule.run start order).2.length : Int) : Rat) ≤ upperBound :=
    (Field.IsOrdered.le_mul_inv_iff_mul_le _ _ step).2 (b.novikoff_from start rows)
  have := Rat.le_floor_iff.2 hUpper
  omega

end Percert.Rule
