import Percert.Evaluate
import Percert.Scaling
/-! A unit's errors, counted in integers. -/
namespace Percert
open Lean.Grind
variable {K : Type} [OrderedField K]

/-- `plus - minus + a · b`, with the products of each sign summed separately. -/
noncomputable def fastDot (a : List Int) : List Int → Nat → Nat → Int :=
  a.rec (fun _ plus minus => Int.subNatNat plus minus) fun x _ recurse b plus minus =>
    b.rec (Int.subNatNat plus minus) fun y b _ => x.rec
      (fun x => y.rec (fun y => recurse b (plus.add (x.mul y)) minus)
        (fun y => recurse b plus (minus.add (x.mul y.succ))))
      (fun x => y.rec (fun y => recurse b plus (minus.add (x.succ.mul y)))
        (fun y => recurse b (plus.add (x.succ.mul y.succ)) minus))

theorem fastDot_cons (x y : Int) (a b : List Int) (p m : Nat) : ∃ p' m' : Nat,
    fastDot (x :: a) (y :: b) p m = fastDot a b p' m' ∧ (p' - m' : Int) = p - m + x * y := by
  cases x <;> cases y <;> refine ⟨_, _, rfl, ?_⟩ <;>
    simp only [Nat.add_eq, Nat.mul_eq, Int.ofNat_eq_natCast, Int.negSucc_eq, Int.natCast_add,
      Int.natCast_mul, Int.natCast_succ] <;> grind only

theorem cast_fastDot (a b : List Int) (p m : Nat) :
    ((fastDot a b p m : Int) : K) = ((p - m : Int) : K) + dot (castList K a) (castList K b) := by
  have hBase : ((Int.subNatNat p m : Int) : K) = ((p - m : Int) : K) + 0 := by
    rw [Int.subNatNat_eq_coe, Semiring.add_zero]
  match a, b with
  | [], _ => exact hBase
  | _ :: _, [] => exact hBase
  | x :: a, y :: b =>
    obtain ⟨p', m', step, sum⟩ := fastDot_cons x y a b p m
    rw [step, cast_fastDot a b, sum, Ring.intCast_add, Ring.intCast_mul]
    exact Semiring.add_assoc ..

noncomputable def IntRow.isMisclassified (v : ThresholdUnit Int) (ties : Bool) (r : IntRow) :
    Bool :=
  let score := fastDot (v.threshold :: v.weights) (-r.denominator :: r.numerators) 0 0
  if r.positive then !decide (0 < score) else if ties then !decide (0 < -score) else 0 < score

theorem IntRow.isMisclassified_iff {u : ThresholdUnit K} {v : ThresholdUnit Int} {c : K} {r :
    IntRow}
    (multiple : 0 < c ∧ v.cast K = u.times c) (positive : 0 < r.denominator) (ties : Bool) :
    r.isMisclassified v ties ↔ u.IsMisclassified ties (r.toRow K) := by
  have ⟨weights, threshold⟩ := ThresholdUnit.mk.inj multiple.2
  have score := cast_fastDot (K := K) (v.threshold :: v.weights) (-r.denominator :: r.numerators)
    0 0
  have row := r.dot_toRow positive u.weights
  have factor := OrderedRing.mul_pos multiple.1 ((cast_pos (n := r.denominator)).2 (by omega))
  simp only [castList, List.map_cons, dot, weights, threshold, scale_dot, Ring.intCast_neg,
    Int.sub_self, Ring.intCast_zero] at score row
  have label : (r.toRow K).positive = r.positive := rfl
  simp only [isMisclassified, ThresholdUnit.IsMisclassified, ThresholdUnit.margin, label]
  generalize fastDot _ _ 0 0 = n at score
  generalize ((r.denominator : Int) : K) = q at score row factor
  generalize dot u.weights (r.toRow K).x = s at row
  have sign (a b : K) (n : Int) (h : (n : K) = c * q * (a - b)) : 0 < n ↔ b < a := by
    have := Field.IsOrdered.mul_lt_mul_iff_of_pos_left (a := b) (b := a) factor
    rw [← cast_pos (K := K), h]
    grind only
  have hAbove := sign s u.threshold n (by rw [score, ← row]; grind only)
  have hBelow := sign u.threshold s (-n) (by rw [Ring.intCast_neg, score, ← row]; grind only)
  clear sign score row factor multiple weights threshold
  grind only

/-- The number of misclassified rows, or `none` if a denominator is 0. -/
noncomputable def countErrors (v : ThresholdUnit Int) (ties : Bool) (rows : List IntRow) :
    Option Nat :=
  if rows.all (0 < ·.denominator) then rows.countP (·.isMisclassified v ties) else none

variable [DecidableLT K] {u : ThresholdUnit K}

/-- `v` is `c` times `u`, and `counts` has the errors in each block. -/
theorem errors_of_check {Block : Type} {read : Block → List IntRow} {blocks : List Block}
    {ties : Bool} (c : K) (v : ThresholdUnit Int) (counts : List Nat)
    (multiple : 0 < c ∧ v.cast K = u.times c)
    (hCheck : blocks.map (fun b => countErrors v ties (read b)) = counts.map some) :
    u.errors ties (sample K read blocks) = counts.sum := by
  unfold ThresholdUnit.errors sample
  induction blocks generalizing counts with
  | nil => cases counts <;> first | rfl | cases hCheck
  | cons b blocks ih =>
    match counts, hCheck with
    | n :: counts, hCheck =>
      have ⟨hHead, hTail⟩ := List.cons.inj hCheck
      have ⟨positive, count⟩ := Option.ite_some_none_eq_some.1 hHead
      rw [List.flatMap_cons, List.map_append, List.countP_append, ih counts hTail, List.sum_cons,
        ← count, List.countP_map]
      congr 1
      refine List.countP_congr fun r hr => ?_
      have := IntRow.isMisclassified_iff multiple (of_decide_eq_true (List.all_eq_true.1 positive r
        hr)) ties
      simpa using this.symm

end Percert
