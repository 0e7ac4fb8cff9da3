# SPDX-License-Identifier: GPL-3.0-or-later

check_PROGRAMS += \
  tests/graph/test-describe \
  tests/graph/test-import \
  tests/graph/test-ladder \
  tests/graph/test-matrices \
  tests/graph/test-npz \
  tests/graph/test-selection \
  tests/graph/test-null

dist_check_SCRIPTS += \
  tests/graph/test-commands.sh \
  tests/graph/test-import-advice.sh \
  tests/graph/test-import-command.sh \
  tests/graph/test-import-shapes.sh \
  tests/graph/test-output.sh

EXTRA_DIST += tests/graph/import.sh
dist_check_SCRIPTS += tests/graph/test-study-nulls.sh
