// The headers of the standard library, by the names for which each is included.
//: int64_t uint8_t INT32_MIN INT64_MIN INT64_MAX
#include <cstdint>
//: ptrdiff_t
#include <cstddef>
//: scanf fwrite printf
#include <cstdio>
//: memcpy
#include <cstring>
//: hash
#include <functional>
//: initializer_list
#include <initializer_list>
//: input_iterator_tag
#include <iterator>
//: numeric_limits
#include <limits>
//: unique_ptr addressof
#include <memory>
//: optional nullopt
#include <optional>
//: random_device
#include <random>
//: invalid_argument logic_error
#include <stdexcept>
//: string
#include <string>
//: string_view
#include <string_view>
//: conditional_t decay_t
#include <type_traits>
//: move forward exchange swap
#include <utility>
//: vector
#include <vector>
//: __m128i
#ifdef __SSE2__
#include <emmintrin.h>
#endif
