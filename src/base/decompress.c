/* SPDX-License-Identifier: GPL-3.0-or-later */

/** Four decoders behind one loop

    Each format's own library is called, since libarchive's filters check no gzip checksum, drop
    trailing bytes, and refuse the large windows of @samp{zstd --long}.  The libraries differ only in
    their spelling, which the table of codecs hides.  */

#include "base/decompress.h"

#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum
{
  MOST_LAYERS = 4, /* a file can be made that expands to itself */
  GZIP_WINDOW = 16 + MAX_WBITS
};

typedef union
{
  z_stream gzip;
  bz_stream bzip2;
  lzma_stream xz;
  ZSTD_DStream *zstd;
} State;

typedef enum
{
  STEP_MORE,
  STEP_END, /* of a member */
  STEP_CORRUPT,
  STEP_NO_MEMORY
} Step;

/* A step lowers both sizes by what it used.  */
typedef struct
{
  char *in, *out;
  size_t in_size, out_size;
} Window;

typedef struct
{
  const char *name;
  bool (*begins) (FlmBuffer *source);
  bool (*start) (State *state); /* false for want of memory */
  Step (*step) (State *state, Window *window);
  void (*stop) (State *state);
} Codec;

static bool
gzip_begins (FlmBuffer *source)
{
  return flm_buffer_shows (source, 0, "\x1f\x8b", 2);
}

static bool
gzip_start (State *state)
{
  return inflateInit2 (&state->gzip, GZIP_WINDOW) == Z_OK;
}

static Step
gzip_step (State *state, Window *window)
{
  z_stream *gzip = &state->gzip;
  gzip->next_in = (Bytef *)window->in, gzip->avail_in = (uInt)window->in_size;
  gzip->next_out = (Bytef *)window->out, gzip->avail_out = (uInt)window->out_size;
  const int status = inflate (gzip, Z_NO_FLUSH);
  window->in_size = gzip->avail_in, window->out_size = gzip->avail_out;
  return status == Z_OK || status == Z_BUF_ERROR ? STEP_MORE
         : status == Z_STREAM_END                ? STEP_END
         : status == Z_MEM_ERROR                 ? STEP_NO_MEMORY
                                                 : STEP_CORRUPT;
}

static void
gzip_stop (State *state)
{
  inflateEnd (&state->gzip);
}

/* Text may begin with "BZh", so the mark of the first block, or of the end, must follow.  */
static bool
bzip2_begins (FlmBuffer *source)
{
  return flm_buffer_shows (source, 0, "BZh", 3)
         && (flm_buffer_shows (source, 4, "1AY&SY", 6)
             || flm_buffer_shows (source, 4, "\x17rE8P\x90", 6));
}

static bool
bzip2_start (State *state)
{
  return BZ2_bzDecompressInit (&state->bzip2, 0, 0) == BZ_OK;
}

static Step
bzip2_step (State *state, Window *window)
{
  bz_stream *bzip2 = &state->bzip2;
  bzip2->next_in = window->in, bzip2->avail_in = (unsigned)window->in_size;
  bzip2->next_out = window->out, bzip2->avail_out = (unsigned)window->out_size;
  const int status = BZ2_bzDecompress (bzip2);
  window->in_size = bzip2->avail_in, window->out_size = bzip2->avail_out;
  return status == BZ_OK           ? STEP_MORE
         : status == BZ_STREAM_END ? STEP_END
         : status == BZ_MEM_ERROR  ? STEP_NO_MEMORY
                                   : STEP_CORRUPT;
}

static void
bzip2_stop (State *state)
{
  BZ2_bzDecompressEnd (&state->bzip2);
}

static bool
xz_begins (FlmBuffer *source)
{
  return flm_buffer_shows (source, 0, "\3757zXZ\0", 6);
}

static bool
xz_start (State *state)
{
  return lzma_stream_decoder (&state->xz, UINT64_MAX, 0) == LZMA_OK;
}

static Step
xz_step (State *state, Window *window)
{
  lzma_stream *xz = &state->xz;
  xz->next_in = (uint8_t *)window->in, xz->avail_in = window->in_size;
  xz->next_out = (uint8_t *)window->out, xz->avail_out = window->out_size;
  const lzma_ret status = lzma_code (xz, LZMA_RUN);
  window->in_size = xz->avail_in, window->out_size = xz->avail_out;
  return status == LZMA_OK || status == LZMA_BUF_ERROR ? STEP_MORE
         : status == LZMA_STREAM_END                   ? STEP_END
         : status == LZMA_MEM_ERROR                    ? STEP_NO_MEMORY
                                                       : STEP_CORRUPT;
}

static void
xz_stop (State *state)
{
  lzma_end (&state->xz);
}

/* The second kind of frame holds no data; pzstd begins with one.  */
static bool
zstd_begins (FlmBuffer *source)
{
  return flm_buffer_shows (source, 0, "(\xb5/\xfd", 4)
         || (flm_buffer_shows (source, 1, "*M\x18", 3) && (source->next[0] & 0xf0) == 0x50);
}

