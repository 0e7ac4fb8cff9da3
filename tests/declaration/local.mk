# SPDX-License-Identifier: GPL-3.0-or-later

check_PROGRAMS += tests/declaration/test-declaration

check_PROGRAMS += tests/declaration/test-tuning
