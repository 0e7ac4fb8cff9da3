# SPDX-License-Identifier: GPL-3.0-or-later

libflm_a_SOURCES += \
  src/base/error.h src/base/error.c \
  src/base/temporary.h src/base/temporary.c \
  src/base/draft.h src/base/draft.c \
  src/base/file.h src/base/file.c \
  src/base/output.h src/base/output.c \
  src/base/path.h src/base/path.c \
  src/base/digest.h src/base/digest.c \
  src/base/quote.h src/base/quote.c \
  src/base/stream.h src/base/stream.c \
  src/base/buffer.h src/base/buffer.c \
  src/base/decompress.h src/base/decompress.c \
  src/base/archive.h src/base/archive.c \
  src/base/json.h src/base/json.c src/base/json-write.c \
  src/base/json-compare.h src/base/json-compare.c \
  src/base/arena.h src/base/arena.c \
  src/base/record.h src/base/record.c \
  src/base/yaml.h \
  src/base/yaml-tree.c \
  src/base/yaml-values.c \
  src/base/elementary.h src/base/elementary.c \
  src/base/tensors.h src/base/tensors.c \
  src/base/safetensors.h src/base/safetensors.c \
  src/base/libraries.h src/base/libraries.c \
  src/base/machine.h src/base/machine.c \
  src/base/lock.h src/base/lock.c \
  src/base/stop.h src/base/stop.c \
  src/base/progress.h src/base/progress.c \
  src/base/pool.h src/base/pool.c \
  src/base/download.h src/base/download.c \
  src/base/transfer.h src/base/transfer.c
