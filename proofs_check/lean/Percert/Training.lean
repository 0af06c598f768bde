import Percert.Vector
/-! Rosenblatt's rule, and runs that never converge. -/
namespace Percert
variable {K : Type} [OrderedField K] [DecidableLT K]

/-- A bias input of 0 keeps the threshold fixed. -/
structure Rule (K : Type) where
  (rate biasInput : K)
  tiesAreMistakes : Bool

namespace Rule

def update (rule : Rule K) (u : ThresholdUnit K) (r : Row K) : ThresholdUnit K :=
  let c := if r.positive then rule.rate else -rule.rate
  ⟨add u.weights (scale c r.x), u.threshold - c * (rule.biasInput * rule.biasInput)⟩

/-- Presents rows in this order, and updates on each misclassified one. Also returns those rows. -/
def run (rule : Rule K) (u : ThresholdUnit K) : List (Row K) → ThresholdUnit K × List (Row K)
  | [] => (u, [])
  | r :: order =>
    if u.IsMisclassified rule.tiesAreMistakes r then (rule.run (rule.update u r)
      order).map id (r :: ·)
    else rule.run u order

/-- The unit after the given number of epochs. -/
def train (rule : Rule K) (s : Sample K) (u : ThresholdUnit K) : Nat → ThresholdUnit K
  | 0 => u
  | epochs + 1 => rule.train s (rule.run u s).1 epochs

variable {rule : Rule K} {s : Sample K} {u start : ThresholdUnit K}

theorem run_of_no_errors (h : u.errors rule.tiesAreMistakes s = 0) : rule.run u s = (u, []) := by
  have hCorrect := List.countP_eq_zero.1 h
  clear h
  induction s <;> simp_all [run]

theorem train_add (m n : Nat) : rule.train s u (m + n) = rule.train s (rule.train s u m) n := by
  induction m generalizing u with
  | zero => rw [Nat.zero_add, train]
  | succ m ih => rw [Nat.add_right_comm, train, ih, train]

/-- A run that reaches a unit with errors, and later returns to it, has errors after every epoch. -/
theorem never_converges {epochs period : Nat} (reaches : rule.train s start epochs = u)
    (returns : rule.train s u (period + 1) = u) (hErrors : 0 < u.errors rule.tiesAreMistakes s)
    (n : Nat) : 0 < (rule.train s start n).errors rule.tiesAreMistakes s := by
  refine Nat.pos_of_ne_zero fun hNoErrors => ?_
  have hFixed (m) : rule.train s (rule.train s start n) m = rule.train s start n := by
    induction m <;> simp only [train, run_of_no_errors hNoErrors, *]
  have hPeriodic (k) : rule.train s u (k * (period + 1)) = u := by
    induction k with
    | zero => rw [Nat.zero_mul, train]
    | succ k ih => rw [Nat.succ_mul, train_add, ih, returns]
  have hEq := hFixed (epochs + n * period)
  rw [← train_add, show n + (epochs + n * period) = epochs + n * (period + 1) by grind only,
    train_add, reaches, hPeriodic] at hEq
  rw [hEq, hNoErrors] at hErrors
  contradiction

end Rule
end Percert
