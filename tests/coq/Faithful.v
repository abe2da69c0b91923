(** The translated source computes Model.v. Only this file looks inside the source. *)

Require Export Model.

(** Give the body of the first loop in the goal a name. *)
Ltac name_the_loop body :=
  match goal with |- context [for_each _ _ ?code] => set (body := code) end.
(** Run the code as far as its values are known. *)
Ltac run_on := cbn [bind ensure_finite ensure_all_finite validate_vector validate_parameter validate_bool require fst snd negb].

Lemma item_is_nth {A} (items : list A) i default :
  (i < length items)%nat -> item items i = Returns (nth i items default).
Proof. intro Hi. unfold item. now rewrite (nth_error_nth' _ default). Qed.

Lemma one_more_round {A S} (body : S -> A -> result S) last items : forall s,
  for_each (items ++ [last]) s body = get next <- for_each items s body ; body next last.
Proof.
  induction items as [|first rest IH]; intro s; cbn.
  - now destruct (body s last).
  - destruct (body s first); [apply IH|reflexivity].
Qed.

Section Faithful.
Context {given : problem}.
Variables (rnd : R -> R) (eps : R).
Hypothesis rounds : rounding rnd eps.
Hypothesis rate_is_a_float : rnd rate = rate.

(** * linalg.py *)

Lemma net_input_is_net w b x :
  length x = length w -> linalg_net_input rnd w b x = Returns (net rnd (w, b) x).
Proof.
  intro Hwidth. unfold linalg_net_input. cbv zeta. name_the_loop body.
  assert (Hloop : forall k, (k <= length w)%nat ->
    for_each (seq 0 k) 0 body = Returns (products rnd w x k)).
  { induction k as [|k IH]; intro Hk; [reflexivity|].
    rewrite seq_S, one_more_round, IH by lia. unfold body. run_on.
    now rewrite !(item_is_nth _ _ 0) by lia. }
  now rewrite Hloop.
Qed.

Lemma add_scaled_vector_is_scaled_sum w step x :
  length x = length w -> linalg_add_scaled_vector rnd w step x = Returns (scaled_sum rnd w step x).
Proof.
  intro Hwidth. unfold linalg_add_scaled_vector, scaled_sum. cbv zeta. name_the_loop body.
  set (entry := fun j : nat => rnd _).
  assert (Hloop : forall k, (k <= length w)%nat ->
    for_each (seq 0 k) [] body = Returns (map entry (seq 0 k))).
  { induction k as [|k IH]; intro Hk; [reflexivity|].
    rewrite seq_S, one_more_round, IH, map_app by lia. unfold body. run_on.
    now rewrite !(item_is_nth _ _ 0) by lia. }
  now rewrite Hloop.
Qed.

Lemma checked_net_input_is_net w b i : is_row i -> length w = d ->
  linalg_compute_checked_net_input rnd w b (row i) = Returns (net rnd (w, b) (row i)).
Proof.
  intros Hi Hw. unfold linalg_compute_checked_net_input, check_feature_count. run_on.
  rewrite widths, Hw, Nat.eqb_refl by assumption. run_on.
  now rewrite net_input_is_net by now rewrite widths.
Qed.

Lemma rate_passes : validate_learning_rate rate = Returns rate.
Proof.
  unfold validate_learning_rate.
  destruct (at_most_spec rate 0); [pose proof rate_positive; lra|reflexivity].
Qed.

Lemma epochs_pass epochs name : (0 < epochs)%nat -> validate_int epochs name 1 = Returns epochs.
Proof. intro Hpositive. unfold validate_int. now rewrite leb_correct. Qed.

(** The input validation passes, for the labels as either trainer encodes them. *)
Lemma validation_passes (encode : R -> R) negative weights :
  encode 1 = 1 -> encode (-1) = negative -> length (initial weights) = d ->
  validate_training_data X (map encode y) (negative, 1) weights
  = Returns (X, map encode y, initial weights).
Proof.
  intros Hpositive Hnegative Hw. unfold validate_training_data.
  rewrite (item_is_nth _ _ []) by apply some_row. run_on.
  fold (row 0). rewrite widths by apply some_row. fold (initial weights).
  rewrite Hw, map_length, one_label_each, Nat.eqb_refl.
  rewrite !(proj2 (forallb_forall _ _)); [reflexivity| |].
  - intros t (sign & <- & (i & Hi & <-)%(In_nth _ _ 0))%in_map_iff.
    rewrite one_label_each in Hi. fold (label i). cbn [fst snd].
    destruct (equal_spec (encode (label i)) negative), (equal_spec (encode (label i)) 1); auto.
    destruct (signs i Hi); congruence.
  - intros x (i & Hi & <-)%(In_nth _ _ []). now apply Nat.eqb_eq, widths.
Qed.

Lemma row_at i : is_row i -> item X i = Returns (row i).
Proof. apply item_is_nth. Qed.

Lemma label_at i : is_row i -> item y i = Returns (label i).
Proof. rewrite <- one_label_each. apply item_is_nth. Qed.

(** A2: a float times a label needs no rounding. *)
Lemma times_label_is_exact v i : is_row i -> rnd v = v -> rnd (v * label i) = v * label i.
Proof.
  intros Hi Hv. destruct (signs i Hi) as [-> | ->]; [now rewrite Rmult_1_r|].
  replace (v * -1) with (- v) by ring. now rewrite (symmetric _ _ rounds), Hv.
Qed.

(** * sign.py *)

Lemma sign_rule_is_pass margin order w b : Forall (fun i => is_row i) order -> length w = d ->
  sign_rule rnd X y order w b rate margin
  = Returns (pass rnd (is_within_margin rnd margin) false (w, b) (w, b) order).
Proof.
  intros Hrows Hw. unfold sign_rule. cbv zeta. name_the_loop body.
  enough (Hloop : forall w b earlier, length w = d -> exists b' w',
    for_each order (b, w, earlier) body
    = Returns (b', w', earlier ++ pass rnd (is_within_margin rnd margin) false (w, b) (w, b) order)).
  { now destruct (Hloop w b [] Hw) as (b' & w' & ->). }
  clear w b Hw. induction Hrows as [|i rest Hi _ IH]; intros w b earlier Hw.
  - exists b, w. now rewrite app_nil_r.
  - assert (Hwidth : length (row i) = length w) by now rewrite widths.
    cbn [for_each pass]. unfold body at 1, is_within_margin at 1.
    rewrite label_at, row_at by assumption. run_on. rewrite net_input_is_net by assumption. run_on.
    rewrite (Rmult_comm (label i)), !times_label_is_exact by (auto; apply (rounds_once _ _ rounds)).
    destruct at_most; [|now apply IH].
    rewrite add_scaled_vector_is_scaled_sum by assumption. run_on.
    destruct (IH (fst (update rnd (w, b) i)) (snd (update rnd (w, b) i))
      (earlier ++ [(i, fst (update rnd (w, b) i), snd (update rnd (w, b) i))]))
        as (b' & w' & Hrest).
    + now rewrite update_keeps_width.
    + exists b', w'. now rewrite <- app_assoc in Hrest.
Qed.

Definition allows (limit : option nat) (count : nat) : Prop :=
  match limit with Some n => (count < n)%nat | None => True end.

Lemma no_limit_reached epochs updates most max_epochs max_updates :
  (epochs <= updates <= most)%nat -> allows max_epochs most -> allows max_updates most ->
  sign_find_reached_limit epochs updates max_epochs max_updates = Returns None.
Proof.
  intros Hcounts Hepochs Hupdates. unfold sign_find_reached_limit.
  destruct max_epochs as [n|], max_updates as [m|]; cbn [allows] in *;
    rewrite ?(leb_correct_conv epochs), ?(leb_correct updates) by lia; reflexivity.
Qed.

(** S2 and S4: if the run has fewer updates than each limit, [steps] returns all of them. *)
Lemma sign_steps_is_run margin fuel max_epochs max_updates : 0 <= margin ->
  let steps := run rnd (is_within_margin rnd margin) false 1 fuel (repeat 0 d, 0) in
  (length steps < fuel)%nat ->
  allows max_epochs (length steps) -> allows max_updates (length steps) ->
  sign_steps rnd fuel X y rate margin max_epochs max_updates = Returns steps.
Proof.
  intros Hmargin steps Hfuel Hepochs Hupdates. unfold sign_steps, validate_margin.
  pose proof (validation_passes (fun t => t) (-1) None eq_refl eq_refl (repeat_length _ _))
    as Hvalid.
  assert (Hlimits : validate_limits max_epochs max_updates = Returns (max_epochs, max_updates)).
  { unfold validate_limits. destruct max_epochs; [|reflexivity].
    cbn [allows] in Hepochs. now rewrite leb_correct by lia. }
  rewrite map_id in Hvalid. rewrite Hvalid. run_on. cbn [initial]. rewrite rate_passes. run_on.
  destruct (at_most_spec 0 margin); [|lra]. run_on. rewrite Hlimits. run_on.
  match goal with |- while_true _ _ ?code = _ => set (round := code) end.
  set (rest := run rnd (is_within_margin rnd margin) false).
  enough (Hloop : forall left w b epochs updates earlier,
    length w = d -> (epochs <= updates)%nat -> (length (rest (S epochs) left (w, b)) < left)%nat ->
    (updates + length (rest (S epochs) left (w, b)) = length steps)%nat ->
    while_true left (b, epochs, updates, w, earlier) round
    = Returns (earlier ++ rest (S epochs) left (w, b))).
  { apply (Hloop fuel (repeat 0 d) 0 O O []); auto using repeat_length. }
  induction left as [|left IH]; intros w b epochs updates earlier Hw Hcount Hleft Hall; [lia|].
  cbn [while_true]. unfold round at 1. cbv beta iota zeta.
  rewrite sign_rule_is_pass, Nat.add_1_r by auto using every_row_is_a_row. run_on.
  fold (epoch rnd (is_within_margin rnd margin) false (w, b)). name_the_loop body.
  assert (Hinner : forall found w b updates earlier, for_each found (b, updates, w, earlier) body
    = Returns (snd (after found (w, b)), (updates + length found)%nat, fst (after found (w, b)),
               earlier ++ numbered (S epochs) found)).
  { clear. induction found as [|[[i w'] b'] more IH]; intros w b updates earlier.
    - now rewrite app_nil_r, Nat.add_0_r.
    - cbn [for_each]. unfold body at 1. run_on. now rewrite IH, <- app_assoc, <- Nat.add_assoc. }
  rewrite Hinner. run_on. clear Hinner body.
  pose proof (pass_keeps_width rnd (is_within_margin rnd margin) false (seq 0 (length X)) (w, b)
    (w, b)) as Hwidth.
  fold (epoch rnd (is_within_margin rnd margin) false (w, b)) in Hwidth.
  unfold rest in *. cbn [run] in *. rewrite app_length in *. unfold numbered in Hleft, Hall.
  rewrite map_length in *.
  remember (epoch rnd (is_within_margin rnd margin) false (w, b)) as found eqn:Hfound.
  destruct (Nat.eqb_spec (updates + length found) updates) as [Hno_update|Hupdated].
  - (* An epoch with no update: it returns. *)
    destruct found; [|cbn in Hno_update; lia]. run_on. cbn [after fold_left]. now rewrite no_update_is_fixed_point.
  - (* Otherwise it continues, since the epochs are no more than the updates. *)
    rewrite (no_limit_reached _ _ (length steps)) by (assumption || lia). run_on. cbn [is_text].
    run_on.
    destruct (after found (w, b)) as [w' b']. cbn [fst snd] in *.
    rewrite IH, app_assoc by lia. reflexivity.
Qed.

Lemma sign_train_is_the_last_step margin fuel max_epochs max_updates steps start :
  sign_steps rnd fuel X y rate margin max_epochs max_updates = Returns steps -> steps <> [] ->
  sign_train rnd fuel X y rate margin max_epochs max_updates = Returns (after steps start).
Proof.
  intros Hsteps (earlier & [[[n i] w] b] & ->)%exists_last. unfold sign_train, last_of.
  rewrite Hsteps. run_on. now rewrite rev_unit, after_app.
Qed.

Lemma sign_predict_is_the_sign w b i : is_row i -> length w = d ->
  sign_predict rnd w b (row i) = Returns (if at_most 0 (net rnd (w, b) (row i)) then 1 else -1).
Proof. intros Hi Hw. unfold sign_predict. now rewrite checked_net_input_is_net. Qed.

(** * threshold.py *)

Lemma bit_at i : is_row i -> item (map bit y) i = Returns (bit (label i)).
Proof.
  intro Hi. rewrite (item_is_nth _ _ (bit 0)), map_nth; [reflexivity|].
  now rewrite map_length, one_label_each.
Qed.

(** On a mistake, the label less the prediction is the row's sign. *)
Lemma error_is_label theta s i : is_row i -> is_misclassified rnd theta s i = true ->
  rnd (bit (label i) - prediction rnd theta s i) = label i.
Proof.
  unfold is_misclassified. intros Hi Hwrong.
  destruct (equal_spec (prediction rnd theta s i) (bit (label i))) as [|Hdiffers]; [discriminate|].
  replace (bit (label i) - prediction rnd theta s i) with (1 * label i).
  - rewrite times_label_is_exact by (auto; apply (keeps_one _ _ rounds)). ring.
  - unfold prediction, bit in *. destruct at_most, (signs i Hi); lra.
Qed.

Lemma threshold_rule_is_pass theta batch order w b :
  Forall (fun i => is_row i) order -> length w = d ->
  threshold_rule rnd X (map bit y) order w b rate theta batch
  = Returns (pass rnd (is_misclassified rnd theta) batch (w, b) (w, b) order).
Proof.
  intros Hrows Hw. unfold threshold_rule. cbv beta iota zeta. name_the_loop body.
  enough (Hloop : forall predictor s earlier, length (fst predictor) = d -> length (fst s) = d ->
    exists final, for_each order (snd s, snd predictor, fst predictor, fst s, earlier) body
    = Returns (final, earlier ++ pass rnd (is_misclassified rnd theta) batch predictor s order)).
  { destruct (Hloop (w, b) (w, b) [] Hw Hw) as ([[[? ?] ?] ?] & Hall). cbn [fst snd] in Hall.
    now rewrite Hall. }
  clear w b Hw. induction Hrows as [|i rest Hi _ IH]; intros predictor s earlier Hpredictor Hs.
  - eexists. now rewrite app_nil_r.
  - cbn [for_each pass]. unfold body at 1. rewrite bit_at, row_at by assumption. run_on.
    rewrite net_input_is_net, <- surjective_pairing by now rewrite widths. run_on.
    fold (prediction rnd theta predictor i) (is_misclassified rnd theta predictor i).
    destruct (is_misclassified rnd theta predictor i) eqn:Hwrong; [|now apply IH].
    rewrite error_is_label, times_label_is_exact, add_scaled_vector_is_scaled_sum by now rewrite ?widths.
    run_on. set (next := update rnd s i).
    assert (Hnext : length (fst next) = d) by (unfold next; now rewrite update_keeps_width).
    destruct (IH (if batch then predictor else next) next (earlier ++ [(i, fst next, snd next)]))
      as (final & Hrest); [now destruct batch|assumption|].
    exists final. rewrite <- app_assoc in Hrest. now destruct batch.
Qed.

(** S1: it runs every epoch. *)
Lemma threshold_steps_is_run theta batch weights bias epochs :
  (0 < epochs)%nat -> length (initial weights) = d ->
  threshold_steps rnd X (map bit y) rate epochs theta batch weights bias
  = Returns (run rnd (is_misclassified rnd theta) batch 1 epochs (initial weights, bias)).
Proof.
  intros Hpositive Hw. unfold threshold_steps, range.
  rewrite validation_passes by (assumption || (unfold bit; lra)). run_on.
  rewrite rate_passes. run_on. rewrite epochs_pass by assumption. run_on. rewrite Nat.add_sub. name_the_loop round.
  enough (Hloop : forall count first s earlier, length (fst s) = d -> exists final,
    for_each (seq first count) (snd s, fst s, earlier) round
    = Returns (final, earlier ++ run rnd (is_misclassified rnd theta) batch first count s)).
  { destruct (Hloop epochs 1%nat (initial weights, bias) [] Hw) as ([? ?] & Hall).
    cbn [fst snd] in Hall. now rewrite Hall. }
  induction count as [|count IH]; intros first s earlier Hs.
  - eexists. now rewrite app_nil_r.
  - cbn [seq for_each run]. unfold round at 1.
    rewrite threshold_rule_is_pass, <- surjective_pairing by auto using every_row_is_a_row. run_on.
    fold (epoch rnd (is_misclassified rnd theta) batch s).
    match goal with |- context [for_each (epoch _ _ _ _) _ ?code] => set (body := code) end.
    assert (Hinner : forall found s earlier, for_each found (snd s, fst s, earlier) body
      = Returns (snd (after found s), fst (after found s), earlier ++ numbered first found)).
    { clear. induction found as [|[[i w] b] more IH]; intros s earlier; [now rewrite app_nil_r|].
      cbn [for_each]. unfold body at 1. run_on. now rewrite (IH (w, b)), <- app_assoc. }
    rewrite Hinner, app_assoc. run_on. apply IH. unfold epoch. now rewrite pass_keeps_width.
Qed.

(** Each update's epoch has an index in the list of errors. *)
Lemma run_numbers_its_epochs wrong batch count : forall first s,
  Forall (fun '(n, _, _, _) => first <= n < first + count)%nat (run rnd wrong batch first count s).
Proof.
  induction count as [|count IH]; intros first s; [constructor|]. apply Forall_app. split.
  - apply Forall_map, Forall_forall. intros [[i w] b] _. lia.
  - eapply Forall_impl; [|apply IH]. intros [[[n i] w] b]. lia.
Qed.

Lemma threshold_train_is_the_last_step theta batch weights bias epochs :
  (0 < epochs)%nat -> length (initial weights) = d ->
  let start := (initial weights, bias) in exists errors,
  threshold_train rnd X (map bit y) rate epochs theta batch weights bias
  = Returns (after (run rnd (is_misclassified rnd theta) batch 1 epochs start) start, errors).
Proof.
  intros Hpositive Hw start. unfold threshold_train.
  rewrite validation_passes by (assumption || (unfold bit; lra)). run_on.
  rewrite epochs_pass by assumption. run_on.
  rewrite threshold_steps_is_run by assumption. run_on. cbn [initial]. fold start.
  name_the_loop body.
  pose proof (run_numbers_its_epochs (is_misclassified rnd theta) batch epochs 1 start) as Hnumbers.
  set (steps := run _ _ _ _ _ _) in *.
  enough (Hloop : forall s errors, length errors = epochs -> exists counted,
    for_each steps (snd s, errors, fst s) body
    = Returns (snd (after steps s), counted, fst (after steps s))).
  { destruct (Hloop start (repeat O epochs) (repeat_length _ _)) as (errors & Hall).
    exists errors. cbn [start fst snd] in Hall. rewrite Hall. run_on.
    now rewrite <- surjective_pairing. }
  induction Hnumbers as [|[[[n i] w] b] rest Hn _ IH]; intros s errors Hlength;
    [now exists errors|].
  cbn [for_each]. unfold body at 1, count_down, count_one_more.
  rewrite leb_correct by lia. run_on. rewrite (item_is_nth _ _ O) by lia. run_on.
  apply (IH (w, b)). rewrite app_length, firstn_length. cbn [length]. rewrite skipn_length. lia.
Qed.

Lemma threshold_predict_is_prediction theta w b i : is_row i -> length w = d ->
  threshold_predict rnd w b (row i) theta = Returns (prediction rnd theta (w, b) i).
Proof. intros Hi Hw. unfold threshold_predict. run_on. now rewrite checked_net_input_is_net. Qed.

End Faithful.
