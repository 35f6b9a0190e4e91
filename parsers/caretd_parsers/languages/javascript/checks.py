"""What a check may take for certain in JavaScript."""

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.checks import CheckRules

CHECKS = CheckRules(
    covers_new_code=True,
    has_whole_grammar=True,
    grammar_gaps=r"\b(?:abstract|accessor|declare|out|override|readonly|satisfies|using)\b\s*[=:?;,)]|\bimport\("
    r"|\bimport (?:defer|source)\b|\baccessor\b|\b(?:abstract|declare) override\b",
    global_names=words("""$ AbortController AbortSignal Animation Attr Audio Bun Cache Clipboard Comment Credential
        Crypto CustomEvent Deno Document EventSource EventTarget File FileReader FormData Headers Highlight History
        Image Intl JSX Keyboard Location Lock MessageChannel MessageEvent MessagePort NodeJS Notification Option
        Path2D Performance Plugin Position Range React ReadableStream Report Screen Selection Storage Temporal Text
        CloseEvent DragEvent ErrorEvent FocusEvent InputEvent KeyboardEvent MouseEvent PointerEvent TextDecoder
        TextEncoder Touch TransformStream URLSearchParams WebSocket Window Worker WritableStream _ __dirname __filename
        after afterAll afterEach alert assert atob before beforeAll beforeEach browser btoa cancelAnimationFrame chrome
        close confirm context crypto cy escape event focus global history jQuery jest length localStorage location name
        open origin parent print prompt queueMicrotask requestAnimationFrame screen scroll sessionStorage setImmediate
        status stop structuredClone suite top vi"""),
    plain_bases=words("Error Object"),
    plain_members=words("cause length message name prototype stack valueOf"),
    plain_decorators=frozenset(),
    open_file=r"@flow\b|@ts-nocheck|\bexport\s*=|\bdeclare\s+(?:global|module)\b|/\*\s*globals?\s|\beval\(|\bwith\s*\("
    r"|\(\s*(?:module\.)?exports\b|\bexports\[|\bexports\s*=\s*(?:\{[^}]*\.\.\.|[\w.]+\()",
    open_type=r"\bProxy\b|Object\.(?:assign|definePropert)|\[\w+: *(?:string|number)|\[\w+ in |\bthis\[|^\s*\.\.\.",
    expecting=r"\btypeof [\w.]+ [!=]==? ['\"](?:undefined|function)|\.toThrow|\.throws\(",
    silencing=r"@ts-(?:ignore|expect-error)|eslint-disable",
    export_word="export",
)
