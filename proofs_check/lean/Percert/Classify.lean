import Percert.Basic
/-! Separating, classifying and making no errors. Each is possible exactly if the others are. -/
namespace Percert
variable {K : Type} [OrderedField K] {u : ThresholdUnit K} {s : Sample K}

theorem ThresholdUnit.Separates.classifies (h : u.Separates s) : u.Classifies s := by
  intro r hr
  have := h r hr
  grind [margin, Fires]

/-- Raise the threshold by less than the minimum margin of a positive row. -/
theorem ThresholdUnit.Classifies.separable (h : u.Classifies s) : Separable s := by
  suffices ∃ t, u.threshold < t ∧ ∀ r ∈ s, r.positive → t < dot u.weights r.x by
    obtain ⟨t, hAbove, hBelow⟩ := this
    refine ⟨⟨u.weights, t⟩, fun r hr => ?_⟩
    have := h r hr
    have := hBelow r hr
    grind only [margin, Fires]
  induction s with
  | nil => exact ⟨u.threshold + 1, by grind only, by simp⟩
  | cons r s ih =>
    obtain ⟨t, hAbove, hBelow⟩ := ih fun r hr => h r (.tail _ hr)
    have fires := h r (.head _)
    obtain ⟨m, hHalf⟩ : ∃ m, m + m = u.threshold + dot u.weights r.x :=
      ⟨(u.threshold + dot u.weights r.x) / 2, by grind only⟩
    simp only [List.forall_mem_cons, Fires] at fires ⊢
    by_cases lower : r.positive ∧ m < t
    · exact ⟨m, by grind only, by grind only, fun r hr p => by have := hBelow r hr p; grind only⟩
    · exact ⟨t, hAbove, by grind only, hBelow⟩

theorem separable_iff : Separable s ↔ ∃ u : ThresholdUnit K, u.Classifies s :=
  ⟨fun ⟨u, h⟩ => ⟨u, h.classifies⟩, fun ⟨_, h⟩ => h.separable⟩

variable [DecidableLT K]

theorem separates_of_errors (h : u.errors true s = 0) : u.Separates s := fun r hr => by
  simpa [ThresholdUnit.IsMisclassified] using List.countP_eq_zero.1 h r hr

theorem classifies_of_errors {ties : Bool} (h : u.errors ties s = 0) : u.Classifies s := by
  intro r hr
  have := List.countP_eq_zero.1 h r hr
  simp only [decide_eq_true_eq] at this
  simp only [ThresholdUnit.IsMisclassified, ThresholdUnit.margin, ThresholdUnit.Fires] at this ⊢
  grind only

theorem ThresholdUnit.errors_pos (h : ¬ Separable s) (u : ThresholdUnit K)
    (ties : Bool) : 0 < u.errors ties s :=
  Nat.pos_of_ne_zero fun none => h (classifies_of_errors none).separable

end Percert
