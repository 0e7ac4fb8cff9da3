/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Which devices are taken, and what happens when one fails.  This program stands between FLM and
   the OpenCL library, and makes the first real device look like one or two GPUs with some fault.  */

#include "model/offload.h"
#include "model/trainer.h"
#include "run/train.h"
#include "store/ledger.h"
#include "support/models.h"
#include "support/study.h"
#include "support/support.h"

#ifdef HAVE_OPENCL

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#define REAL(function) ((__typeof__ (function) *)dlsym (RTLD_NEXT, #function))

enum
{
  MEBIBYTE = 1 << 20,
  TEST_HEAP = 33 * MEBIBYTE /* just above what the known digest takes */
};

typedef struct
{
  cl_uint devices;
  cl_device_info hidden; /* a question, whose answer loses the bits of MASK */
  uint64_t mask;
  uint64_t memory;
  size_t largest_granted;
  bool wrong, slow, quick;
  uint32_t launches, lost_at; /* the launch that fails, and all after it; 0 for none */
  bool past_test;             /* a heap larger than the digest's has been asked for */
} Pretence;

static Pretence pretence;

cl_int
clGetDeviceIDs (cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                cl_device_id *devices, cl_uint *num_devices)
{
  cl_platform_id first = NULL;
  clGetPlatformIDs (1, &first, NULL);
  if (platform != first || pretence.devices == 0)
    return CL_DEVICE_NOT_FOUND;
  const cl_int status
      = REAL (clGetDeviceIDs) (platform, device_type, num_entries, devices, num_devices);
  devices[1] = devices[0];
  *num_devices = pretence.devices;
  return status;
}

cl_int
clGetDeviceInfo (cl_device_id device, cl_device_info param_name, size_t param_value_size,
                 void *param_value, size_t *param_value_size_ret)
{
  const cl_int status = REAL (clGetDeviceInfo) (device, param_name, param_value_size, param_value,
                                                param_value_size_ret);
  uint64_t *answer = param_value;
  if (param_name == CL_DEVICE_TYPE)
    *answer = CL_DEVICE_TYPE_GPU;
  if (param_name == CL_DEVICE_GLOBAL_MEM_SIZE && pretence.memory)
    *answer = pretence.memory;
  if (param_name == pretence.hidden)
    *answer &= ~pretence.mask;
  return status;
}

cl_mem
clCreateBuffer (cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                cl_int *errcode_ret)
{
  pretence.past_test |= size > TEST_HEAP;
  if (!pretence.largest_granted || size <= pretence.largest_granted)
    return REAL (clCreateBuffer) (context, flags, size, host_ptr, errcode_ret);
  *errcode_ret = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return NULL;
}

/* A quick device does no work once it has passed the test.  */
cl_int
clEnqueueNDRangeKernel (cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                        const size_t *global_work_offset, const size_t *global_work_size,
                        const size_t *local_work_size, cl_uint num_events_in_wait_list,
                        const cl_event *event_wait_list, cl_event *event)
{
  if (++pretence.launches >= pretence.lost_at && pretence.lost_at > 0)
    return CL_OUT_OF_RESOURCES;
  if (pretence.quick && pretence.past_test)
    return CL_SUCCESS;
  return REAL (clEnqueueNDRangeKernel) (command_queue, kernel, work_dim, global_work_offset,
                                        global_work_size, local_work_size, num_events_in_wait_list,
                                        event_wait_list, event);
}

cl_int
clEnqueueReadBuffer (cl_command_queue command_queue, cl_mem buffer,
                     G_GNUC_UNUSED cl_bool blocking_read, size_t offset, size_t size, void *ptr,
                     cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                     cl_event *event)
{
  const cl_int status
      = REAL (clEnqueueReadBuffer) (command_queue, buffer, CL_TRUE, offset, size, ptr,
                                    num_events_in_wait_list, event_wait_list, event);
  if (pretence.quick && pretence.past_test)
    memset (ptr, 0, size);
  if (pretence.slow)
    g_usleep (150000);
  *(char *)ptr ^= pretence.wrong;
  return status;
}

typedef struct
{
  FlmOffload offload;
  FlmPoolOptions pool;
  FlmRunSpec spec;
  FlmGraph *graph;
  char *said;
  GError *error;
} Attempt;

