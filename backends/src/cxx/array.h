/** A vector that counts in ints. */
template <class T> struct ArrayOf : std::vector<T> {
  ArrayOf() = default;
  explicit ArrayOf(int length) : std::vector<T>(static_cast<std::size_t>(length)) {}
  int size() const { return static_cast<int>(std::vector<T>::size()); }
  T& operator[](int at) { return std::vector<T>::operator[](static_cast<std::size_t>(at)); }
  const T& operator[](int at) const { return std::vector<T>::operator[](static_cast<std::size_t>(at)); }
  void extend(int length) {
    this->reserve(static_cast<std::size_t>(length));
    this->resize(static_cast<std::size_t>(length));
  }
};
