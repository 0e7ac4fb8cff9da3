/* SPDX-License-Identifier: GPL-3.0-or-later */

/** A study's records, for reading

    Each table shows a record and computes nothing, so what is printed is what
    is stored.  A large family of nulls is the exception: it is shown by its range.  */

#pragma once

#include "base/json.h"
#include "declaration/declaration.h"

void flm_print_status (json_t *status);
void flm_print_selection (json_t *selection);
void flm_print_results (const FlmDeclaration *declaration, json_t *results);
