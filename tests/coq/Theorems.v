(** Each claim of Statements.v. The exact ones are the case of no rounding, where delta is 0. *)

Require Export Trainers Floats.

Section Theorems.
Context {given : problem}.

Ltac with_no_rounding :=
  cbv zeta; unfold delta_from_zero, delta_from_start; rewrite !Rmult_0_l, Rminus_0_r;
  unfold Rdiv; rewrite Rinv_1, Rmult_1_r.

Theorem T2_holds : T2.
Proof.
  intros margin Hmargin. generalize (sign_trainer_bound _ _ exact_is_a_rounding eq_refl _ Hmargin).
  with_no_rounding. auto using Rlt_0_1.
Qed.

Theorem T3_holds : T3.
Proof.
  intros margin w b Hmargin Hw.
  generalize (sign_rule_bound _ _ exact_is_a_rounding eq_refl _ w b Hmargin Hw).
  with_no_rounding. auto using Rlt_0_1.
Qed.

Theorem T4_holds : T4.
Proof.
  intros weights bias theta Hw.
  generalize (online_threshold_bound _ _ exact_is_a_rounding eq_refl weights bias theta Hw).
  with_no_rounding. auto using Rlt_0_1.
Qed.

Theorem T5_holds : T5.
Proof.
  intros weights bias theta Hw.
  generalize (threshold_trainer_bound _ _ exact_is_a_rounding eq_refl _ true weights bias theta
    n_rows_cover_one Hw).
  with_no_rounding. intro Hbound. apply Hbound; [lra|].
  apply batch_preserves_invariant, misclassified_has_nonpositive_margin.
Qed.

Theorem F2_sign_trainer_holds : F2_sign_trainer.
Proof. intros rnd eps margin Hfloats%floats_are_roundings Hrate. now apply sign_trainer_bound. Qed.

Theorem F2_sign_rule_holds : F2_sign_rule.
Proof. intros rnd eps margin w b Hfloats%floats_are_roundings Hrate. now apply sign_rule_bound. Qed.

Theorem F2_threshold_trainer_holds : F2_threshold_trainer.
Proof. intros rnd eps weights bias theta Hfloats%floats_are_roundings Hrate.
now apply online_threshold_bound. Qed.

End Theorems.

(** Li Hang's rows, with the shortest separator: w = (1/2, 1/2) and b = -2. *)
Definition li_hang : problem.
Proof.
  refine {| X := [[3; 3]; [4; 3]; [1; 1]]; y := [1; 1; -1]; d := 2;
            u := join [1 / 2; 1 / 2] (-2); R2 := 26; rate := 1 |};
    try (intros [|[|[|i]]] Hi; cbn in Hi); cbn; (lia || lra).
Defined.

Theorem E1_holds : E1.
Proof.
  exists li_hang. assert (HB : from_zero (given := li_hang) (R2 (problem := li_hang)) = 117)
    by (unfold from_zero, dot; cbn; lra).
  do 4 (split; [easy|]). intros rnd eps Hfloats. split; [apply (floats_are_roundings _ _ Hfloats)|].
  unfold delta_from_zero. rewrite HB. change (INR d) with (1 + 1).
  assert (sqrt 117 <= 11) by (pose proof (sqrt_sqrt 117); pose proof (sqrt_pos 117); nra).
  destruct Hfloats; lra.
Qed.
