# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/prepare/fetch.h src/prepare/fetch.c \
  src/prepare/prepare.h \
  src/prepare/preparation.h \
  src/prepare/prepare.c \
  src/prepare/version-control.h src/prepare/version-control.c \
  src/prepare/staging.c \
  src/prepare/graphs.c \
  src/prepare/text.c \
  src/prepare/ports.c src/prepare/probes.c \
  src/prepare/matching.c \
  src/prepare/nulls.c \
  src/prepare/models.c \
  src/prepare/extension.c \
  src/prepare/adoption.c \
  src/prepare/preflight.c \
  src/prepare/preflight-oracle.h src/prepare/preflight-oracle.c \
  src/prepare/estimate.c
