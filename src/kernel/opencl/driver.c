/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Calling OpenCL 1.2

    The program's text is our sources, joined by @command{make}.  Drivers keep compiled programs in
    caches of their own.  */

#include "kernel/opencl/driver.h"

#ifdef HAVE_OPENCL

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "opencl-program.h"

const char flm_driver_absence[] = "a GPU needs its maker's OpenCL driver";

enum
{
  MOST_FOUND = 64, /* platforms, and devices of each */
  WIDEST_GROUP = 1024
};

struct FlmProgram
{
  FlmDeviceInfo device;
  cl_context context;
  cl_program program;
};

struct FlmHeap
{
  const FlmProgram *program;
  cl_command_queue queue;
  cl_mem buffer, staging;
  size_t staging_size, resident_group;
  cl_kernel kernels[FLM_LAUNCH_COUNT];
};

/* 0 if the device does not say.  */
static uint64_t
ask (cl_device_id device, cl_device_info question)
{
  uint64_t answer = 0;
  clGetDeviceInfo (device, question, sizeof answer, &answer, NULL);
  return answer;
}

static const char *
find_defect (cl_device_id device)
{
  const uint64_t single = ask (device, CL_DEVICE_SINGLE_FP_CONFIG);
  if (!ask (device, CL_DEVICE_AVAILABLE) || !ask (device, CL_DEVICE_COMPILER_AVAILABLE))
    return "it is not available, or has no compiler";
  if (!(single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT))
    return "it lacks exact division";
  if (!(single & CL_FP_DENORM))
    return "it lacks denormals";
  if (!ask (device, CL_DEVICE_DOUBLE_FP_CONFIG))
    return "it lacks doubles";
  if (ask (device, CL_DEVICE_ADDRESS_BITS) != 64 || sizeof (void *) != 8
      || !ask (device, CL_DEVICE_ENDIAN_LITTLE))
    return "it and this program must both be 64-bit and little-endian";
  if (ask (device, CL_DEVICE_MAX_WORK_GROUP_SIZE) < FLM_GROUP)
    return "its work-groups have fewer than 256 items";
  return NULL;
}

