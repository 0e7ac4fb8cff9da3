/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The place in a file

    The readers of all formats move through a file with one of these, and clean and check its text
    alike.  */

#pragma once

#include "corpus/source.h"

typedef struct
{
  FlmTextDraft *draft;
  FlmSourceFacts *facts; /* counts what is removed */
  const char *name;
  FlmText rest; /* not yet read */
  size_t line;  /* the number of the one in which that begins */
} FlmCutter;

/* With its line feed.  */
FlmText flm_cutter_take_line (FlmCutter *cutter);
void flm_cutter_skip (FlmCutter *cutter, size_t size);

/* The SIZE bytes at BYTES without a byte-order mark, and without carriage returns before line
   feeds.  */
FlmText flm_cutter_clean (const FlmCutter *cutter, char *bytes, size_t size);

/* Sets the error "NAME:LINE: MESSAGE".  */
bool flm_cutter_refuse (const FlmCutter *cutter, GError **error, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* Fails unless the rest is UTF-8.  */
bool flm_cutter_check_encoding (FlmCutter cutter, GError **error);

/* In json-text.c: a document for the member FIELD of each object.  */
bool flm_cut_records (FlmCutter *cutter, const char *field, GError **error);

/* Whether LINE is one JSON object and nothing else.  */
bool flm_is_record (FlmText line);

/* Whether TEXT begins with an object that has FIELD, or with an array of which that is the
   first.  */
bool flm_begins_with_field (FlmText text, const char *field);

/* In misread.c.  The first fails for the bytes of a table or a PDF; the second for plain text that
   has a structure which LAYOUT would ignore.  */
bool flm_check_not_binary (const FlmCutter *cutter, GError **error);
bool flm_check_layout (FlmCutter cutter, const FlmTextLayout *layout, GError **error);

/* Fails if PATH is named as a workbook, which would pass for an archive.  */
bool flm_check_not_workbook (const char *path, GError **error);
