# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/audit/audit.h
