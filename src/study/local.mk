# SPDX-License-Identifier: GPL-3.0-or-later

# Declaring and preparing.
libflm_a_SOURCES += \
  src/study/declaration.h \
  src/study/build.h \
  src/study/sources.h \
  src/study/identity.h \
  src/study/study.h \
  src/study/preflight.h \
  src/study/prepare.h
