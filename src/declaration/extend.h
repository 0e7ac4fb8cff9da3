/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The declaration of an extension

    An extension begins as a copy of the earlier declaration that says what it extends and what was
    known by then.  Its author then adds seeds, nulls or conditions.  */

#pragma once

#include "declaration/declaration.h"

typedef struct
{
  const FlmDeclaration *declaration;
  const char *folder; /* relative to the extension's */
  FlmDigest identity;
  bool scored;
} FlmEarlierStudy;

/* The text of a declaration called NAME.  Its paths lead to the earlier study's inputs.  */
char *flm_declaration_extend (const FlmEarlierStudy *earlier, const char *name);
