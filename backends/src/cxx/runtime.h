// Members of the generated class. It gets only those that it mentions.
//: add32
static int add32(int a, int b) { return int(unsigned(a) + unsigned(b)); }
//: sub32
static int sub32(int a, int b) { return int(unsigned(a) - unsigned(b)); }
//: mul32
static int mul32(int a, int b) { return int(unsigned(a) * unsigned(b)); }
//: shl32
static int shl32(int a, int count) { return int(unsigned(a) << count); }
//: shr32
static int shr32(int a, int count) { return int(unsigned(a) >> count); }
//: add64
static std::int64_t add64(std::int64_t a, std::int64_t b) { return std::int64_t(std::uint64_t(a) + std::uint64_t(b)); }
//: sub64
static std::int64_t sub64(std::int64_t a, std::int64_t b) { return std::int64_t(std::uint64_t(a) - std::uint64_t(b)); }
//: mul64
static std::int64_t mul64(std::int64_t a, std::int64_t b) { return std::int64_t(std::uint64_t(a) * std::uint64_t(b)); }
//: shl64
static std::int64_t shl64(std::int64_t a, int count) { return std::int64_t(std::uint64_t(a) << count); }
//: shr64
static std::int64_t shr64(std::int64_t a, int count) { return std::int64_t(std::uint64_t(a) >> count); }
//: increase_by
template <class T> static void increase_by(T& a, std::int64_t b) { a = T(std::uint64_t(a) + std::uint64_t(b)); }
//: decrease_by
template <class T> static void decrease_by(T& a, std::int64_t b) { a = T(std::uint64_t(a) - std::uint64_t(b)); }
//: trailing_zeros
static int trailing_zeros(int bits) { return __builtin_ctz(unsigned(bits)); }
//: trailing_zeros64
static int trailing_zeros64(std::int64_t bits) { return __builtin_ctzll(std::uint64_t(bits)); }
//: roundf32
/** Hides a number from the compiler, which then cannot fuse, reorder or widen the operations around it. */
static float roundf32(float value) {
#if defined(__SSE_MATH__)
  __asm__("" : "+x"(value));
#elif defined(__aarch64__)
  __asm__("" : "+w"(value));
#else
  volatile float stored = value;
  value = stored;
#endif
  return value;
}
//: addf32
static float addf32(float a, float b) { return roundf32(roundf32(a) + roundf32(b)); }
//: subf32
static float subf32(float a, float b) { return roundf32(roundf32(a) - roundf32(b)); }
//: mulf32
static float mulf32(float a, float b) { return roundf32(roundf32(a) * roundf32(b)); }
//: divf32
static float divf32(float a, float b) {
  volatile float divisor = b;  // Read afresh, so that no reciprocal stands for it.
  return roundf32(roundf32(a) / divisor);
}
//: roundf64
/** Hides a number from the compiler, which then cannot fuse, reorder or widen the operations around it. */
static double roundf64(double value) {
#if defined(__SSE2_MATH__)
  __asm__("" : "+x"(value));
#elif defined(__aarch64__)
  __asm__("" : "+w"(value));
#else
  volatile double stored = value;
  value = stored;
#endif
  return value;
}
//: addf64
static double addf64(double a, double b) { return roundf64(roundf64(a) + roundf64(b)); }
//: subf64
static double subf64(double a, double b) { return roundf64(roundf64(a) - roundf64(b)); }
//: mulf64
static double mulf64(double a, double b) { return roundf64(roundf64(a) * roundf64(b)); }
//: divf64
static double divf64(double a, double b) {
  volatile double divisor = b;  // Read afresh, so that no reciprocal stands for it.
  return roundf64(roundf64(a) / divisor);
}
//: starts_code_point
static bool starts_code_point(char unit) { return (unit & 0xc0) != 0x80; }
//: text_length
static int text_length(std::string_view text) {
  int count = 0;
  for (char unit : text) count += starts_code_point(unit);
  return count;
}
//: text_slice
static std::string text_slice(std::string_view text, int from, int to) {
  auto after = [&](std::size_t at, int count) {
    while (at < text.size() && (!starts_code_point(text[at]) || count-- > 0)) ++at;
    return at;
  };
  const std::size_t start = after(0, from);
  return std::string(text.substr(start, after(start, to - from) - start));
}
//: text_starts_with
static bool text_starts_with(std::string_view text, std::string_view part) {
  return text.substr(0, part.size()) == part;
}
//: text_ends_with
static bool text_ends_with(std::string_view text, std::string_view part) {
  return text.size() >= part.size() && text.substr(text.size() - part.size()) == part;
}
//: text_contains
static bool text_contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }
//: text_in_lower_case
static std::string text_in_lower_case(std::string text) {
  for (char& unit : text) unit = unit >= 0x41 && unit <= 0x5a ? static_cast<char>(unit + 0x20) : unit;
  return text;
}
//: text_code_points
static std::vector<int> text_code_points(std::string_view text) {
  std::vector<int> result;
  for (char unit : text) {
    const int bits = static_cast<unsigned char>(unit);
    if (starts_code_point(unit) || result.empty()) {
      result.push_back(bits & (bits < 0x80 ? 0x7f : bits < 0xe0 ? 0x1f : bits < 0xf0 ? 0x0f : 0x07));
    } else {
      result.back() = (result.back() & 0x7fff) << 6 | (bits & 0x3f);
    }
  }
  return result;
}
//: text_of_code_point
static std::string text_of_code_point(int value) {
  int count = (value >= 0x80) + (value >= 0x800) + (value >= 0x10000);
  std::string text(1, static_cast<char>(count == 0 ? value : (0xff80 >> count) | (value >> 6 * count)));
  while (count-- > 0) text.push_back(static_cast<char>(0x80 | ((value >> 6 * count) & 0x3f)));
  return text;
}
//: reject_call
[[noreturn]] static void reject_call(const char* reason) { throw std::invalid_argument(reason); }
//: length_of
template <class T> static int length_of(const std::vector<T>& values) { return int(values.size()); }
//: item_at
template <class T> static auto item_at(T&& values, int at) -> decltype(values[0]) { return values[std::size_t(at)]; }
//: extended
template <class T> static T extended(T values, int length) {
  values.extend(length);
  return values;
}
//: read_only
template <class T> static const T& read_only(const T& value) { return value; }
//: default_of
template <class T> static T default_of() { return T(); }
//: copy_if_possible
template <class T>
static std::conditional_t<std::is_copy_constructible_v<T>, T, const T&> copy_if_possible(const T& value) {
  return value;
}
//: cast_bits
template <class To, class From> static To cast_bits(From value) {
  To result;
  std::memcpy(&result, &value, sizeof result);
  return result;
}
//: hash_of
template <class T> static std::int64_t hash_of(const T& value) {
  return static_cast<std::int64_t>(std::hash<T>()(value));
}
//: hash_text
static std::int64_t hash_text(const std::string& text) {
  const std::size_t length = text.size();
  auto load = [&](auto word, std::size_t at) -> std::uint64_t {
    std::memcpy(&word, text.data() + at, sizeof word);
    return word;
  };
  std::uint64_t digest = length * 0xc2b2ae3d27d4eb4f;
  auto add = [&](std::uint64_t word) {
    digest = (digest ^ word) * 0x9fb21c651e98df25;
    digest ^= digest >> 29;
  };
  // The last word may overlap the one before it.
  if (length >= 8) {
    for (std::size_t at = 0; at + 8 < length; at += 8) add(load(std::uint64_t(), at));
    add(load(std::uint64_t(), length - 8));
  } else if (length >= 4) {
    add(load(std::uint32_t(), 0) << 32 | load(std::uint32_t(), length - 4));
  } else if (length > 0) {
    add(load(std::uint8_t(), 0) << 16 | load(std::uint8_t(), length / 2) << 8 | load(std::uint8_t(), length - 1));
  }
  return static_cast<std::int64_t>(digest);
}
//: unit_at
static int unit_at(const std::string& text, int at) {
  return static_cast<unsigned char>(text[static_cast<std::size_t>(at)]);
}
//: entropy
static std::int64_t entropy() {
  std::random_device device;
  return std::uniform_int_distribution<std::int64_t>()(device);
}
//: matches16
static int matches16(const int* group, int value) {
#ifdef __SSE2__
  const auto* lanes = reinterpret_cast<const __m128i*>(group);
  auto equal = [&](int at) { return _mm_cmpeq_epi32(_mm_loadu_si128(lanes + at), _mm_set1_epi32(value)); };
  return _mm_movemask_epi8(
      _mm_packs_epi16(_mm_packs_epi32(equal(0), equal(1)), _mm_packs_epi32(equal(2), equal(3))));
#else
  int bits = 0;
  for (int i = 0; i < 16; ++i) bits |= (group[i] == value) << i;
  return bits;
#endif
}
//: count_below16
template <class T, class Value> static int count_below16(const T* group, Value value) {
  auto below = [&](int at) {
    return (group[at] < value) + (group[at + 4] < value) + (group[at + 8] < value) + (group[at + 12] < value);
  };
  int count = 0;
  for (int lane = 0; lane < 4; ++lane) count += below(lane);
  return count;
}
//: prefetch
static void prefetch(const void* address) { __builtin_prefetch(address); }
//: RangeOf
/** A query's answer, to be walked once. Each step finds one item, which lasts until the next. */
template <class Owner, class Cursor, auto advance_, auto item_> class RangeOf {
public:
  using value_type = std::decay_t<decltype(std::declval<Cursor>().*item_)>;

  class iterator {
  public:
    using iterator_category = std::input_iterator_tag;
    using value_type = typename RangeOf::value_type;
    using difference_type = std::ptrdiff_t;
    using pointer = const value_type*;
    using reference = const value_type&;
    struct Previous {
      value_type copy_;
      reference operator*() const { return copy_; }
    };

    explicit iterator(RangeOf* walk) : range_(walk) {}
    iterator() = default;
    reference operator*() const { return range_->cursor_.*item_; }
    pointer operator->() const { return std::addressof(**this); }
    [[gnu::always_inline]] iterator& operator++() {
      if (!range_->step()) range_ = nullptr;
      return *this;
    }
    Previous operator++(int) {
      Previous result{**this};
      ++*this;
      return result;
    }
    friend bool operator==(iterator a, iterator b) { return a.range_ == b.range_; }
    friend bool operator!=(iterator a, iterator b) { return a.range_ != b.range_; }

  private:
    RangeOf* range_ = nullptr;
  };

  [[gnu::always_inline]] iterator begin() {
    if (!std::exchange(has_begun_, true)) step();
    return iterator(has_ended_ ? nullptr : this);
  }
  iterator end() { return iterator(); }

private:
  friend Owner;
  explicit RangeOf(const Owner* owner) : source_(owner) {}
  [[gnu::always_inline]] bool step() {
    if ((source_->*advance_)(cursor_)) return true;
    has_ended_ = true;
    return false;
  }

  const Owner* source_;
  Cursor cursor_{};
  bool has_begun_ = false;
  bool has_ended_ = false;
};
//: new_handle
template <class Handle> static Handle* new_handle(Handle handle) {
  static std::vector<std::unique_ptr<Handle>> made;
  return made.emplace_back(new Handle(std::move(handle))).get();
}
//: read_long
static std::int64_t read_long() {
  long long value = 0;
  return std::scanf("%lld", &value) == 1 ? value : 0;
}
//: print_text
static void print_text(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stdout); }
