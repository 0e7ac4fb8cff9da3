# SPDX-License-Identifier: GPL-3.0-or-later

info_TEXINFOS = doc/flm.texi
doc_flm_TEXINFOS = \
  doc/manual/overview.texi doc/manual/declaration.texi doc/manual/running.texi \
  doc/manual/text.texi doc/manual/graphs.texi doc/manual/models.texi doc/manual/using.texi \
  doc/manual/statistics.texi doc/manual/audit.texi doc/manual/reports.texi \
  doc/manual/bundle.texi \
  doc/manual/formats.texi doc/manual/identity.texi doc/manual/speed.texi

# The book holds the sources in the order in which the layers list them.
woven_sources = $(libflm_a_SOURCES) $(flm_study_SOURCES) $(flm_audit_SOURCES)

doc/woven.texi: build-aux/weave.awk $(woven_sources)
	$(AM_V_GEN)$(MKDIR_P) doc && \
	  (cd $(srcdir) && $(AWK) -f build-aux/weave.awk $(woven_sources)) > $@.tmp && mv $@.tmp $@

doc/flm-book.info: doc/book.texi doc/woven.texi
	$(AM_V_GEN)$(MAKEINFO) --no-split -I doc -o $@ $(srcdir)/doc/book.texi

.PHONY: book
book: doc/flm-book.info

EXTRA_DIST += build-aux/weave.awk doc/book.texi
CLEANFILES += doc/woven.texi doc/flm-book.info
