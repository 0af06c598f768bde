/-! Units, samples and separability. Every theorem is stated in these terms. -/
namespace Percert

/-- A linearly ordered field, in the classes of Lean's core. -/
class OrderedField (K : Type) extends Lean.Grind.Field K, LE K, LT K,
  Std.IsLinearOrder K, Std.LawfulOrderLT K, Lean.Grind.OrderedRing K

instance : OrderedField Rat := {}

variable {K : Type} [OrderedField K]

instance (priority := low) : IntCast K := Lean.Grind.Ring.intCast

/-- The dot product. The shorter list is padded with zeros. -/
def dot : List K → List K → K
  | a :: as, b :: bs => a * b + dot as bs
  | _, _ => 0

structure ThresholdUnit (K : Type) where
  weights : List K
  threshold : K
  deriving DecidableEq

structure Row (K : Type) where
  x : List K
  positive : Bool
  deriving DecidableEq

abbrev Sample (K : Type) := List (Row K)

def ThresholdUnit.Fires (u : ThresholdUnit K) (x : List K) : Prop :=
  u.threshold < dot u.weights x

/-- The functional margin: positive if the row is strictly correctly classified, and 0 if it is on
the hyperplane. -/
def ThresholdUnit.margin (u : ThresholdUnit K) (r : Row K) : K :=
  if r.positive then dot u.weights r.x - u.threshold else u.threshold - dot u.weights r.x

/-- The unit fires on exactly the positive rows. -/
def ThresholdUnit.Classifies (u : ThresholdUnit K) (s : Sample K) : Prop :=
  ∀ r ∈ s, u.Fires r.x ↔ r.positive

/-- The same, with no row on the hyperplane. -/
def ThresholdUnit.Separates (u : ThresholdUnit K) (s : Sample K) : Prop :=
  ∀ r ∈ s, 0 < u.margin r

def Separable (s : Sample K) : Prop :=
  ∃ u : ThresholdUnit K, u.Separates s

/-- A row on the hyperplane is misclassified if it is positive, or if ties are mistakes. -/
def ThresholdUnit.IsMisclassified (u : ThresholdUnit K) (tiesAreMistakes : Bool) (r : Row K) :
    Prop :=
  if tiesAreMistakes || r.positive then ¬ 0 < u.margin r else u.margin r < 0

instance [DecidableLT K] (u : ThresholdUnit K) (ties r) : Decidable (u.IsMisclassified ties r) := by
  unfold ThresholdUnit.IsMisclassified
  infer_instance

def ThresholdUnit.errors [DecidableLT K] (u : ThresholdUnit K) (tiesAreMistakes : Bool)
    (s : Sample K) : Nat :=
  s.countP (u.IsMisclassified tiesAreMistakes ·)

end Percert
