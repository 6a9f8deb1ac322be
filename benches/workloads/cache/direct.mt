import "ranking" =~ [=> makeHandle :DeepFrozen, => makeRanking :DeepFrozen]
exports (makePageCache, makeHandle)

def makePageCache() as DeepFrozen:
    def byUrl := [].asMap().diverge()
    def byUse := makeRanking()
    var total := 0
    return object cache:
        to find(url):
            return byUrl.fetch(url, fn { null })
        to victim():
            return byUse.getItems()[0]
        to bytes():
            return total
        to admit(page):
            def val := page.getVal()
            byUrl[val["url"]] := page
            byUse.add(val["used"], page)
            total += val["size"]
        to touch(page, now):
            def val := page.getVal()
            byUse.remove(val["used"], page)
            page.setVal(val.with("used", now))
            byUse.add(now, page)
        to evict(page):
            def val := page.getVal()
            byUrl.removeKey(val["url"])
            byUse.remove(val["used"], page)
            total -= val["size"]
