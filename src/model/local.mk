# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/model/model.h src/model/parameters.h src/model/parameters.c \
  src/model/core.h src/model/layers.h src/model/layers.c \
  src/model/flm.c src/model/wiring.h src/model/wiring.c \
  src/model/head.h src/model/head.c src/model/network.h src/model/network.c src/model/model.c \
  src/model/trainer.h src/model/trainer.c src/model/optimizer.h src/model/optimizer.c \
  src/model/inventory.h src/model/inventory.c \
  src/model/score.h src/model/score.c \
  src/model/device-test.h src/model/device-test.c src/model/offload.h src/model/offload.c \
  src/model/gru.c src/model/transformer.c src/model/attention.h src/model/attention.c \
  src/model/ngram.h src/model/ngram-map.h src/model/ngram-map.c src/model/ngram.c \
  src/model/learner.h src/model/learner.c src/model/trial.h src/model/trial.c
