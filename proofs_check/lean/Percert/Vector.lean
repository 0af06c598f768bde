import Percert.Basic
/-! Sums and multiples of lists of numbers. -/
namespace Percert
variable {K : Type} [OrderedField K]

/-- The sum, entry by entry. The shorter list is padded with zeros. -/
def add {R : Type} [Add R] : List R → List R → List R
  | a :: as, b :: bs => (a + b) :: add as bs
  | [], bs => bs
  | as, [] => as

def scale {R : Type} [Mul R] (c : R) (v : List R) : List R :=
  v.map (c * ·)

theorem dot_comm (a b : List K) : dot a b = dot b a := by
  induction a generalizing b <;> cases b <;> grind [dot]

theorem dot_add (w a b : List K) : dot w (add a b) = dot w a + dot w b := by
  induction w generalizing a b <;> cases a <;> cases b <;> simp only [dot, add, *] <;> grind

theorem dot_scale (c : K) (w a : List K) : dot w (scale c a) = c * dot w a := by
  unfold scale
  induction w generalizing a <;> cases a <;> simp only [dot, List.map, *] <;> grind

end Percert
