/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Asking a run specification

    Code above this layer asks what an architecture can do, by its @dfn{traits}, and never which one
    it is.  It reads and compares settings through the table, and never by a list of its own.  */

#pragma once

#include "spec/settings.h"

typedef struct
{
  /* It has a seed, a start, a sampler, an optimizer and an inventory.  Any other model is counted
     from the text, in one update.  */
  bool is_network;
  bool reads_graph;
} FlmTraits;

FlmTraits flm_traits (const FlmRunSpec *spec);

bool flm_spec_has_ports (const FlmRunSpec *spec);
uint32_t flm_spec_last_update (const FlmRunSpec *spec);

/* The first update after UPDATE at which a checkpoint is due; UPDATE is not the last.  */
uint32_t flm_spec_next_checkpoint (const FlmRunSpec *spec, uint32_t update);

/* How many checkpoints are due up to UPDATE, at which one is.  */
uint32_t flm_spec_checkpoints (const FlmRunSpec *spec, uint32_t update);

/* Negative if the run has none.  */
FlmCount flm_spec_seed (const FlmRunSpec *spec);
FlmWindows flm_training_windows (const FlmTraining *training);

/** The whole table, with offsets into an @code{FlmRunSpec}.  */

typedef struct
{
  FlmSetting setting;
  uint32_t architectures; /* a bit for each to which it applies */
} FlmSettingRow;

/* Ends in a row without a key.  */
const FlmSettingRow *flm_settings (void);
bool flm_setting_applies (const FlmSettingRow *row, const FlmRunSpec *spec);

/* Whether ROW is a size of the architecture's own or, if that has none, one that it shares.  */
bool flm_setting_sizes (const FlmSettingRow *row, const FlmRunSpec *spec);

/* The value of a size must be a multiple of this.  */
uint32_t flm_setting_step (const FlmSetting *setting, const FlmRunSpec *spec);

/* Of a setting that is no list of names.  */
double flm_setting_number (const FlmSetting *setting, const FlmRunSpec *spec);

/* For a setting that is no list of names, and for one that is.  */
void flm_setting_set (const FlmSetting *setting, FlmRunSpec *spec, double value);
void flm_setting_set_names (const FlmSetting *setting, FlmRunSpec *spec, FlmNames names);

/* As a declaration would give it.  */
json_t *flm_setting_to_json (const FlmSetting *setting, const FlmRunSpec *spec);
char *flm_setting_to_text (const FlmSetting *setting, const FlmRunSpec *spec);

/* Gives each setting of ASPECTS its default.  */
void flm_spec_reset (FlmRunSpec *spec, uint32_t aspects);

/* The first setting of ASPECTS that applies to FIRST and in which SECOND differs; or NULL.  */
const FlmSetting *flm_spec_difference (const FlmRunSpec *first, const FlmRunSpec *second,
                                       uint32_t aspects);

/* In words, the first thing that the prepared inputs decide and in which the two differ; or NULL.  */
const char *flm_spec_prepared_difference (const FlmRunSpec *first, const FlmRunSpec *second);

/* The settings of ASPECTS that apply and whose keys begin with PREFIX, each under the last part of
   its key.  */
json_t *flm_spec_to_json (const FlmRunSpec *spec, const char *prefix, uint32_t aspects);

/* The default of every setting but the switches, nested as in a declaration.  */
json_t *flm_settings_defaults (void);
