(** T5: in exact arithmetic, a batch of m mistakes lowers the potential by at least m. *)

Require Export Progress.

Lemma exact_is_a_rounding : rounding exact 0.
Proof. split; unfold exact; intros; (reflexivity || by_signs). Qed.

Section Batch.
Context {given : problem}.
Variables (theta : R) (wrong : state -> nat -> bool).
Hypothesis only_mistakes : forall s i,
  is_row i -> wrong s i = true -> label i * (net exact s (row i) - theta) <= 0.

Let n := INR (length X).
Let Q2 := n * R2.

Lemma some_rows : 1 <= n.
Proof. apply (le_INR 1), some_row. Qed.

Lemma n_rows_cover_one : R2 <= Q2.
Proof. pose proof some_rows. pose proof R2_at_least_one. unfold Q2. nra. Qed.

Lemma exact_net s x : length (fst s) = d -> net exact s x = dot d (join (fst s) (snd s)) (join x 1).
Proof.
  intro Hwidth. pose proof (net_error _ _ exact_is_a_rounding (fst s) (snd s) x) as Herror.
  unfold growth in Herror. cbv zeta in Herror.
  rewrite <- surjective_pairing, Hwidth, Rplus_0_r, pow1 in Herror. by_signs.
Qed.

Lemma exact_update s i j : length (fst s) = d -> (j <= d)%nat ->
  stored Q2 (update exact s i) j = stored Q2 s j + z Q2 i j.
Proof.
  intros Hwidth Hj.
  pose proof (stored_after_update Q2 n_rows_cover_one _ _ exact_is_a_rounding s i j Hwidth eq_refl
    Hj).
  by_signs.
Qed.

(** Every mistake of the predictor points at the target, and is at most 1/sqrt n long. *)
Lemma sum_of_mistakes predictor order : length (fst predictor) = d -> Forall (fun i => is_row i) order ->
  forall s, length (fst s) = d ->
  let steps := pass exact wrong true predictor s order in
  let moves := sub (stored Q2 (after steps s)) (stored Q2 s) in
  dot d (sub (stored Q2 predictor) (target Q2 theta)) moves <= - INR (length steps) /\
  norm d moves <= INR (length steps) * sqrt (/ n).
Proof.
  intros Hpredictor Hrows. set (gap := sub (stored Q2 predictor) _).
  induction Hrows as [|i rest Hi _ IH]; intros s Hs; cbn [pass].
  { cbn [after fold_left length INR]. clearbody gap.
    split; [|apply norm_at_most; [lra|]]; termwise d. }
  destruct (wrong predictor i) eqn:Hwrong; [|now apply IH]. cbv zeta. cbn [length]. rewrite S_INR.
  destruct (IH (update exact s i)) as [Hpoints Hshort]; [now rewrite update_keeps_width|].
  set (later := sub (stored Q2 (after _ (update exact s i))) _) in *.
  set (moves := sub _ (stored Q2 s)).
  assert (Hmoves : forall j, (j <= d)%nat -> moves j = add later (z Q2 i) j).
  { intros j Hj. unfold moves, later, add, sub. rewrite exact_update by assumption.
    change (after (_ :: ?steps) s) with (after steps (update exact s i)). ring. }
  pose proof R2_at_least_one. pose proof some_rows. split.
  - rewrite (dot_agrees _ _ gap _ (add later (z Q2 i))) by (intros j Hj; now rewrite Hmoves).
    replace (dot d gap (add _ _)) with (dot d gap later + dot d gap (z Q2 i))
      by (clearbody gap later; termwise d).
    pose proof (z_points_at_the_target Q2 theta n_rows_cover_one predictor i Hi) as Hz.
    pose proof (only_mistakes _ _ Hi Hwrong) as Hside. rewrite exact_net in Hside by assumption.
    assert (0 < / (rate * Q2)).
    { pose proof rate_positive. pose proof n_rows_cover_one. apply Rinv_0_lt_compat. nra. }
    fold gap in Hz. unfold lifted in Hz. nra.
  - unfold norm at 1. rewrite (square_agrees _ _ _ Hmoves). eapply Rle_trans; [apply triangle|].
    enough (norm d (z Q2 i) <= sqrt (/ n)) by lra.
    apply sqrt_le_1_alt. replace (/ n) with (R2 / Q2) by (unfold Q2; field; lra).
    now apply square_of_z; [apply n_rows_cover_one|].
Qed.

Lemma at_most_one_update_a_row batch order : forall predictor s,
  (length (pass exact wrong batch predictor s order) <= length order)%nat.
Proof.
  induction order as [|i rest IH]; intros predictor s; cbn [pass]; [constructor|].
  destruct (wrong predictor i); cbn [length]; auto with arith.
Qed.

Theorem batch_preserves_invariant w0 b0 k s : invariant Q2 theta w0 b0 0 k s ->
  let steps := epoch exact wrong true s in
  invariant Q2 theta w0 b0 0 (k + length steps) (after steps s).
Proof.
  intros [Hwidth Hfall] steps. split; [unfold steps, epoch; now rewrite pass_keeps_width|].
  destruct (sum_of_mistakes s _ Hwidth every_row_is_a_row s Hwidth) as [Hpoints Hshort].
  change (pass _ _ _ _ _ _) with steps in *. set (m := INR (length steps)) in *.
  set (moves := sub (stored Q2 (after steps s)) _) in *.
  assert (Hmoves : square d moves <= m).
  { assert (Hm : 0 <= m <= n).
    { split; [apply pos_INR|]. apply le_INR. rewrite <- (seq_length (length X) 0).
      apply at_most_one_update_a_row. }
    pose proof some_rows. assert (Hn : 0 < / n) by (apply Rinv_0_lt_compat; lra).
    eapply Rle_trans; [apply square_at_most, Hshort|].
    replace (_ * _) with (m * m * (sqrt (/ n) * sqrt (/ n))) by ring. rewrite sqrt_sqrt by lra.
    apply (Rmult_le_reg_r n); [lra|]. field_simplify; nra. }
  replace (potential Q2 theta (after steps s))
    with (potential Q2 theta s + 2 * dot d (sub (stored Q2 s)
      (target Q2 theta)) moves + square d moves)
    by (unfold potential, moves; termwise d).
  rewrite plus_INR. fold m. unfold delta_from_start in *. lra.
Qed.

End Batch.
