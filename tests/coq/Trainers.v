(** From single updates to the public functions, for any rounding. *)

Require Export Faithful Batch.

Section Trainers.
Context {given : problem}.
Variables (rnd : R -> R) (eps : R).
Hypothesis rounds : rounding rnd eps.
Hypothesis rate_is_a_float : rnd rate = rate.

Lemma steps_are_exact i : is_row i -> rnd (rate * label i) = rate * label i.
Proof. intro Hi. now apply (times_label_is_exact rnd eps). Qed.

(** * The sign trainer *)

Lemma a_margin_only_adds margin : 0 <= margin -> R2 <= with_margin margin.
Proof. intro. pose proof (Rinv_0_lt_compat _ rate_positive). unfold with_margin. nra. Qed.

Lemma sign_pass_preserves_invariant margin w b order k s : 0 <= margin ->
  let Q2 := with_margin margin in delta_from_start eps Q2 w b 0 < 1 ->
  Forall (fun i => is_row i) order -> invariant Q2 0 w b eps k s ->
  let steps := pass rnd (is_within_margin rnd margin) false s s order in
  invariant Q2 0 w b eps (k + length steps) (after steps s).
Proof.
  intros Hmargin Q2 Hdelta Hrows Hs.
  apply pass_preserves_invariant with margin; auto using steps_are_exact, Rle_refl.
  - now apply a_margin_only_adds.
  - unfold is_within_margin. intros s' i _.
    destruct (at_most_spec (label i * net rnd s' (row i)) margin); [lra|easy].
Qed.

Theorem sign_rule_bound margin w b : 0 <= margin -> length w = d ->
  let Q2 := with_margin margin in let delta := delta_from_start eps Q2 w b 0 in
  delta < 1 -> sign_rule_is_bounded rnd margin w b (from_start Q2 w b 0 / (1 - delta)).
Proof.
  intros Hmargin Hw Q2 delta Hdelta order Hrows. eexists.
  split; [now apply (sign_rule_is_pass rnd eps)|].
  eapply invariant_bounds_updates; [assumption|].
  apply (sign_pass_preserves_invariant margin w b order O); auto.
  apply invariant_holds_initially; [now apply a_margin_only_adds|assumption].
Qed.

(** At zero, T3's bound is T2's, and delta takes its short form. *)
Lemma bound_at_zero Q2 : 0 < Q2 -> from_start Q2 (repeat 0 d) 0 0 = from_zero Q2.
Proof.
  intro HQ. unfold from_start, from_zero. fold (square d u). change (dot d ?p ?p) with (square d p).
  pose proof rate_positive. rewrite (square_agrees _ _ (times (- Q2) u)).
  - rewrite square_of_multiple. field. lra.
  - intros [|j] _; unfold times; cbn [join nth]; rewrite ?nth_repeat; field; lra.
Qed.

Lemma delta_at_zero Q2 : 0 < Q2 -> delta_from_start eps Q2
  (repeat 0 d) 0 0 = delta_from_zero eps Q2.
Proof.
  intro HQ. unfold delta_from_start, delta_from_zero. rewrite bound_at_zero, Rabs_R0 by assumption.
  assert (HB : 0 <= from_zero Q2) by (apply Rmult_le_pos; [lra|apply square_nonnegative]).
  replace (4 * from_zero Q2) with (4 * (sqrt (from_zero Q2) * sqrt (from_zero Q2)))
    by now rewrite sqrt_sqrt.
  unfold Rdiv. ring.
Qed.

(** At zero every row is a tie, so [train] always has a last step. *)
Lemma net_at_zero x : net rnd (repeat 0 d, 0) x = 0.
Proof.
  unfold net. cbn [fst snd]. pose proof (rounds_zero _ _ rounds) as Hzero.
  replace (products _ _ _ _) with 0; [now rewrite Rplus_0_r|].
  induction (length _) as [|k IH]; cbn [products]; [reflexivity|].
  now rewrite <- IH, nth_repeat, Rmult_0_l, Hzero, Rplus_0_r.
Qed.

Theorem sign_trainer_bound margin : 0 <= margin ->
  let Q2 := with_margin margin in let delta := delta_from_zero eps Q2 in
  delta < 1 -> sign_trainer_converges rnd margin (from_zero Q2 / (1 - delta)).
Proof.
  intros Hmargin Q2 delta Hdelta fuel max_epochs max_updates Hfuel Hepochs Hupdates.
  pose proof (a_margin_only_adds _ Hmargin) as HQ. fold Q2 in HQ. pose proof R2_at_least_one.
  unfold delta in *. rewrite <- delta_at_zero, <- bound_at_zero in * by lra.
  set (zero := (repeat 0 d, 0)). set (steps := run rnd (is_within_margin rnd margin) false 1 fuel zero).
  (* The whole run preserves the invariant, and so stays within the bound. *)
  assert (Hcourse : invariant Q2 0 (repeat 0 d) 0 eps (0 + length steps) (after steps zero)).
  { apply run_preserves; [|apply invariant_holds_initially; auto using repeat_length].
    intros k s. apply sign_pass_preserves_invariant; auto using every_row_is_a_row. }
  pose proof (invariant_bounds_updates _ _ _ _ _ Hdelta _ _ Hcourse) as Hbound. cbn [Nat.add] in Hbound.
  (* So it has fewer updates than any limit, and ends with an epoch that makes no update. *)
  assert (Hfew : (length steps < fuel)%nat) by (apply INR_lt; lra).
  assert (Hsteps : sign_steps rnd fuel X y rate margin max_epochs max_updates = Returns steps).
  { apply (sign_steps_is_run rnd eps); auto; [destruct max_epochs|destruct max_updates];
      cbn [allows above] in *; auto; apply INR_lt; fold zero steps; lra. }
  assert (Hright : forall i, is_row i -> margin < label i * net rnd (after steps zero) (row i)).
  { intros i Hi. pose proof (no_update_implies_correct _ _ _ _ i (last_epoch_has_no_update _ _ _ _ _ _ Hfew) Hi) as Hno_update.
    fold steps in Hno_update. unfold is_within_margin in Hno_update. revert Hno_update. now case at_most_spec. }
  assert (Hsome : steps <> []).
  { intro Hnone. specialize (Hright _ some_row). rewrite Hnone in Hright.
    cbn [after fold_left] in Hright. unfold zero in Hright. rewrite net_at_zero in Hright. lra. }
  exists steps. split; [assumption|]. split; [assumption|].
  rewrite (sign_train_is_the_last_step _ _ _ _ _ _ zero Hsteps Hsome).
  destruct Hcourse as [Hwidth _]. destruct (after steps zero) as [w b]. split; [reflexivity|].
  intros i Hi. specialize (Hright i Hi). split.
  - rewrite sign_predict_is_the_sign by assumption. f_equal.
    case at_most_spec; destruct (signs i Hi) as [Hlabel|Hlabel]; rewrite Hlabel in *; lra.
  - eexists. split; [apply net_input_is_net; now rewrite widths|assumption].
Qed.

(** * The threshold trainer *)

(** T4: its mistakes have a nonpositive functional margin too, which is all that T3 used. *)
Lemma misclassified_has_nonpositive_margin theta s i : is_row i ->
  is_misclassified rnd theta s i = true -> label i * (net rnd s (row i) - theta) <= 0.
Proof.
  intro Hi. unfold is_misclassified. case equal_spec; [easy|]. unfold prediction, bit.
  case at_most_spec; destruct (signs i Hi) as [-> | ->]; lra.
Qed.

(** Online or in batches: if each epoch preserves the invariant, the trainer converges. *)
Lemma threshold_trainer_bound Q2 batch weights bias theta :
  R2 <= Q2 -> length (initial weights) = d ->
  let w := initial weights in let delta := delta_from_start eps Q2 w bias theta in
  delta < 1 ->
  (forall k s, invariant Q2 theta w bias eps k s ->
     let steps := epoch rnd (is_misclassified rnd theta) batch s in
     invariant Q2 theta w bias eps (k + length steps) (after steps s)) ->
  threshold_trainer_converges rnd batch weights bias theta (from_start Q2 w bias theta /
    (1 - delta)).
Proof.
  intros HQ Hw w delta Hdelta Hepoch epochs Hpositive.
  set (steps := run rnd (is_misclassified rnd theta) batch 1 epochs (w, bias)).
  assert (Hcourse : invariant Q2 theta w bias eps (0 + length steps) (after steps (w, bias))).
  { apply run_preserves; [assumption|now apply invariant_holds_initially]. }
  pose proof (invariant_bounds_updates _ _ _ _ _ Hdelta _ _ Hcourse) as Hbound.
  destruct (threshold_train_is_the_last_step rnd eps rounds rate_is_a_float theta batch weights
    bias epochs Hpositive Hw)
    as [errors Htrain].
  exists steps, errors. split; [now apply (threshold_steps_is_run rnd eps)|]. split; [assumption|].
  pose proof (last_epoch_has_no_update rnd (is_misclassified rnd theta) batch epochs 1 (w, bias)) as Hno_update.
  fold w steps in Htrain, Hno_update |- *. destruct Hcourse as [Hwidth _].
  destruct (after steps (w, bias)) as [w' b']. split; [assumption|].
  intros Henough i Hi. rewrite threshold_predict_is_prediction by assumption. f_equal.
  assert (Hfew : (length steps < epochs)%nat) by (apply INR_lt; eapply Rle_lt_trans; eassumption).
  generalize (no_update_implies_correct _ _ _ _ i (Hno_update Hfew) Hi). unfold is_misclassified. now case equal_spec.
Qed.

Theorem online_threshold_bound weights bias theta : length (initial weights) = d ->
  let w := initial weights in let delta := delta_from_start eps R2 w bias theta in
  delta < 1 ->
  threshold_trainer_converges rnd false weights bias theta (from_start R2 w bias theta /
    (1 - delta)).
Proof.
  intros Hw w delta Hdelta. apply threshold_trainer_bound; auto using Rle_refl.
  apply pass_preserves_invariant with 0;
    auto using Rle_refl, steps_are_exact, misclassified_has_nonpositive_margin, every_row_is_a_row.
  unfold with_margin. lra.
Qed.

End Trainers.
