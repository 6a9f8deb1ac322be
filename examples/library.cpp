#include <iostream>

#include "library.h"

int main() {
  Library::Book atlas{{9780000000019, 320, Library::Open}};
  Library::Book novel{{9780000000026, 180, Library::Open}};
  Library library;
  library.acquire(&atlas);
  library.acquire(&novel);
  library.move(&novel, Library::OnLoan);
  std::cout << library.pagesOn(Library::Open) << " pages are on the open shelf\n";
  for (Library::Book* book : library.onShelf(Library::OnLoan)) std::cout << book->val.isbn << " is on loan\n";
}
