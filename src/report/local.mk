# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/report/report.h \
  src/report/facts.h src/report/facts.c \
  src/report/facts-rows.c \
  src/report/facts-study.c \
  src/report/facts-runs.c \
  src/report/facts-contrasts.c \
  src/report/facts-nulls.c \
  src/report/facts-documents.c \
  src/report/prose.h src/report/prose.c \
  src/report/wording.h src/report/wording.c \
  src/report/compose.c \
  src/report/compose-table.c \
  src/report/compose-figure.c \
  src/report/figure/figure.h src/report/figure/figure.c \
  src/report/figure/canvas.h src/report/figure/canvas.c \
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