static void
attempt_clear (Attempt *attempt)
{
  flm_offload_clear (&attempt->offload);
  flm_graph_free (attempt->graph);
  free (attempt->said);
  g_assert_no_error (attempt->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Attempt, attempt_clear)

/* Offers RUNS runs with that VOCABULARY, each of WORK.  */
static Attempt
attempt (const char *device, size_t runs, uint32_t vocabulary, double work, Pretence wanted)
{
  pretence = wanted;
  Attempt made = { .pool = { .device = device, .cores = 1 },
                   .spec = { .model = flm_test_spec ("full"),
                             .training = flm_test_training (16, vocabulary < 100 ? 2 : 40, 0) },
                   .graph = flm_test_graph (20, 50, 4) };
  made.spec.model.vocabulary = vocabulary;
  size_t size = 0;
  char *said = NULL;
  FILE *stream = open_memstream (&said, &size);
  made.pool.progress = flm_progress_new (stream);
  for (size_t i = 0; i < runs; i++)
    flm_offload_offer (&made.offload, &(FlmJob){ .work = work }, &made.spec, made.graph);
  const bool started = flm_offload_start (&made.offload, &made.pool, &made.error);
  g_assert_true (started == !made.error);
  g_clear_pointer (&made.pool.progress, flm_progress_free);
  fclose (stream);
  made.said = said;
  return made;
}

static void
assert_said (const Attempt *made, guint queues, const char *pattern)
{
  if (!g_pattern_match_simple (pattern, made->said))
    g_error ("it said '%s', not '%s'", made->said, pattern);
  g_assert_cmpuint (made->pool.queues ? made->pool.queues->len : 0, ==, queues);
}

/* Holds model/offload.h 2.  */
static void
test_defects (void)
{
  static const struct
  {
    Pretence pretence;
    const char *lacking;
  } cases[] = {
    { { 1, CL_DEVICE_SINGLE_FP_CONFIG, .mask = CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT },
      "exact division" },
    { { 1, CL_DEVICE_SINGLE_FP_CONFIG, .mask = CL_FP_DENORM }, "denormals" },
    { { 1, CL_DEVICE_DOUBLE_FP_CONFIG, .mask = UINT64_MAX }, "doubles" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *lines = g_strdup_printf (
          "passing over opencl:0 (*): it lacks %s\nusing the CPU\n", cases[i].lacking);
      g_auto (Attempt) automatic = attempt ("auto", 1, 40, 1e15, cases[i].pretence);
      assert_said (&automatic, 0, lines);
      g_auto (Attempt) named = attempt ("opencl", 1, 40, 1, cases[i].pretence);
      flm_test_refused (&named.error, cases[i].lacking);
    }
}

/* Holds model/offload.h 1.  */
static void
test_wrong_bits (void)
{
  g_auto (Attempt) made = attempt ("opencl:0", 1, 40, 1, (Pretence){ 1, .wrong = true });
  flm_test_refused (&made.error, "it does not repeat the CPU's bits");
  assert_said (&made, 0, "");
}

static void
test_absent (void)
{
  g_auto (Attempt) automatic = attempt ("auto", 1, 40, 1e15, (Pretence){ 0 });
  assert_said (&automatic, 0, "using the CPU; there is no GPU\n");
  g_auto (Attempt) brief = attempt ("auto", 1, 40, 1e9, (Pretence){ .devices = 1 });
  assert_said (&brief, 0, "");
  g_auto (Attempt) named = attempt ("opencl:1", 1, 40, 1, (Pretence){ .devices = 1 });
  flm_test_refused (&named.error, "there is no OpenCL device of that number");
}

/* The device is made some hundred times slower than the CPU, or quicker.  */
static void
test_speed (void)
{
  g_auto (Attempt) slow = attempt ("auto", 1, 40, 1e15, (Pretence){ 1, .slow = true });
  assert_said (
      &slow, 0,
      "passing over opencl:0 (*): it takes * updates a second, and the CPU *\nusing the CPU\n");
  g_auto (Attempt) quick = attempt ("auto", 1, 30000, 1e15, (Pretence){ 1, .quick = true });
  assert_said (&quick, 1,
               "using opencl:0 (*), 1 run at a time: about * where the CPU would take *\n");
}

/* The launches that it takes to choose.  Even the untimed choice has the known digest's.  */
static uint32_t
launches_to_choose (const char *device, uint32_t vocabulary)
{
  g_auto (Attempt) made = attempt (device, 1, vocabulary, 1e15, (Pretence){ .devices = 1 });
  return pretence.launches;
}

static void
test_timed_once (void)
{
  const uint32_t untimed = launches_to_choose ("opencl", 41);
  g_assert_cmpuint (launches_to_choose ("auto", 41), >, untimed);
  g_assert_cmpuint (launches_to_choose ("auto", 41), ==, untimed);
  g_assert_cmpuint (launches_to_choose ("auto", 42), >, untimed);
}

static void
test_memory (void)
{
  g_auto (Attempt) two = attempt ("opencl", 5, 40, 1, (Pretence){ .devices = 2 });
  assert_said (&two, 5,
               "using opencl:0 (*), 3 runs at a time\nusing opencl:1 (*), 2 runs at a time\n");

  g_auto (Attempt) sized = attempt ("cpu", 1, 4096, 1, (Pretence){ 0 });
  const uint64_t bytes = sized.offload.most.device_memory;
  g_auto (Attempt) small = attempt ("opencl", 8, 4096, 1, (Pretence){ 1, .memory = 4 * bytes });
  assert_said (&small, 3, "*3 runs at a time\n");
  g_auto (Attempt) used
      = attempt ("opencl", 8, 4096, 1, (Pretence){ 1, .largest_granted = 3 * bytes });
  assert_said (&used, 4, "*4 runs at a time\n");
  g_auto (Attempt) tiny = attempt ("opencl", 8, 30000, 1, (Pretence){ 1, .memory = 2 * bytes });
  flm_test_refused (&tiny.error, "a run needs");
}

/* It must not look like a run that diverged.  */
static void
test_lost (void)
{
  g_auto (Attempt) made = attempt ("opencl", 1, 40, 1, (Pretence){ .devices = 1 });
  g_autoptr (FlmModel) model = flm_test_model (&made.spec.model, made.graph, FLM_ARITHMETIC_EXACT);
  flm_model_attach (model, made.pool.queues->pdata[0]);
  g_autoptr (FlmTrainer) trainer = flm_trainer_new (model, &made.spec.training, 1);
  g_autofree uint32_t *windows = flm_test_tokens (48, 40, 1);
  FlmUpdate update;
  g_assert_true (flm_trainer_update (trainer, windows, &update, NULL));
  pretence.lost_at = 1;
  g_assert_false (flm_trainer_update (trainer, windows, &update, &made.error));
  g_assert_true (flm_error_is_machine (made.error));
  flm_test_refused (&made.error, "cannot go on: OpenCL error -5");
  pretence.lost_at = 0;
  g_assert_false (flm_trainer_fetch (trainer, NULL));
}

static FlmLedger *
only_ledger (const FlmStudy *study)
{
  return flm_ledger_read (study, &study->declaration->runs[0], NULL);
}

/* The device is lost in the last validation, and in the updates before it.  */
static void
test_lost_in_a_study (void)
{
  static const char one_run[] = "seeds: [1]\nconditions: {full: {}}\ncontrasts:\nbootstrap:";
  const FlmPoolOptions on_device = { .device = "opencl" };
  g_autoptr (FlmStudy) whole = flm_test_study ("whole", one_run, FLM_TEST_PREPARED);
  pretence = (Pretence){ .devices = 1 };
  g_assert_true (flm_study_train (whole, NULL, &on_device, NULL));
  g_autoptr (FlmLedger) wanted = only_ledger (whole);
  const uint32_t launches = pretence.launches;
  for (uint32_t before_the_end = 3; before_the_end < 100; before_the_end += 60)
    {
      g_autofree char *name = g_strdup_printf ("lost-%u", before_the_end);
      g_autoptr (FlmStudy) study = flm_test_study (name, one_run, FLM_TEST_PREPARED);
      g_autoptr (GError) error = NULL;
      pretence = (Pretence){ 1, .lost_at = launches - before_the_end };
      g_assert_false (flm_study_train (study, NULL, &on_device, &error));
      flm_test_refused (&error, "nothing committed is lost");
      g_autoptr (FlmLedger) stopped = only_ledger (study);
      g_assert_false (flm_ledger_is_complete (stopped));
      g_assert_cmpuint (stopped->last.update, ==, 8);

      g_assert_true (flm_study_train (study, NULL, &flm_test_pool, NULL));
      g_autoptr (FlmLedger) found = only_ledger (study);
      g_assert_cmpuint (found->last.best.update, ==, 10);
      g_assert_cmpstr (flm_ledger_best (found)->digests[FLM_RUN_CHECKPOINT].hex, ==,
                       flm_ledger_best (wanted)->digests[FLM_RUN_CHECKPOINT].hex);
    }
}

static void
add_tests (void)
{
  cl_uint platforms = 0;
  if (clGetPlatformIDs (0, NULL, &platforms) != CL_SUCCESS || platforms == 0)
    return;
  g_test_add_func ("/offload/defects", test_defects);
  g_test_add_func ("/offload/wrong-bits", test_wrong_bits);
  g_test_add_func ("/offload/absent", test_absent);
  g_test_add_func ("/offload/speed", test_speed);
  g_test_add_func ("/offload/timed-once", test_timed_once);
  g_test_add_func ("/offload/memory", test_memory);
  g_test_add_func ("/offload/lost", test_lost);
  g_test_add_func ("/offload/lost-in-a-study", test_lost_in_a_study);
}

#endif

static void
test_choices (void)
{
  static const char *const wrong[] = { "", "gpu", "opencl:", "opencl:-1", "opencl:1x", "OpenCL" };
  g_autoptr (GError) error = NULL;
  for (size_t i = 0; i < G_N_ELEMENTS (wrong); i++)
    {
      g_assert_false (flm_device_choice_check (wrong[i], &error));
      flm_test_refused (&error, "--device takes auto, cpu, opencl or opencl:N");
    }
}

int
main (int count, char **arguments)
{
  flm_test_start (&count, &arguments);
  g_test_add_func ("/offload/choices", test_choices);
#ifdef HAVE_OPENCL
  add_tests ();
#endif
  return g_test_run ();
}
