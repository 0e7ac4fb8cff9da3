# SPDX-License-Identifier: GPL-3.0-or-later

check_PROGRAMS += tests/use/test-choice tests/use/test-seal
dist_check_SCRIPTS += tests/use/test-use.sh tests/use/test-numpy.sh
EXTRA_DIST += tests/support/words.sh
