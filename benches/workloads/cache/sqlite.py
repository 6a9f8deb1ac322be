from database import database
from direct3 import Page, PageVal


class PageCache:
    def __init__(self) -> None:
        self.run = database("""
            CREATE TABLE pages (url INTEGER PRIMARY KEY, size, used); CREATE INDEX by_use ON pages (used);
            CREATE TABLE total (size); INSERT INTO total VALUES (0);
            CREATE TRIGGER grow AFTER INSERT ON pages BEGIN UPDATE total SET size = size + new.size; END;
            CREATE TRIGGER shrink AFTER DELETE ON pages BEGIN UPDATE total SET size = size - old.size; END""").execute

    def find(self, url: int) -> Page | None:
        row = self.run("SELECT * FROM pages WHERE url = ?", (url,)).fetchone()
        return row and Page(PageVal(*row))

    def victim(self) -> Page:
        return Page(PageVal(*self.run("SELECT * FROM pages ORDER BY used LIMIT 1").fetchone()))

    def bytes(self) -> int:
        return self.run("SELECT size FROM total").fetchone()[0]

    def admit(self, page: Page) -> None:
        self.run("INSERT INTO pages VALUES (?, ?, ?)", (page.val.url, page.val.size, page.val.used))

    def touch(self, page: Page, now: int) -> None:
        page.val.used = now
        self.run("UPDATE pages SET used = ? WHERE url = ?", (now, page.val.url))

    def evict(self, page: Page) -> None:
        self.run("DELETE FROM pages WHERE url = ?", (page.val.url,))
