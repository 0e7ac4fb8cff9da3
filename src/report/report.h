/* SPDX-License-Identifier: GPL-3.0-or-later */

/** The report

    A report is made in three steps, each of which knows nothing of the next.
    The @dfn{facts} are all that is known of a study, as JSON.  The @dfn{outline}
    says what is to be told of such facts and in
    which words.  Composing the two gives the report: a flat list of blocks,
    which every renderer walks.  So no two formats can disagree.  */

#pragma once

#include "report/figure/figure.h"
#include "report/wording.h"

typedef enum
{
  FLM_BLOCK_SECTION,
  FLM_BLOCK_APPENDIX,
  FLM_BLOCK_HEADING, /* not numbered, and not in the contents */
  FLM_BLOCK_CONTENTS,
  FLM_BLOCK_OPINION,
  FLM_BLOCK_PARAGRAPH,
  FLM_BLOCK_ITEM, /* neighbouring items are one list */
  FLM_BLOCK_TABLE,
  FLM_BLOCK_FIGURE
} FlmBlockKind;

typedef struct
{
  GPtrArray *cells; /* of FlmProse */
  bool opens_group; /* a little space goes above it */
} FlmReportRow;

typedef struct
{
  GArray *numeric; /* of bool: for each column, whether it is set flush right */
  GArray *rows;    /* of FlmReportRow: the headings, then at least one more */
} FlmReportTable;

typedef struct
{
  FlmBlockKind kind;
  FlmProse *prose; /* the text or the caption */
  char *number;    /* of a section, appendix, table or figure: "3", "B" or "B2" */
  char *id;        /* of those: lower-case letters, digits and hyphens, from the outline alone */
  FlmReportTable *table;
  FlmFigure *figure;
} FlmBlock;

typedef struct
{
  json_t *facts;
  FlmProse *title, *subtitle;
  FlmProse *footer;         /* of each printed page */
  const char *label_prefix; /* of every LaTeX label, so that two studies can share a paper */
  GArray *blocks;           /* of FlmBlock */
} FlmReport;

FlmReport *flm_report_compose (json_t *outline, json_t *facts);
void flm_report_free (FlmReport *report);

/* The table or figure that SPAN cites; NULL if it is no link, or the report has none such.  */
const FlmBlock *flm_report_cited (const FlmReport *report, const FlmProseSpan *span);

/* The key that opens such a block in the outline, as in "paragraph".  */
const char *flm_block_kind_name (FlmBlockKind kind);

/* "Table" or "Figure".  */
const char *flm_block_noun (const FlmBlock *block);

/* Whether block INDEX is an item; false before the first block and after the last.  */
bool flm_report_has_item (const FlmReport *report, guint index);

/** A table or figure is composed from its entry in the outline and an array of
    rows of the facts.  It is @code{NULL} if it would show nothing.  */

FlmReportTable *flm_report_table_compose (json_t *entry, FlmScope scope, json_t *rows);
FlmFigure *flm_figure_compose (json_t *entry, FlmScope scope, json_t *rows);
void flm_report_table_free (FlmReportTable *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FlmReport, flm_report_free)
