/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The tiny study of tiny.yaml: runs full-s1, full-s2, fixed-s1 and fixed-s2, with
   checkpoints at updates 4, 8 and 10, and twelve test documents.  */

#pragma once

#include "run/schedule.h"
#include "support/support.h"

typedef enum
{
  FLM_TEST_PREPARED,
  FLM_TEST_TRAINED,
  FLM_TEST_FROZEN,
  FLM_TEST_SCORED
} FlmTestStage;

/* One run at a time, on one thread, in silence.  */
extern const FlmPoolOptions flm_test_pool;

/* Declares it in the scratch folder NAME and gives that folder.  A line of
   CHANGES, such as "seeds: [7]", takes the place of the one with its key; a key
   alone, such as "contrasts:", only removes that.  */
char *flm_test_study_declare (const char *name, const char *changes);

/* The same, taken to STAGE.  */
FlmStudy *flm_test_study (const char *name, const char *changes, FlmTestStage stage);

/* The JSON file NAME of STUDY, as it is stored.  */
json_t *flm_test_record (const FlmStudy *study, const char *name);

/* Copies FOLDER to the scratch folder NAME, in place of any earlier copy, and gives that.  */
char *flm_test_study_copy (const char *folder, const char *name);
