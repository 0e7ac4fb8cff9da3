# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/report/report.h \
  src/report/facts.h \
  src/report/facts/parts.h \
  src/report/facts/rows.c \
  src/report/facts/facts.c \
  src/report/facts/stored.c \
  src/report/facts/records.c \
  src/report/facts/study.c \
  src/report/facts/identity.c \
  src/report/facts/settings.c \
  src/report/facts/runs.c \
  src/report/facts/conditions.c \
  src/report/facts/tuning.c \
  src/report/facts/nulls.c \
  src/report/facts/plan.c \
  src/report/facts/contrasts.c \
  src/report/facts/answer.c \
  src/report/facts/power.c \
  src/report/facts/threats.c \
  src/report/facts/strips.c \
  src/report/facts/curves.c \
  src/report/facts/sweeps.c \
  src/report/facts/subsets.c \
  src/report/facts/probes.c \
  src/report/facts/documents.c \
  src/report/prose.h src/report/prose.c \
  src/report/wording.h src/report/wording.c \
  src/report/outline.h src/report/outline.c \
  src/report/compose.c \
  src/report/compose-table.c \
  src/report/compose-figure.c \
  src/report/figure/figure.h src/report/figure/figure.c \
  src/report/figure/canvas.h src/report/figure/canvas.c \
  src/report/figure/axis.c \
  src/report/figure/draw.c \
  src/report/figure/plot.c \
  src/report/figure/rows.c \
  src/report/render/render.h \
  src/report/render/frame.c \
  src/report/render/html.c \
  src/report/render/markdown.c \
  src/report/render/latex.c \
  src/report/render/latex-table.c \
  src/report/render/latex-text.c \
  src/report/render/data.c \
  src/report/publish.h src/report/publish.c \
  src/report/publish-folder.c
