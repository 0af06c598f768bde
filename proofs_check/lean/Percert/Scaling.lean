import Percert.Vector
/-! A positive multiple of a unit fires on the same inputs. -/
namespace Percert
variable {K : Type} [OrderedField K]

def ThresholdUnit.times (c : K) (u : ThresholdUnit K) : ThresholdUnit K :=
  ⟨scale c u.weights, c * u.threshold⟩

def ThresholdUnit.cast (K : Type) [OrderedField K] (u : ThresholdUnit Int) : ThresholdUnit K :=
  ⟨u.weights.map fun n : Int => (n : K), (u.threshold : K)⟩

theorem scale_dot (c : K) (w x : List K) : dot (scale c w) x = c * dot w x := by
  rw [dot_comm, dot_scale, dot_comm]

theorem ThresholdUnit.fires_times {c : K} (positive : 0 < c) (u : ThresholdUnit K) (x : List K) :
    (u.times c).Fires x ↔ u.Fires x := by
  simp only [Fires, times, scale_dot]
  exact Lean.Grind.Field.IsOrdered.mul_lt_mul_iff_of_pos_left positive

end Percert
