# SPDX-License-Identifier: GPL-3.0-or-later

dist_check_SCRIPTS += \
  tests/study/test-build-info.sh \
  tests/study/test-pinned.sh \
  tests/study/test-shipped.sh \
  tests/study/test-stored.sh
EXTRA_DIST += tests/study/pinned.yaml tests/study/stored-1.tar.gz tests/study/stored-2.tar.gz
