/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The commands of @command{flm-study}  */

#pragma once

#include "cli/command.h"
