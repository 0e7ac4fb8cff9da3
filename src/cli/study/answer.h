/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The answer on the terminal

    The same facts and the same outline as a report's first page, set as plain text.  */

#pragma once

#include "store/study.h"

bool flm_print_answer (const FlmStudy *study, json_t *results, GError **error);
