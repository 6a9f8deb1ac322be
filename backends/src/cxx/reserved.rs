//! The names that C++ code may not declare.

use std::sync::LazyLock;

use passmill_framework::emit::{has_word, words};
use rustc_hash::FxHashSet;

/// Keywords, and the names in the header itself.
pub const WORDS: &str = "
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class
    compl concept const consteval constexpr constinit const_cast continue co_await co_return co_yield decltype
    default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline
    int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register
    reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template
    this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile
    wchar_t while xor xor_eq
    std AnyCursor ArrayOf Callback NoArguments SetOf TraceDriver swap_state_with NDEBUG";

const MACRO_PREFIXES: &str = "ADJ_ ATOMIC_ CLOCK_ CLOCKS_ CLONE_ CPU_ EADDR EBAD ECONN EHOST EKEY EL2 EL3 ELIB ENET ENO \
    EPROTO EXIT_ FD_ FP_ HUGE_ LC_ M_ MOD_ PTHREAD_ RENAME_ SCHED_ SEEK_ STA_ TIME_ TIMER_";
const MACRO_SUFFIXES: &str = "_C _ENDIAN _MAX _MIN _WIDTH";

/// What the headers of ISO C and C++, and the commonest of POSIX, define with the GNU libraries.
static MACROS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| words(include_str!("macros.txt")).collect());

/// Whether a header that a client may include defines the name as a macro.
pub fn is_macro(name: &str) -> bool {
    MACROS.contains(name) || name.starts_with("SYS_") && !name.ends_with('_') || is_in_a_family(name)
}

/// Whether such a header declares the name outside any namespace, where the class is.
pub fn is_global(name: &str) -> bool {
    has_word(&[include_str!("globals.txt")], name)
}

/// Such as `INT32_MAX` and `SEEK_SET`.
fn is_in_a_family(name: &str) -> bool {
    !name.contains(char::is_lowercase)
        && !name.ends_with('_')
        && (MACRO_PREFIXES.split(' ').any(|prefix| name.starts_with(prefix))
            || MACRO_SUFFIXES.split(' ').any(|suffix| name.ends_with(suffix)))
}
