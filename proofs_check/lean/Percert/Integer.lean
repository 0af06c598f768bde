import Percert.Scaling
/-! A unit with rational weights equals one with integer weights. -/
namespace Percert

theorem common_denominator (v : List Rat) :
    ∃ c : Int, 0 < c ∧ ∃ n : List Int, scale (c : Rat) v = n.map fun n : Int => (n : Rat) := by
  induction v with
  | nil => exact ⟨1, by decide, [], rfl⟩
  | cons a v ih =>
    obtain ⟨c, positive, n, h⟩ := ih
    have hNum : ((a.den : Int) : Rat) * a = a.num := by
      have quotient := a.num_divInt_den
      have : ((a.den : Int) : Rat) ≠ 0 := by simp [a.den_nz]
      rw [Rat.divInt_eq_div] at quotient
      generalize ((a.den : Int) : Rat) = q at *
      generalize (a.num : Rat) = p at *
      grind only
    refine ⟨a.den * c, Int.mul_pos (Int.natCast_pos.2 a.den_pos) positive,
      c * a.num :: n.map (a.den * ·), ?_⟩
    have hTail := congrArg (scale ((a.den : Int) : Rat)) h
    simp only [scale, List.map_map, Function.comp_def] at hTail
    simp only [scale, List.map_cons, List.map_map, Function.comp_def, Rat.intCast_mul, ← hNum,
      Rat.mul_assoc, hTail, List.cons.injEq, and_true]
    grind only

theorem ThresholdUnit.exists_integer (u : ThresholdUnit Rat) :
    ∃ v : ThresholdUnit Int, ∀ x, (v.cast Rat).Fires x ↔ u.Fires x := by
  obtain ⟨c, positive, n, h⟩ := common_denominator (u.threshold :: u.weights)
  match n, h with
  | t :: w, h =>
    have ⟨threshold, weights⟩ := List.cons.inj h
    refine ⟨⟨w, t⟩, fun x => ?_⟩
    have hEq : cast Rat ⟨w, t⟩ = u.times (c : Rat) := (congr (congrArg mk weights) threshold).symm
    exact hEq ▸ u.fires_times (Rat.intCast_pos.2 positive) x

end Percert
