# SPDX-License-Identifier: GPL-3.0-or-later

dist_check_SCRIPTS += tests/bundle/test-bundle.sh
dist_check_SCRIPTS += tests/bundle/test-extracts.sh
