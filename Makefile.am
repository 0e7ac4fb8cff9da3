# SPDX-License-Identifier: GPL-3.0-or-later
# One make for the whole tree; each folder adds its files in a local.mk.

AM_CPPFLAGS = -I$(srcdir)/src -I$(srcdir)/tests -include config.h \
  -DFLM_DATADIR='"$(pkgdatadir)"' -DG_LOG_DOMAIN='"flm"' \
  $(patsubst -I%,-isystem %,$(GLIB_CFLAGS) $(GSL_CFLAGS) $(GCRYPT_CFLAGS) $(YAML_CFLAGS) \
    $(JANSSON_CFLAGS) $(ARCHIVE_CFLAGS) $(ZLIB_CFLAGS) $(LZMA_CFLAGS) $(ZSTD_CFLAGS) \
    $(CAIRO_CFLAGS) $(CURL_CFLAGS) \
    $(OPENCL_CFLAGS))

# Identical bits need every rounding to be the one that the source asks for.
AM_CFLAGS = -std=gnu11 -ffp-contract=off -fno-math-errno $(OPENMP_CFLAGS) $(WARN_CFLAGS)
# No folder's name reaches a program.  A packager's own flags say how debuggers find the sources.
if DEFAULT_CFLAGS
AM_CFLAGS += -ffile-prefix-map='$(srcdir)'/= -ffile-prefix-map='$(abs_builddir)'=.
endif
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr

noinst_LIBRARIES = libflm.a
libflm_a_SOURCES =
nodist_libflm_a_SOURCES =
FLM_ARCHIVES = libflm.a
FLM_LIBS = $(FLM_ARCHIVES) $(GSL_LIBS) $(GCRYPT_LIBS) $(YAML_LIBS) $(JANSSON_LIBS) \
  $(ARCHIVE_LIBS) $(ZLIB_LIBS) $(LZMA_LIBS) $(ZSTD_LIBS) $(BZIP2_LIBS) \
  $(CSV_LIBS) $(CAIRO_LIBS) $(CURL_LIBS) $(OPENCL_LIBS) $(GLIB_LIBS)

BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = bootstrap HACKING

# The layers, lowest first.  A layer includes only those above it in this list.
include src/base/local.mk
include src/random/local.mk
include src/stats/local.mk
include src/corpus/local.mk
include src/graph/local.mk
include src/spec/local.mk
include src/kernel/local.mk
include src/model/local.mk
include src/oracle/local.mk
include src/declaration/local.mk
include src/store/local.mk
include src/probe/local.mk
include src/prepare/local.mk
include src/run/local.mk
include src/use/local.mk
include src/audit/local.mk
include src/report/local.mk
include src/bundle/local.mk
include src/cli/local.mk

include yaml/local.mk
include audit/local.mk
include doc/local.mk
include tests/local.mk

# The programs hold the name of their data's folder, so they follow a prefix given to make.
src/base/file.$(OBJEXT): stamp-datadir
stamp-datadir: always
	@echo '$(pkgdatadir)' | cmp -s - $@ || echo '$(pkgdatadir)' > $@
CLEANFILES += stamp-datadir

# The installed programs find their data by themselves.
installcheck-local:
	unset FLM_DATADIR; study=$$(mktemp -d) && trap 'rm -rf "$$study"' EXIT && cd "$$study" && \
	  '$(bindir)/$(call installed_name,flm-study)' init . --from demo && \
	  '$(bindir)/$(call installed_name,flm-study)' run . && \
	  '$(bindir)/$(call installed_name,flm-audit)' report --no-pdf . >audit.log && \
	  grep '^Opinion: clean\|uncommitted changes' audit.log
installed_name = $(shell echo $(1) | sed '$(transform)')$(EXEEXT)

# For tools that parse the sources outside make.
.PHONY: print-cppflags
print-cppflags:
	@echo -I. $(filter-out -DFLM_DATADIR=%,$(AM_CPPFLAGS)) -DFLM_DATADIR='""' -std=gnu11 $(OPENMP_CFLAGS)