static bool
zstd_start (State *state)
{
  const int widest = ZSTD_dParam_getBounds (ZSTD_d_windowLogMax).upperBound;
  return (state->zstd = ZSTD_createDStream ())
         && !ZSTD_isError (ZSTD_DCtx_setParameter (state->zstd, ZSTD_d_windowLogMax, widest));
}

static Step
zstd_step (State *state, Window *window)
{
  ZSTD_inBuffer in = { window->in, window->in_size, 0 };
  ZSTD_outBuffer out = { window->out, window->out_size, 0 };
  const size_t status = ZSTD_decompressStream (state->zstd, &out, &in);
  window->in_size -= in.pos, window->out_size -= out.pos;
  if (!ZSTD_isError (status))
    return status == 0 ? STEP_END : STEP_MORE;
  return ZSTD_getErrorCode (status) == ZSTD_error_memory_allocation ? STEP_NO_MEMORY : STEP_CORRUPT;
}

static void
zstd_stop (State *state)
{
  ZSTD_freeDStream (state->zstd);
}

static const Codec codecs[] = {
  { "gzip", gzip_begins, gzip_start, gzip_step, gzip_stop },
  { "bzip2", bzip2_begins, bzip2_start, bzip2_step, bzip2_stop },
  { "xz", xz_begins, xz_start, xz_step, xz_stop },
  { "zstd", zstd_begins, zstd_start, zstd_step, zstd_stop },
};

typedef struct
{
  const Codec *codec;
  FlmBuffer *source;
  uint64_t offset; /* in the source */
  bool in_member;
  State state;
} Decoder;

static void
take (Decoder *decoder, size_t count)
{
  flm_buffer_take (decoder->source, count);
  decoder->offset += count;
}

/* A failure of the source explains whatever the decoder made of its last bytes.  */
static void
fail (FlmBuffer *buffer, Step step)
{
  const Decoder *decoder = buffer->state;
  if (decoder->source->failure && decoder->source->failure->code != FLM_ERROR_TRAILING)
    buffer->failure = g_error_copy (decoder->source->failure);
  else if (step == STEP_NO_MEMORY)
    g_set_error (&buffer->failure, FLM_ERROR, FLM_ERROR_MACHINE,
                 "out of memory for expanding its %s data", decoder->codec->name);
  else
    g_set_error (&buffer->failure, FLM_ERROR, FLM_ERROR_INPUT,
                 "truncated or damaged: the %s data %s", decoder->codec->name,
                 step == STEP_CORRUPT ? "is corrupt" : "ends early");
}

/* False at the end of the data.  Tapes and some archivers pad a file with zeros.  */
static bool
begin_member (FlmBuffer *buffer)
{
  Decoder *decoder = buffer->state;
  FlmBuffer *source = decoder->source;
  const uint64_t end = decoder->offset;
  while (flm_buffer_need (source, 1) && source->next[0] == '\0')
    take (decoder, 1);
  memset (&decoder->state, 0, sizeof decoder->state);
  if (decoder->codec->begins (source))
    {
      decoder->in_member = true;
      if (!decoder->codec->start (&decoder->state))
        fail (buffer, STEP_NO_MEMORY);
    }
  else if (source->failure)
    buffer->failure = g_error_copy (source->failure);
  else if (source->held > 0)
    g_set_error (&buffer->failure, FLM_ERROR, FLM_ERROR_TRAILING,
                 "truncated or damaged: the %s data ends after %ju bytes, but the file goes on",
                 decoder->codec->name, (uintmax_t)end);
  return decoder->in_member && !buffer->failure;
}

static size_t
expand (FlmBuffer *buffer, char *into, size_t room)
{
  Decoder *decoder = buffer->state;
  FlmBuffer *source = decoder->source;
  size_t done = 0;
  while (done < room && !buffer->failure && (decoder->in_member || begin_member (buffer)))
    {
      const bool has_input = flm_buffer_need (source, 1);
      char *const out = into + done;
      Window window = { (char *)source->next, out, source->held, room - done };
      const Step step = decoder->codec->step (&decoder->state, &window);
      const bool starved = !has_input && window.out_size == room - done;
      take (decoder, source->held - window.in_size);
      done = room - window.out_size;
      if (step == STEP_END)
        {
          decoder->codec->stop (&decoder->state);
          decoder->in_member = false;
        }
      else if (step != STEP_MORE || starved)
        fail (buffer, step);
    }
  return done;
}

static void
free_decoder (void *data)
{
  Decoder *decoder = data;
  if (decoder->in_member)
    decoder->codec->stop (&decoder->state);
  flm_buffer_free (decoder->source);
  g_free (decoder);
}

static const Codec *
find_codec (FlmBuffer *source)
{
  for (size_t i = 0; i < G_N_ELEMENTS (codecs); i++)
    if (codecs[i].begins (source))
      return &codecs[i];
  return NULL;
}

FlmBuffer *
flm_decompress (FlmBuffer *source)
{
  const Codec *codec;
  for (int layer = 0; layer < MOST_LAYERS && (codec = find_codec (source)); layer++)
    {
      const Decoder decoder = { .codec = codec, .source = source };
      source = flm_buffer_new (expand, g_memdup2 (&decoder, sizeof decoder), free_decoder);
    }
  return source;
}
