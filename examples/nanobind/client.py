from library import Book, BookVal, Library, Shelf

atlas = Book(BookVal(isbn=9780000000019, pages=320, shelf=Shelf.OPEN))
novel = Book(BookVal(isbn=9780000000026, pages=180, shelf=Shelf.OPEN))
library = Library.from_state([atlas])
library.acquire(novel)
library.move(novel, Shelf.ON_LOAN)
print(library.pages_on(Shelf.OPEN), "pages are on the open shelf")
for book in library.on_shelf(Shelf.ON_LOAN):
    print(book.val.isbn, "is on loan")
