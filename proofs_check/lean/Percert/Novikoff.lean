import Percert.Cycle
/-! Novikoff's bound on the number of updates. Each update moves the unit closer to a fixed multiple
of any separator: the squared distance decreases by at least `rate² R²`. -/
namespace Percert.Rule
open Lean.Grind
variable {K : Type} [OrderedField K] {rule : Rule K} {s : Sample K} {z : ThresholdUnit K} {μ R2 : K}

/-- `z` separates the rows with margin `μ`, and `R2` bounds their squared norms, with the bias
input. -/
structure Bounds (rule : Rule K) (s : Sample K) (z : ThresholdUnit K) (μ R2 : K) : Prop where
  rate : 0 < rule.rate
  bias : rule.biasInput ≠ 0
  positive : 0 < μ ∧ 0 < R2
  margin : ∀ r ∈ s, μ ≤ z.margin r
  length : ∀ r ∈ s, dot r.x r.x + rule.biasInput * rule.biasInput ≤ R2

/-- The squared distance from `u` to `α z`. -/
def distanceSq (rule : Rule K) (α : K) (z u : ThresholdUnit K) : K :=
  rule.inner u u - 2 * α * rule.inner z u + α * α * rule.inner z z

theorem dot_self_nonneg (a : List K) : 0 ≤ dot a a := by
  induction a with
  | nil => exact Std.le_refl _
  | cons x a ih => have := OrderedRing.sq_nonneg (a := x); simp only [dot]; grind only

theorem distanceSq_nonneg (α : K) (z u : ThresholdUnit K) : 0 ≤ rule.distanceSq α z u := by
  have weights := dot_self_nonneg (add u.weights (scale (-α) z.weights))
  have threshold :=
    OrderedRing.sq_nonneg (a := u.threshold / rule.biasInput - α * (z.threshold / rule.biasInput))
  rw [dot_add, dot_scale, dot_comm (add ..), dot_comm (add ..)] at weights
  simp only [dot_add, dot_scale, dot_comm u.weights z.weights] at weights
  simp only [distanceSq, inner]
  generalize u.threshold / rule.biasInput = a at *
  generalize z.threshold / rule.biasInput = b at *
  grind only

theorem inner_comm (u v : ThresholdUnit K) : rule.inner u v = rule.inner v u := by
  rw [inner, inner, dot_comm, CommSemiring.mul_comm]

theorem margin_update (u : ThresholdUnit K) (r : Row K) : (rule.update u r).margin r =
    u.margin r + rule.rate * (dot r.x r.x + rule.biasInput * rule.biasInput) := by
  simp only [update, ThresholdUnit.margin, dot_comm _ r.x, dot_add, dot_scale]
  grind only

theorem Bounds.distanceSq_update_le (b : rule.Bounds s z μ R2) {α : K} (hα : α * μ = rule.rate * R2)
    {u : ThresholdUnit K} {r : Row K} (row : r ∈ s) (hErrors : u.margin r ≤ 0) :
    rule.distanceSq α z (rule.update u r) + rule.rate * rule.rate * R2 ≤ rule.distanceSq α z u := by
  have rate := Std.le_of_lt b.rate
  have multiple : 0 ≤ α := by
    have := OrderedRing.mul_pos_iff.1 (hα ▸ OrderedRing.mul_pos b.rate b.positive.2)
    have := b.positive.1
    grind only
  have h1 := OrderedRing.mul_le_mul_of_nonneg_left hErrors rate
  have h2 := OrderedRing.mul_le_mul_of_nonneg_left (b.length r row)
    (OrderedRing.mul_nonneg rate rate)
  have h3 := OrderedRing.mul_le_mul_of_nonneg_left (b.margin r row)
    (OrderedRing.mul_nonneg rate multiple)
  rw [Semiring.mul_assoc, hα] at h3
  simp only [distanceSq, inner_update b.bias, inner_comm (rule.update u r) u, margin_update]
  clear hα
  grind only

variable [DecidableLT K]

theorem Bounds.distanceSq_run_le (b : rule.Bounds s z μ R2) {α : K} (hα : α * μ = rule.rate * R2)
    (u : ThresholdUnit K) {order : List (Row K)} (rows : order ⊆ s) :
    rule.distanceSq α z (rule.run u order).1 +
      (((rule.run u order).2.length : Int) : K) * (rule.rate * rule.rate * R2) ≤
        rule.distanceSq α z u := by
  induction order generalizing u with
  | nil => simp only [run, List.length, Int.natCast_zero, Ring.intCast_zero]; grind only
  | cons r order ih =>
    have ⟨row, hTail⟩ := List.cons_subset.1 rows
    unfold run
    split
    · have hErrors : u.margin r ≤ 0 := by simp only [ThresholdUnit.IsMisclassified] at *; grind only
      have hHead := b.distanceSq_update_le hα row hErrors
      have hRec := ih (rule.update u r) hTail
      simp only [Prod.map_fst, Prod.map_snd, id, List.length_cons, Int.natCast_succ,
        Ring.intCast_add, Ring.intCast_one]
      generalize (((rule.run (rule.update u r) order).2.length : Int) : K) = k at hRec
      clear hα ih
      grind only
    · exact ih u hTail

/-- From any start, in any order and under both conventions for ties:
`updates · rate² R² ≤ |start - α z|²`, where `α = rate R² / μ`. -/
theorem Bounds.novikoff_from (b : rule.Bounds s z μ R2) (start : ThresholdUnit K)
    {order : List (Row K)} (rows : order ⊆ s) :
    (((rule.run start order).2.length : Int) : K) * (rule.rate * rule.rate * R2) ≤
      rule.distanceSq (rule.rate * R2 / μ) z start := by
  have nonzero := Std.ne_of_lt b.positive.1
  have hDistance := b.distanceSq_run_le (α := rule.rate * R2 / μ) (by grind only) start rows
  have hNonneg := distanceSq_nonneg (rule := rule) (rule.rate * R2 / μ) z (rule.run start order).1
  generalize (((rule.run start order).2.length : Int) : K) * _ = decrease at hDistance
  grind only

/-- From zero weights: `updates ≤ R² |z|² / μ²`. -/
theorem Bounds.novikoff (b : rule.Bounds s z μ R2) (d : Nat) {order : List (Row K)}
    (rows : order ⊆ s) :
    (((rule.run ⟨.replicate d 0, 0⟩ order).2.length : Int) : K) ≤
      R2 * rule.inner z z / (μ * μ) := by
  have zeros (w : List K) : dot w (.replicate d 0) = 0 := by
    induction w generalizing d <;> cases d <;> simp only [List.replicate, dot, *] <;> grind only
  have origin (v) : rule.inner v ⟨.replicate d 0, 0⟩ = 0 := by simp only [inner, zeros]; grind only
  have bound := b.novikoff_from ⟨.replicate d 0, 0⟩ rows
  have hEq : rule.distanceSq (rule.rate * R2 / μ) z ⟨.replicate d 0, 0⟩ =
      R2 * rule.inner z z / (μ * μ) * (rule.rate * rule.rate * R2) := by
    have nonzero := Std.ne_of_lt b.positive.1
    simp only [distanceSq, origin]
    clear bound
    grind only
  exact (Field.IsOrdered.mul_le_mul_iff_of_pos_right
    (OrderedRing.mul_pos (OrderedRing.mul_pos b.rate b.rate) b.positive.2)).1 (hEq ▸ bound)

end Percert.Rule
