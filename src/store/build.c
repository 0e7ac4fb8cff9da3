/* SPDX-License-Identifier: GPL-3.0-or-later */

/** What the build was made from

    @file{build-aux/build-info} writes @file{build-info.h} on every run of
    @command{make}.  The versions of libraries are those that are loaded now.  */

#include "store/build.h"

#include "build-info.h"

#include <archive.h>
#include <gcrypt.h>
#include <gsl/gsl_version.h>
#include <yaml.h>

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

json_t *
flm_build_describe (void)
{
  const char *commit = FLM_BUILD_COMMIT;
  g_autofree char *glib
      = g_strdup_printf ("%u.%u.%u", glib_major_version, glib_minor_version, glib_micro_version);
  const int archive_number = archive_version_number ();
  g_autofree char *archive = g_strdup_printf ("%d.%d.%d", archive_number / 1000000,
                                              archive_number / 1000 % 1000, archive_number % 1000);
  g_autoptr (json_t) libraries = json_pack (
      "{s:s, s:s, s:s, s:s, s:s, s:s, s:s}", "gsl", gsl_version, "cblas", FLM_CBLAS_NAME,
      "libgcrypt", gcry_check_version (NULL), "libyaml", yaml_get_version_string (), "glib", glib,
      "jansson", jansson_version_str (), "libarchive", archive);
  const FlmBuild build = { PACKAGE_VERSION,
                           *commit ? commit : NULL,
                           *commit ? json_boolean (FLM_BUILD_DIRTY) : json_null (),
                           { FLM_BUILD_SOURCES_SHA256 },
                           COMPILER,
                           libraries };
  return flm_record_to_json (FLM_SCHEMA (FlmBuild), &build);
}

json_t *
flm_build_sources (void)
{
  static const struct
  {
    const char *name, *digest;
  } sources[] = { FLM_BUILD_SOURCES };
  json_t *digests = json_object ();
  for (size_t i = 0; i < G_N_ELEMENTS (sources); i++)
    json_object_set_new (digests, sources[i].name, json_string (sources[i].digest));
  return digests;
}
