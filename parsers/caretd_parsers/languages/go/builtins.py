"""What Go has without an import, and what its collections give."""

from caretd_parsers.grammar.builtins import Builtins, giving, words
from caretd_parsers.model.expressions import FUNCTION

BUILTINS = Builtins(
    names=words("""any append bool byte cap clear close comparable complex complex64 complex128 copy delete error
        float32 float64 imag int int8 int16 int32 int64 len make max min new panic print println real recover rune
        string uint uint8 uint16 uint32 uint64 uintptr"""),
    open_types=words("any"),
    functions=giving(
        same="append maps.Clone max min slices.Clone", element="slices.Max slices.MaxFunc slices.Min slices.MinFunc"
    ),
    sequences=words(f"Seq Seq2 {FUNCTION}"),
    numbers=(words("int"), words("float64")),
    strings=words("string"),
    booleans=words("bool"),
    loop_keys_first=True,
)
