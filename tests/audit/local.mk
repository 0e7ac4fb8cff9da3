# SPDX-License-Identifier: GPL-3.0-or-later

forge_sources = tests/audit/forge.h tests/audit/forge.c
check_PROGRAMS += tests/audit/test-sound tests/audit/test-faults tests/audit/test-damage
tests_audit_test_sound_SOURCES = tests/audit/test-sound.c $(forge_sources)
tests_audit_test_faults_SOURCES = tests/audit/test-faults.c tests/audit/faults.h $(forge_sources)
tests_audit_test_faults_SOURCES += tests/audit/faults-adoption.c
tests_audit_test_faults_SOURCES += tests/audit/faults-corpus.c
tests_audit_test_faults_SOURCES += tests/audit/faults-design.c
tests_audit_test_faults_SOURCES += tests/audit/faults-files.c
tests_audit_test_faults_SOURCES += tests/audit/faults-gate.c
tests_audit_test_faults_SOURCES += tests/audit/faults-graphs.c
tests_audit_test_faults_SOURCES += tests/audit/faults-identity.c
tests_audit_test_faults_SOURCES += tests/audit/faults-preflight.c
tests_audit_test_faults_SOURCES += tests/audit/faults-probes.c
tests_audit_test_faults_SOURCES += tests/audit/faults-replay.c
tests_audit_test_faults_SOURCES += tests/audit/faults-rescore.c
tests_audit_test_faults_SOURCES += tests/audit/faults-results.c
tests_audit_test_faults_SOURCES += tests/audit/faults-runs.c
tests_audit_test_faults_SOURCES += tests/audit/faults-timestamp.c
dist_check_SCRIPTS += tests/audit/test-timestamp.sh
tests_audit_test_damage_SOURCES = tests/audit/test-damage.c $(forge_sources)
dist_check_SCRIPTS += tests/audit/test-verify.sh tests/audit/test-copies.sh tests/audit/test-machine.sh

EXTRA_DIST += tests/support/leaks.supp
AM_TESTS_ENVIRONMENT += \
  export LSAN_OPTIONS="suppressions='$(abs_top_srcdir)/tests/support/leaks.supp':print_suppressions=0:$${LSAN_OPTIONS-}";
