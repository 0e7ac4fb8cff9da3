/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What must hold of any text that is offered as a declaration, for the tests and the fuzzer.  */

#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Asserts that TEXT is either refused with its place, or parsed to a
   declaration that keeps its invariants.  True if it is parsed.  */
bool flm_test_try_declaration (const void *text, size_t size);
