"""Writes src/text/confusables.json from the Unicode confusables (UTS #39) that an ICU library was built with.

    micromamba create -p /tmp/icu -c conda-forge icu
    python3 scripts/confusables.py /tmp/icu/lib/libicui18n.so.78
"""

import ctypes
import json
import pathlib
import sys

library = sys.argv[1]
major = library.split(".so.")[1].split(".")[0]
icu = ctypes.CDLL(library)
open_checker = getattr(icu, f"uspoof_open_{major}")
open_checker.restype = ctypes.c_void_p
get_skeleton = getattr(icu, f"uspoof_getSkeletonUTF8_{major}")
status = ctypes.c_int(0)
checker = ctypes.c_void_p(open_checker(ctypes.byref(status)))
buffer = ctypes.create_string_buffer(256)

table = {}
# Hangul syllables only come apart into their letters, and surrogates are no characters.
for code in [*range(0x20, 0xAC00), *range(0xE000, 0x110000)]:
    text = chr(code).encode()
    size = get_skeleton(checker, 0, text, len(text), buffer, len(buffer), ctypes.byref(status))
    if status.value > 0:
        sys.exit(f"ICU failed at U+{code:04X} with status {status.value}")
    if size > 0 and buffer.raw[:size] != text:
        table[chr(code)] = buffer.raw[:size].decode()

path = pathlib.Path(__file__).parent.parent / "src/text/confusables.json"
path.write_text(json.dumps(table, separators=(",", ":")) + "\n")