static FlmDeviceInfo
describe (cl_device_id device, guint index)
{
  FlmDeviceInfo info = { .is_cpu = ask (device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU,
                         .memory = ask (device, CL_DEVICE_GLOBAL_MEM_SIZE),
                         .largest_buffer = ask (device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                         .defect = find_defect (device),
                         .id = device };
  char name[1024] = "";
  clGetDeviceInfo (device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
  for (char *letter = name; *letter; letter++)
    *letter = g_ascii_isprint (*letter) ? *letter : '?';
  g_snprintf (info.name, sizeof info.name, "opencl:%u (%.128s)", index, g_strstrip (name));
  return info;
}

GArray *
flm_driver_devices (void)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (FlmDeviceInfo));
  cl_platform_id platforms[MOST_FOUND];
  cl_device_id devices[MOST_FOUND];
  cl_uint platform_count = 0, count = 0;
  if (clGetPlatformIDs (MOST_FOUND, platforms, &platform_count) != CL_SUCCESS)
    return found;
  for (cl_uint i = 0; i < MIN (platform_count, MOST_FOUND); i++)
    if (clGetDeviceIDs (platforms[i], CL_DEVICE_TYPE_ALL, MOST_FOUND, devices, &count)
        == CL_SUCCESS)
      for (cl_uint j = 0; j < MIN (count, MOST_FOUND); j++)
        {
          const FlmDeviceInfo info = describe (devices[j], found->len);
          g_array_append_val (found, info);
        }
  return found;
}

static bool
check (cl_int status, const FlmProgram *program, const char *action, GError **error)
{
  const bool full = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
  return status == CL_SUCCESS
         || flm_fail (error, FLM_ERROR_MACHINE, "%s: cannot %s: %sOpenCL error %d",
                      program->device.name, action, full ? "out of memory, " : "", status);
}

static bool
compile (FlmProgram *program, GError **error)
{
  cl_device_id device = program->device.id;
  cl_int status = CL_SUCCESS;
  program->context = clCreateContext (NULL, 1, &device, NULL, NULL, &status);
  if (status == CL_SUCCESS)
    program->program = clCreateProgramWithSource (program->context, G_N_ELEMENTS (program_lines),
                                                  program_lines, NULL, &status);
  if (status == CL_SUCCESS)
    status = clBuildProgram (program->program, 1, &device,
                             "-cl-std=CL1.2 -cl-fp32-correctly-rounded-divide-sqrt -w", NULL, NULL);
  size_t size = 0;
  if (status != CL_BUILD_PROGRAM_FAILURE)
    return check (status, program, "start", error);
  clGetProgramBuildInfo (program->program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  g_autofree char *log = g_malloc0 (size + 1);
  clGetProgramBuildInfo (program->program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  return flm_fail (error, FLM_ERROR_MACHINE, "%s: cannot compile the kernels: %.600s",
                   program->device.name, g_strdelimit (g_strstrip (log), "\n", ' '));
}

FlmProgram *
flm_program_build (const FlmDeviceInfo *device, GError **error)
{
  FlmProgram *program = g_new0 (FlmProgram, 1);
  program->device = *device;
  if (!compile (program, error))
    g_clear_pointer (&program, flm_program_free);
  return program;
}

void
flm_program_free (FlmProgram *program)
{
  g_clear_pointer (&program->program, clReleaseProgram);
  g_clear_pointer (&program->context, clReleaseContext);
  g_free (program);
}

/** Some drivers allocate a buffer only when it is first used, so a new heap is written to.  */

static cl_int
open_heap (FlmHeap *heap, size_t bytes)
{
#define NAME(name, type) #name "_kernel",
  static const char *const names[] = { FLM_LAUNCHES (NAME) };
  const FlmProgram *program = heap->program;
  cl_int status = CL_SUCCESS;
  heap->queue = clCreateCommandQueue (program->context, program->device.id, 0, &status);
  for (size_t i = 0; status == CL_SUCCESS && i < FLM_LAUNCH_COUNT; i++)
    heap->kernels[i] = clCreateKernel (program->program, names[i], &status);
  if (status == CL_SUCCESS)
    status = clGetKernelWorkGroupInfo (heap->kernels[FLM_LAUNCH_recur_resident], program->device.id,
                                       CL_KERNEL_WORK_GROUP_SIZE, sizeof heap->resident_group,
                                       &heap->resident_group, NULL);
  heap->resident_group = MIN (heap->resident_group, WIDEST_GROUP);
  if (status == CL_SUCCESS)
    heap->buffer = clCreateBuffer (program->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
  return status
             ?: clEnqueueWriteBuffer (heap->queue, heap->buffer, CL_TRUE, 0, sizeof bytes, &bytes,
                                      0, NULL, NULL);
}

FlmHeap *
flm_heap_new (const FlmProgram *program, size_t bytes, GError **error)
{
  FlmHeap *heap = g_new0 (FlmHeap, 1);
  heap->program = program;
  if (!check (open_heap (heap, bytes), program, "allocate its memory", error))
    g_clear_pointer (&heap, flm_heap_free);
  return heap;
}

void
flm_heap_free (FlmHeap *heap)
{
  for (size_t i = 0; i < FLM_LAUNCH_COUNT; i++)
    g_clear_pointer (&heap->kernels[i], clReleaseKernel);
  g_clear_pointer (&heap->staging, clReleaseMemObject);
  g_clear_pointer (&heap->buffer, clReleaseMemObject);
  g_clear_pointer (&heap->queue, clReleaseCommandQueue);
  g_free (heap);
}

static cl_int
stage (FlmHeap *heap, const FlmRound *round)
{
  cl_int status = CL_SUCCESS;
  if (round->staged->len > heap->staging_size)
    {
      g_clear_pointer (&heap->staging, clReleaseMemObject);
      heap->staging_size = round->staged->len + round->staged->len / 2;
      heap->staging = clCreateBuffer (heap->program->context, CL_MEM_READ_WRITE, heap->staging_size,
                                      NULL, &status);
    }
  if (status != CL_SUCCESS || round->downloads == 0)
    return status;
  return clEnqueueWriteBuffer (heap->queue, heap->staging, CL_FALSE, 0, round->downloads,
                               round->staged->data, 0, NULL, NULL);
}

static cl_int
enqueue (const FlmHeap *heap, const FlmOperation *operation)
{
  if (operation->id == FLM_OPERATION_WRITE)
    return clEnqueueWriteBuffer (heap->queue, heap->buffer, CL_FALSE, operation->offset,
                                 operation->size, operation->host, 0, NULL, NULL);
  if (operation->id == FLM_OPERATION_READ)
    return clEnqueueReadBuffer (heap->queue, heap->buffer, CL_FALSE, operation->offset,
                                operation->size, operation->host, 0, NULL, NULL);
  cl_kernel kernel = heap->kernels[operation->id];
  const size_t group
      = operation->id == FLM_LAUNCH_recur_resident ? heap->resident_group : FLM_GROUP;
  const size_t items = operation->size * group;
  const cl_ulong table = operation->offset;
  return clSetKernelArg (kernel, 0, sizeof (cl_mem), &heap->buffer)
             ?: clSetKernelArg (kernel, 1, sizeof (cl_mem), &heap->staging)
             ?: clSetKernelArg (kernel, 2, sizeof table, &table)
             ?: clSetKernelArg (kernel, 3, sizeof operation->entries, &operation->entries)
             ?: clEnqueueNDRangeKernel (heap->queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL);
}

/** The queue is drained even after a failure, since operations in it point into the host's memory.
    A driver need not report a failed kernel from @code{clFinish}, so a last marker is asked too.  */

bool
flm_heap_run (FlmHeap *heap, const FlmRound *round, GError **error)
{
  cl_int status = stage (heap, round), outcome = CL_COMPLETE;
  for (guint i = 0; status == CL_SUCCESS && i < round->operations->len; i++)
    status = enqueue (heap, &g_array_index (round->operations, FlmOperation, i));
  if (status == CL_SUCCESS && round->staged->len > round->downloads)
    status = clEnqueueReadBuffer (heap->queue, heap->staging, CL_FALSE, round->downloads,
                                  round->staged->len - round->downloads,
                                  round->staged->data + round->downloads, 0, NULL, NULL);
  cl_event marker = NULL;
  status = status ?: clEnqueueMarkerWithWaitList (heap->queue, 0, NULL, &marker);
  const cl_int drained = clFinish (heap->queue);
  status = status ?: drained ?: clGetEventInfo (marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof outcome, &outcome, NULL);
  g_clear_pointer (&marker, clReleaseEvent);
  return check (status ?: MIN (outcome, CL_COMPLETE), heap->program, "go on", error);
}

#else /* Without devices, none of the rest can be reached.  */

const char flm_driver_absence[] = "this program was built with --without-opencl";

GArray *
flm_driver_devices (void)
{
  return g_array_new (FALSE, FALSE, sizeof (FlmDeviceInfo));
}

FlmProgram *
flm_program_build (G_GNUC_UNUSED const FlmDeviceInfo *device, G_GNUC_UNUSED GError **error)
{
  g_return_val_if_reached (NULL);
}

void
flm_program_free (G_GNUC_UNUSED FlmProgram *program)
{
}

FlmHeap *
flm_heap_new (G_GNUC_UNUSED const FlmProgram *program, G_GNUC_UNUSED size_t bytes,
              G_GNUC_UNUSED GError **error)
{
  g_return_val_if_reached (NULL);
}

void
flm_heap_free (G_GNUC_UNUSED FlmHeap *heap)
{
}

bool
flm_heap_run (G_GNUC_UNUSED FlmHeap *heap, G_GNUC_UNUSED const FlmRound *round,
              G_GNUC_UNUSED GError **error)
{
  g_return_val_if_reached (false);
}

#endif
