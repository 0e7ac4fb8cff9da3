/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The text, as @command{prepare} shows it

    Tables of the splits and of any named sources, and an account of every document that was
    read.  */

#pragma once

#include "store/study.h"

void flm_print_text_summary (const FlmStudy *study);
