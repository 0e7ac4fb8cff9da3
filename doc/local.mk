# SPDX-License-Identifier: GPL-3.0-or-later

# The manual.
info_TEXINFOS = doc/flm.texi
doc_flm_TEXINFOS = \
  doc/manual/overview.texi doc/manual/declaration.texi doc/manual/running.texi \
  doc/manual/text.texi doc/manual/graphs.texi doc/manual/models.texi doc/manual/using.texi \
  doc/manual/statistics.texi doc/manual/audit.texi doc/manual/reports.texi \
  doc/manual/designs.texi doc/manual/nulls.texi doc/manual/bundle.texi \
  doc/manual/formats.texi doc/manual/identity.texi doc/manual/speed.texi
AM_MAKEINFOFLAGS = --no-split

all_sources = $(libflm_a_SOURCES) $(flm_study_SOURCES) $(flm_audit_SOURCES)

# Man pages.  They depend on sources, not on the programs, so that a tarball's are up to date.
program_pages = doc/flm-study.1 doc/flm-audit.1
dist_man_MANS = doc/flm-declaration.5
if PROGRAM_PAGES
dist_man_MANS += $(program_pages)
endif

if HAVE_HELP2MAN
$(program_pages): doc/%.1: doc/%.h2m build-aux/whole-help configure.ac \
    $(filter src/cli/%,$(all_sources)) | %$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) doc && FLM_PROGRAM=./$* $(HELP2MAN) --locale=C.UTF-8 --info-page=flm \
	  --include=$(srcdir)/doc/$*.h2m --output=$@.tmp '$(SHELL) $(srcdir)/build-aux/whole-help' && \
	  mv $@.tmp $@
endif

doc/flm-declaration.5: doc/manual/declaration.texi build-aux/chapter-to-man.awk configure.ac
	$(AM_V_GEN)$(MKDIR_P) doc && $(AWK) -v source='$(PACKAGE_STRING)' \
	  -f $(srcdir)/build-aux/chapter-to-man.awk $(srcdir)/doc/manual/declaration.texi > $@.tmp && \
	  mv $@.tmp $@

EXTRA_DIST += $(program_pages:.1=.h2m) build-aux/whole-help build-aux/chapter-to-man.awk
MAINTAINERCLEANFILES = $(program_pages) doc/flm-declaration.5

# Completion.  Bash loads it by the name of the program.
completionsdir = $(datadir)/bash-completion/completions
completions_DATA = doc/completions/flm-study doc/completions/flm-audit

$(completions_DATA): doc/completion.bash
	$(AM_V_GEN)$(MKDIR_P) doc/completions && cat $(srcdir)/doc/completion.bash > $@

EXTRA_DIST += doc/completion.bash
CLEANFILES += $(completions_DATA)

# The book.  doc/book.texi orders the layers, and each layer's local.mk orders its files.
woven = $(sort $(foreach source,$(all_sources),doc/woven/$(word 2,$(subst /, ,$(source))).texi))
citing_tests = $(sort $(wildcard $(srcdir)/tests/*/test-*.c $(srcdir)/tests/*/test-*.sh))
books = doc/flm-book.info doc/flm-book.html
if HAVE_TEX
books += doc/flm-book.pdf
endif

doc/woven/%.texi: build-aux/weave.awk Makefile $(all_sources) $(citing_tests)
	$(AM_V_GEN)$(MKDIR_P) doc/woven && \
	  (cd $(srcdir) && $(AWK) -f build-aux/weave.awk $(citing_tests:$(srcdir)/%=%) \
	    $(filter src/$*/%,$(all_sources))) > $@.tmp && \
	  mv $@.tmp $@

doc/flm-book.info: doc/book.texi $(woven)
	$(AM_V_GEN)$(MAKEINFO) --no-split -I doc -o $@ $(srcdir)/doc/book.texi

# The reader's browser fetches MathJax; "make book BOOK_HTML_MATH=" leaves formulas as TeX.
BOOK_HTML_MATH = -c HTML_MATH=mathjax

doc/flm-book.html: doc/book.texi $(woven)
	$(AM_V_GEN)rm -rf $@ && $(MAKEINFO) --html $(BOOK_HTML_MATH) -I doc -o $@ \
	  $(srcdir)/doc/book.texi

doc/flm-book.pdf: doc/book.texi $(woven)
	$(AM_V_GEN)$(TEXI2PDF) --quiet --batch --build-dir=doc/flm-book.t2p -I doc \
	  -I $(srcdir)/build-aux -o $@ $(srcdir)/doc/book.texi

book: $(books)

clean-local: clean-book
clean-book:
	rm -rf doc/woven doc/flm-book.*

.PHONY: book clean-book
EXTRA_DIST += build-aux/weave.awk doc/book.texi
