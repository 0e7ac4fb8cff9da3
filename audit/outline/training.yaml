# SPDX-License-Identifier: GPL-3.0-or-later
# The parameters, and the course of training.

training:
  - when: "{?tensors}"
    blocks:
      - section: Parameters
      - paragraph: >-
          An allocated parameter is either trainable or frozen{@inventory-bars}. A trainable one is
          connected if a probe on artificial tokens gives its tensor a gradient{@inventory}; the
          optimizer lists a disconnected tensor but never moves it{@tensors}.
      - figure: inventory-bars
        kind: bars
        rows: _groups
        most: 90
        x_title: Parameters
        marks:
          - series: Connected
            label: {use: group}
            note: "{connected:count} of {allocated:count} connected"
            x: connected
          - {series: "Trainable, but disconnected", label: {use: group}, x: disconnected}
          - {series: Frozen, label: {use: group}, x: frozen}
        caption: Parameters by condition.
      - table: inventory
        rows: _groups
        where: "{allocated:count}"
        caption: >-
          Parameters by condition. Connected and nonzero parameters come from one gradient
          probe, and measure no capacity.
        columns:
          - [left, Condition, {use: group}]
          - [right, Allocated, "{allocated:count}"]
          - [right, Trainable, "{trainable:count}"]
          - [right, Frozen, "{frozen:count}"]
          - [right, Connected, "{connected:count}"]
          - [right, Nonzero gradient, "{nonzero:count}"]
      - table: tensors
        rows: _tensors
        caption: >-
          Parameters by tensor. A tensor is trainable and connected in every condition not
          named beside it. One of another size is listed again, for the first condition that has it.
        columns:
          - [group, Model, "{?/study._several_models}{architecture:name}"]
          - [left, Tensor, ["{name:name}", "of {as_in:label}"]]
          - [right, Shape, ["{shape.0:count}", "× {shape.1:count}", "{!shape}scalar"]]
          - [right, Parameters, "{allocated:count}"]
          - [left, Frozen in, "{frozen_in:label}"]
          - [left, Disconnected in, "{disconnected_in:label}"]

  - when: "{?study}"
    blocks:
      - section: Training
      - when: "{?tuning}{?identity.selection_time}"
        blocks:
          - heading: Tuning
          - paragraph: "Each candidate is drawn by its validation score{@tuning-curves}."
      - figure: tuning-curves
        kind: lines
        rows: _tuning_curves
        discrete: always
        x_title: Value of the setting
        y_title: Validation bits per byte
        marks:
          - panel: "{condition:label}: {settings.0}"
            series: {first: [{each: _others, say: "{key} {value}"}, Mean over runs]}
            x: values.0
            y: validation_bits_per_byte
        caption: [The candidates of tuning. The lowest in each panel wins., {use: stamp}]
      - heading: Checkpoints and selection
      - paragraph:
          - "Of {progress.runs|run|runs}, {progress.complete:count} finished training{@training}."
          - "{?progress.failed}Of those, {progress.failed:count} failed."
          - "{?checkpoints}Each checkpoint was scored on the validation prefixes{@validation}."
          - "{?checkpoints}{!progress.resumed}No resume is recorded."
          - "{?progress.resumed}{progress.resumed|run was|runs were} resumed from a checkpoint."
          - >-
            {?progress.other_build}{progress.other_build|run was|runs were} trained in part by
            another build.
          - "{!identity.selection_time}No selection is fixed, or its record cannot be read."
          - "{?_many_runs}An appendix has every run{@all-training}."
      - figure: validation
        kind: lines
        rows: checkpoints
        where: "{?/study.training}{!_lost}{seed}"
        x_title: Update
        y_title: Validation bits per byte
        marks:
          - panel: All checkpoints
            series: "{_group:label}"
            faint: "{?_large}"
            label: "{run}"
            x: update
            y: validation_bits_per_byte
          - panel: "{?_late}The second half of training"
            series: "{_group:label}"
            faint: "{?_large}"
            label: "{run}"
            x: update
            y: validation_bits_per_byte
        caption:
          - >-
            Validation scores at each checkpoint, with a curve for each run. Update 0 cannot be
            selected and is left out.
          - use: stamp
      - table: training
        rows: runs
        where: "{?_body}"
        caption: {use: training-caption}
        columns: {use: training-columns}
  - when: "{?sampler}"
    blocks:
      - heading: Sampler and exposure
      - paragraph: >-
          Runs of one seed and batch read the same windows, whose stream is hashed as it is
          drawn{@exposure}. An appendix has the digest at each checkpoint{@sampler}.
      - table: exposure
        rows: sampler
        where: "{?_last}"
        caption: >-
          Exposure of one run by its last update, with the start of the stream’s digest. Scored
          bytes are those of the targets that enter the loss.
        columns: {use: sampler-columns}
  - when: "{?preflight}"
    blocks:
      - heading: Preflight
      - paragraph: >-
          Before training, a throwaway model of each kind was fitted for
          {preflight.0.updates|update|updates}, and then again on one thread, on four threads and by
          the float64 model{@preflight}.
      - table: preflight
        rows: preflight
        caption: The largest differences that preflight measured, and their bounds.
        columns:
          - [group, Model, ["{architecture:name}", "{?/_several_preflights}as in {condition:label}"]]
          - [group, Against, "{against}"]
          - [left, Quantity, "{quantity}"]
          - [right, Difference, "{difference:rough}"]
          - [right, Bound, "{bound:exact}"]

sampler-columns:
  - [group, Conditions, "{?/_several_samplers}{conditions.0:label} and its like"]
  - [group, Seed, "{seed}"]
  - [right, Update, "{update:count}"]
  - [right, Presented tokens, "{presented_tokens:count}"]
  - [right, Presented bytes, "{presented_bytes:count}"]
  - [right, Scored bytes, "{scored_bytes:count}"]
  - [left, Stream SHA-256, "{stream_sha256:digest}"]
training-columns:
  - [group, Condition, "{condition:label}"]
  - [left, Candidate, "{candidate:name}"]
  - [right, Seed, "{seed}"]
  - - left
    - State
    - first:
        - use: failure
        - "{?adopted}adopted"
        - "{?_lost}not chosen"
        - "{!complete}{?checkpoints}unfinished"
        - "{!complete}not begun"
  - [right, Saved, "{checkpoints:count}"]
  - [right, Selected update, "{selected_update:count}"]
  - [right, Validation bits per byte, "{validation_bits_per_byte:score}"]
  - [left, Resumed from, "{resumed_from}"]
  - [left, Other build, "{other_build}"]
  - [left, Replayed, "{replayed}"]
  - [right, Time (s), "{seconds:real}"]
  - [left, SHA-256, "{checkpoint_sha256:digest}"]
training-caption:
  - >-
    The checkpoints saved, and the one selected with the start of its digest. Times are logs of
    training and no benchmark.
  - "{?/progress.resumed}A resume is given by the update whose checkpoint was loaded."
  - "{?/progress.other_build}Intervals that another build trained are given by their last update."
  - >-
    {?/progress.intervals_replayed}Intervals that the audit replayed are given by their last
    update.
  - use: stamp
