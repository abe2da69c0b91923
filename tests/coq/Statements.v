(** What is proved of sign.py and threshold.py, under the names of docs/spec.md.

    [sign_train] is the translation of [sign.train], and so on. Each takes the rounding, some
    the [fuel] of Python.v, and then the arguments of its source, in order. *)

Require Export Python Source.
From Flocq Require Core.

(** * Separable data *)

(** Entry 0 of a vector is the bias, or the 1 that is appended to a row. *)
Definition join (w : list R) (b : R) (j : nat) : R := nth j (b :: w) 0.
Fixpoint total (n : nat) (f : nat -> R) : R :=
  match n with O => 0 | S j => total j f + f j end.
Definition dot (d : nat) (p q : nat -> R) : R := total (S d) (fun j => p j * q j).

(** Any rows of any length [d], with labels -1 and +1, that [u] separates; and any rate.
    [R2] is at least the square of R, and the shortest [u] has the length 1/gamma. *)
Class problem := {
  X : list (list R);  y : list R;  d : nat;  u : nat -> R;  R2 : R;  rate : R;
  row (i : nat) := nth i X [];
  label (i : nat) := nth i y 0;
  rate_positive : 0 < rate;
  some_row : (0 < length X)%nat;
  one_label_each : length y = length X;
  widths : forall i, (i < length X)%nat -> length (row i) = d;
  signs : forall i, (i < length X)%nat -> label i = 1 \/ label i = -1;
  separated : forall i, (i < length X)%nat -> 1 <= label i * dot d u (join (row i) 1);
  longest : forall i, (i < length X)%nat -> dot d (join (row i) 1) (join (row i) 1) <= R2;
}.

(** * Arithmetic: the rounding, and its unit roundoff *)

Definition exact (value : R) : R := value.
Definition nearest (bits : Z) : R -> R :=
  Generic_fmt.round Zaux.radix2 (FLX.FLX_exp bits) Round_NE.ZnearestE.

Inductive floats : (R -> R) -> R -> Prop :=
  | doubles : floats (nearest 53) (/ 2 ^ 53)
  | singles : floats (nearest 24) (/ 2 ^ 24).

Section Claims.
Context {given : problem}.

(** * The bounds. [Q2] is the square of R, or what takes its place. *)

Definition with_margin (margin : R) : R := R2 + 2 * margin / rate.
Definition from_zero (Q2 : R) : R := Q2 * dot d u u.
Definition from_start (Q2 : R) (w : list R) (b theta : R) : R :=
  let gap j := join w (b - theta) j / rate - Q2 * u j in dot d gap gap / Q2.

Definition delta_from_zero (eps Q2 : R) : R :=
  let B := from_zero Q2 in eps * (4 * B + 6 * (INR d + 2) * sqrt B).
Definition delta_from_start (eps Q2 : R) (w : list R) (b theta : R) : R :=
  let A := from_start Q2 w b theta in
  let M := sqrt A + sqrt (from_zero Q2) + Rabs theta / (rate * sqrt Q2) in
  eps * M * (2 * sqrt A + 3 * (INR d + 2)).

(** * What it means to converge within a bound *)

(** The weights and the bias of the last step or, if there is none, of the start. *)
Definition after {T} (steps : list (T * list R * R)) (start : list R * R) : list R * R :=
  fold_left (fun _ '(_, w, b) => (w, b)) steps start.
Definition above (bound : R) (limit : option nat) : Prop :=
  match limit with Some n => bound < INR n | None => True end.
Definition initial (weights : option (list R)) : list R :=
  match weights with Some w => w | None => repeat 0 d end.
Definition bit (t : R) : R := (t + 1) / 2.  (* the labels 0 and 1 *)

Definition sign_trainer_converges (rnd : R -> R) (margin bound : R) : Prop :=
  forall fuel max_epochs max_updates,
  bound < INR fuel -> above bound max_epochs -> above bound max_updates ->
  exists steps,
    sign_steps rnd fuel X y rate margin max_epochs max_updates = Returns steps /\
    INR (length steps) <= bound /\
    let (w, b) := after steps (repeat 0 d, 0) in
    sign_train rnd fuel X y rate margin max_epochs max_updates = Returns (w, b) /\
    forall i, (i < length X)%nat ->
      sign_predict rnd w b (row i) = Returns (label i) /\
      exists net, linalg_net_input rnd w b (row i) = Returns net /\ margin < label i * net.

Definition sign_rule_is_bounded (rnd : R -> R) (margin : R) w b (bound : R) : Prop :=
  forall order, Forall (fun i => i < length X)%nat order ->
  exists steps,
    sign_rule rnd X y order w b rate margin = Returns steps /\ INR (length steps) <= bound.

Definition threshold_trainer_converges rnd batch weights bias (theta bound : R) : Prop :=
  forall epochs, (0 < epochs)%nat -> exists steps errors,
    threshold_steps rnd X (map bit y) rate epochs theta batch weights bias = Returns steps /\
    INR (length steps) <= bound /\
    let (w, b) := after steps (initial weights, bias) in
    threshold_train rnd X (map bit y) rate epochs theta batch weights bias
      = Returns (w, b, errors) /\
    (bound < INR epochs -> forall i, (i < length X)%nat ->
      threshold_predict rnd w b (row i) theta = Returns (bit (label i))).

(** * The claims, for every problem. T2, T3 and F2 have any margin, which is T19. *)

Definition T2 : Prop := forall margin, 0 <= margin ->
  sign_trainer_converges exact margin (from_zero (with_margin margin)).

Definition T3 : Prop := forall margin w b, 0 <= margin -> length w = d ->
  sign_rule_is_bounded exact margin w b (from_start (with_margin margin) w b 0).

Definition T4 : Prop := forall weights bias theta, length (initial weights) = d ->
  threshold_trainer_converges exact false weights bias theta
    (from_start R2 (initial weights) bias theta).

Definition T5 : Prop := forall weights bias theta, length (initial weights) = d ->
  threshold_trainer_converges exact true weights bias theta
    (from_start (INR (length X) * R2) (initial weights) bias theta).

Definition F2_sign_trainer : Prop := forall rnd eps margin,
  floats rnd eps -> rnd rate = rate -> 0 <= margin ->
  let Q2 := with_margin margin in let delta := delta_from_zero eps Q2 in
  delta < 1 -> sign_trainer_converges rnd margin (from_zero Q2 / (1 - delta)).

Definition F2_sign_rule : Prop := forall rnd eps margin w b,
  floats rnd eps -> rnd rate = rate -> 0 <= margin -> length w = d ->
  let Q2 := with_margin margin in let delta := delta_from_start eps Q2 w b 0 in
  delta < 1 -> sign_rule_is_bounded rnd margin w b (from_start Q2 w b 0 / (1 - delta)).

Definition F2_threshold_trainer : Prop := forall rnd eps weights bias theta,
  floats rnd eps -> rnd rate = rate -> length (initial weights) = d ->
  let w := initial weights in let delta := delta_from_start eps R2 w bias theta in
  delta < 1 -> threshold_trainer_converges rnd false weights bias theta
                 (from_start R2 w bias theta / (1 - delta)).

End Claims.

(** The hypotheses can be met: by the worked example, exactly and in both kinds of float. *)
Definition E1 : Prop := exists example : problem,
  X = [[3; 3]; [4; 3]; [1; 1]] /\ y = [1; 1; -1] /\ rate = 1 /\ from_zero R2 = 117 /\
  forall rnd eps, floats rnd eps -> rnd rate = rate /\ delta_from_zero eps R2 < 1.
