# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/audit/audit.h src/audit/catalogue.h src/audit/catalogue.c src/audit/findings.h \
  src/audit/findings.c src/audit/schema.h src/audit/schema.c src/audit/examination.h \
  src/audit/reading.c src/audit/spread.c src/audit/specimen.c src/audit/checks.h \
  src/audit/audit.c src/audit/check-identity.c src/audit/check-preflight.c \
  src/audit/check-corpus.c src/audit/check-graphs.c src/audit/check-runs.c \
  src/audit/check-inventory.c src/audit/check-checkpoint.c src/audit/check-references.c \
  src/audit/check-sampler.c src/audit/check-gate.c src/audit/check-results.c \
  src/audit/check-files.c src/audit/check-sources.c src/audit/rounding.h src/audit/rounding.c \
  src/audit/rescore.c src/audit/interval.h src/audit/interval.c \
  src/audit/replay.c \
  src/audit/opinion.c src/audit/verdicts.h src/audit/verdicts.c

# Reports.
libflm_a_SOURCES += \
  src/audit/report.h \
  src/audit/prose.h src/audit/prose.c \
  src/audit/wording.h src/audit/wording.c \
  src/audit/dossier.h src/audit/dossier.c src/audit/dossier-study.c src/audit/dossier-runs.c \
  src/audit/dossier-contrasts.c src/audit/dossier-nulls.c src/audit/dossier-documents.c \
  src/audit/compose.c src/audit/compose-table.c src/audit/compose-figure.c \
  src/audit/figure.h src/audit/figure.c src/audit/canvas.h src/audit/canvas.c \
  src/audit/figure-plot.c src/audit/figure-rows.c \
  src/audit/render.h src/audit/render-frame.c src/audit/render-html.c src/audit/render-markdown.c \
  src/audit/render-latex.c src/audit/render-latex-table.c src/audit/render-latex-text.c \
  src/audit/render-data.c \
  src/audit/publish.h src/audit/publish.c src/audit/publish-folder.c

# Deposit.
libflm_a_SOURCES += \
  src/audit/bag.h src/audit/bag.c \
  src/audit/bundle.h src/audit/bundle.c
